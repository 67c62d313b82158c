//! Reads a tab, as a snapshot or as data. Nothing here changes the page.

mod budget;
mod diff;
pub mod likeness;
pub mod page_data;
mod page_text;
mod snapshot;

pub use budget::excerpt;
pub use diff::Baseline;
pub use page_text::{MAX_TEXT_BYTES, PageText, Ref, SnapshotScope, addresses_in};
pub use snapshot::{Snapshot, SnapshotMode, SnapshotRequest};
