//! Turns a call and its outcome into a step of the timeline, and into that step's lines of the session's script.

mod deed;
mod entry;
mod replay;

pub use entry::{Outcome, Recording};
