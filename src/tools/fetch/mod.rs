//! Opens a session, reads its page or file, and closes it, all in one call.

mod body;
mod reading;
mod reply;
mod run;

pub use body::INTERFACE;
pub use reply::TRANSCRIBE;
pub use run::run;
