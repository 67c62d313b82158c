//! One call on a session. A tool gets a `Call` if it reads, an `ActingCall` if it may change the session, or a `Watcher`
//! if it only looks on. A `Turn` wraps a call from the session's queue to its commit.

mod acting;
pub mod actions;
mod core;
mod file_text;
pub mod files;
pub mod handover;
mod request;
pub mod secrets;
mod step_picture;
mod timing;
mod turn;
pub mod unsent;
pub mod view;
mod watcher;

pub use acting::ActingCall;
pub use actions::{Destination, Landing};
pub use file_text::FileText;
pub use request::{Access, CallOptions, Requester};
pub use turn::Turn;
pub use watcher::Watcher;

pub use self::core::Call;
