//! One call on a session. A tool gets a `Call`, or a `Watcher` if it only looks on. A `Turn` wraps a `Call`.

mod actions;
mod core;
mod file_text;
mod files;
mod handover;
mod request;
mod secrets;
mod step_picture;
mod timing;
mod turn;
mod viewer;
mod watcher;

pub use actions::{Actions, Destination, Landing};
pub use file_text::FileText;
pub use files::Files;
pub use handover::Handover;
pub use request::{Access, CallOptions, Requester};
pub use secrets::SessionSecrets;
pub use turn::Turn;
pub use viewer::Viewer;
pub use watcher::Watcher;

pub use self::core::Call;
