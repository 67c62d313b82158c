//! Cookies, web storage and IndexedDB: their format, the copy that is kept of them, and their way in and out of the browser.

mod database;
mod indexed;
mod merge;
pub mod read_back;
mod records;
mod state;
pub mod transfer;
mod web_storage;

pub use indexed::{Change, IndexedStorage};
pub use merge::{with_changes, with_small_changes};
pub use state::StorageState;
pub use web_storage::{ByOrigin, WebStorage, first_party_origin};
