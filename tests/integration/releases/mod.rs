//! What a release gave its callers and wrote to its database stays usable. `tests/releases/` holds the evidence.

mod database;
mod document;
mod release;
