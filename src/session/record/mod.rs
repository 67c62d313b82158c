//! A session's record: the steps of its timeline, and the script that replays them.
//!
//! A `Recording` begins with a call's body and its `CallKind`, and makes a step of them once it has the `Outcome`.
//! `write` takes secrets and passwords out of the step and stores it. `export` joins the stored steps into a script.

mod action;
mod export;
mod kind;
mod outcome;
mod passwords;
mod recording;
mod replay;
mod running;
mod variables;
mod write;

pub use export::{ReplayScript, ReplayScriptWriter};
pub use kind::CallKind;
pub use outcome::{CommandOutcome, Detail, Outcome};
pub use passwords::{Passwords, without_passwords};
pub use recording::Recording;
pub use running::{RunningCall, RunningCalls};
pub use variables::Variables;
pub(super) use write::{Circumstances, redactor, write_step, write_system_step};
pub use write::{is_full, list_as_running};
