//! Function calling: lists the tools for a model, and runs its calls.

mod arguments;
mod blanks;
mod catalogue;
mod offered;
mod outcome;
pub mod routes;
mod run;
mod sets;

pub use catalogue::{Function, Hints, complete_functions};
pub use offered::offered;
pub use run::{call, check_name};
pub use sets::ToolSet;
