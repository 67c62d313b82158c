//! One browser context: its tabs, downloads and storage, and who started each of its requests.

mod core;
mod downloads;
mod failures;
mod hidden_page;
pub mod requested_files;
mod shared;
mod storage;
mod tab_list;
mod tabs;
mod token;
mod tracker;

pub use downloads::FinishedDownload;
pub use failures::navigation_error;
pub use requested_files::Printout;
pub use shared::SharedContext;
pub use storage::{ByOrigin, StorageState, read_back, transfer, with_changes, with_small_changes};
pub use tabs::{MAX_TABS, Tabs};
pub use token::TokenGate;

pub use self::core::Context;
