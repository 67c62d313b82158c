//! Function calling: lists the tools for a model, and runs its calls.

mod arguments;
mod blanks;
mod catalogue;
mod outcome;
pub mod routes;
mod run;
mod sets;

pub use catalogue::{Hints, short_name};
pub use run::{call, check_name};
pub use sets::ToolSet;
