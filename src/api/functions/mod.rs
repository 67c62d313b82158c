//! Function calling: lists the tools for a model, and runs its calls.

mod arguments;
mod catalogue;
mod outcome;
pub mod routes;
mod run;

pub use catalogue::{FUNCTIONS, short_name};
pub use run::call;
