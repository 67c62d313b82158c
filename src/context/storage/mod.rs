//! Cookies and web storage: their format, the copy that is kept of them, and their way in and out of the browser.

mod merge;
mod read_back;
mod state;
mod transfer;
mod web_storage;

pub use merge::with_changes;
pub use read_back::StorageCheck;
pub use state::StorageState;
pub use transfer::Storage;
pub use web_storage::{ByOrigin, WebStorage};
