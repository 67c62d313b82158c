//! The service that the commands and `tabyard mcp` share when they are given no address. It starts at first use, keeps its
//! data, and stops when it has been idle.

mod folder;
mod reach;
mod run;

pub use reach::Background;
pub use run::{COMMAND, RunSettings, run};
