//! Cookies, web storage and IndexedDB: their format, the copy that is kept of them, and their way in and out of the browser.

mod database;
mod indexed;
mod merge;
mod read_back;
mod records;
mod state;
mod transfer;
mod web_storage;

pub use indexed::{Change, IndexedStorage};
pub use merge::{with_changes, with_small_changes};
pub use read_back::StorageCheck;
pub use state::StorageState;
pub use transfer::Storage;
pub use web_storage::{ByOrigin, WebStorage, first_party_origin};
