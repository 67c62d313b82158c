//! A tab's core: its state, its documents, navigation and settling.

mod arrival;
mod attach;
mod core;
mod dialogs;
mod document;
mod drawing;
mod driver;
mod empty_page;
mod environment;
mod frame;
mod frames;
mod loads;
mod logins;
mod navigation;
mod reports;
mod script;
mod settling;
mod setup;
mod state;
mod storage;
mod stuck;
#[cfg(test)]
mod tests;

pub use arrival::Arrival;
pub use attach::{attach_tab, emulate, rehearse, use_logins, warm_up};
pub use dialogs::Dialogs;
pub use document::{Document, Element, stale};
pub use drawing::Drawing;
pub use driver::Driver;
pub use empty_page::{STORAGE_PATH, answer_with_empty_page};
pub use environment::{Emulation, Errand, Source, TabEnvironment, TabObserver};
pub use frames::{Frames, MAX_FRAMES, child_deadline};
pub use loads::{Loads, await_load};
pub use navigation::{HistoryMove, Navigator};
pub use script::Script;
pub use settling::Settler;
pub use setup::watch_worker;
pub use state::{OpenPicker, PressProgress};
pub use storage::{DatabaseScript, StorageItems, StorageWriter};
pub use stuck::stop_script;

pub use self::core::Tab;
