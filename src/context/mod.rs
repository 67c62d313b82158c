//! One browser context: its tabs, downloads and storage, and who started each of its requests.

mod core;
mod downloads;
mod errands;
mod failures;
mod hidden_page;
mod shared;
mod storage;
mod tab_list;
mod tabs;
mod token;
mod tracker;

pub use downloads::FinishedDownload;
pub use errands::{Errands, Printout};
pub use failures::navigation_error;
pub use shared::SharedContext;
pub use storage::{ByOrigin, Storage, StorageCheck, StorageState, with_changes, with_small_changes};
pub use tabs::{MAX_TABS, Tabs};
pub use token::TokenGate;

pub use self::core::Context;
