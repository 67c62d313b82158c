//! A session's record: the steps of its timeline, and the script that replays them.
//!
//! A `Recording` begins with a call's body and its `CallKind`, and makes a step of them once it has the `Outcome`.
//! Each action in it is an `AsCommand`, from which `replay` writes the script's lines and `entered` keeps the drafts.
//! `write` takes secrets and passwords out of the step and stores it. `export` joins the stored steps into a script.
//! `place` follows the active tab between steps.

mod action;
mod as_command;
mod entered;
mod expected;
mod export;
mod kind;
mod login;
mod outcome;
mod passwords;
mod place;
mod recording;
mod replay;
mod running;
mod variables;
mod write;

pub use expected::{Expected, fits_pattern, shape_of};
pub use export::{ReplayScript, ReplayScriptWriter};
pub use kind::CallKind;
pub use outcome::{CommandOutcome, Detail, Outcome, PutBack};
pub use passwords::{Passwords, TypedPassword, without_passwords};
pub(super) use place::write_place;
pub use recording::Recording;
pub(super) use replay::lines_of_restore;
pub use running::{RunningCall, RunningCalls};
pub use variables::Variables;
pub(super) use write::{Circumstances, StepEntry, recordable_url, redactor, write_step, write_system_step};
pub use write::{is_full, list_as_running};
