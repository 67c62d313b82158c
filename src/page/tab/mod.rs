//! A tab's core: its state, its documents, navigation and settling.

mod arrival;
mod attach;
mod client_hints;
mod core;
mod dialogs;
mod document;
mod drawing;
mod driver;
mod empty_page;
mod emulation;
mod environment;
mod frame;
mod frames;
mod loads;
mod logins;
mod navigation;
mod reports;
mod requests;
mod screen;
mod script;
mod settling;
mod setup;
mod state;
mod storage;
mod stuck;
#[cfg(test)]
mod tests;
mod workers;

pub use arrival::Arrival;
pub use attach::{attach_tab, emulate, emulate_again, rehearse, use_request_rules, warm_up};
pub use dialogs::Dialogs;
pub use document::{Document, Element, stale};
pub use drawing::Drawing;
pub use driver::Driver;
pub use empty_page::{STORAGE_PATH, answer_with_empty_page};
pub use emulation::{ColorScheme, Emulation, Geolocation, Permission};
pub use environment::{Errand, Source, TabEnvironment, TabObserver};
pub use frames::{Frames, MAX_FRAMES, child_deadline};
pub use loads::{Loads, await_load};
pub use navigation::{HistoryMove, Navigator};
pub use requests::{RequestRules, ResourceKind};
pub use screen::Screen;
pub use script::Script;
pub use settling::Settler;
pub use state::{OpenPicker, PressProgress};
pub use storage::{DatabaseScript, StorageItems, StorageWriter};
pub use stuck::stop_script;
pub use workers::watch_worker;

pub use self::core::Tab;
