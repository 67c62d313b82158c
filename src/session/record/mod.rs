//! What a session remembers for the sake of its record. None of it outlasts the session's time on this node.

mod passwords;
mod running;
mod variables;

pub use passwords::{Passwords, without_passwords};
pub use running::{RunningCall, RunningCalls};
pub use variables::Variables;
