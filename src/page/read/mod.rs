//! Reads a tab, as a snapshot or as data. Nothing here changes the page.

mod baseline;
mod budget;
mod comparison;
mod diff;
mod fold;
mod layout;
pub mod likeness;
pub mod notation;
pub mod page_data;
mod page_text;
pub mod part;
mod snapshot;
mod successor;

pub use baseline::Baseline;
pub use budget::excerpt;
pub use page_text::{MAX_TEXT_BYTES, PageText, Ref, SnapshotScope, addresses_in};
pub use snapshot::{Occasion, Snapshot, SnapshotMode, SnapshotRequest};
pub use successor::successor;
