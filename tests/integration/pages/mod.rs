//! The page engine: snapshots and actions on every kind of page.
