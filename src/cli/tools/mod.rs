//! A command for each tool of a model, for shells and coding agents.

mod arguments;
mod call;
mod current;
pub mod files;
mod skill;

pub use arguments::command_for;
pub use call::run;
pub use skill::skill;
