//! The write gate: it puts every request of a session's browser to the session's `WriteRule`.
//!
//! `screening` passes or refuses each at once, or gives it to `holding`, which waits for an approver. `showing` makes
//! what the approver reads.

mod holding;
mod screening;
mod showing;

pub(super) use screening::install;
