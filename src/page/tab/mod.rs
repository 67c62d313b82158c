//! A tab's core: its state, its documents, navigation and settling.

mod arrival;
mod attach;
pub mod bodies;
mod client_hints;
mod core;
pub mod dialogs;
mod document;
pub mod drawing;
mod driver;
mod empty_page;
mod emulation;
mod environment;
mod frame;
mod frame_tree;
pub mod frames;
mod latest_action;
pub mod leaving;
pub mod loads;
mod location;
mod logins;
mod looks;
pub mod navigation;
pub mod pending;
mod prompts;
mod reports;
mod requests;
pub mod screen;
mod script;
mod secrets;
pub mod settling;
mod setup;
mod state;
pub mod storage;
mod stuck;
#[cfg(test)]
mod tests;
mod workers;

pub use arrival::Arrival;
pub use attach::{attach_tab, emulate, emulate_again, rehearse, use_request_rules, warm_up};
pub use document::{Document, Element, stale};
pub use driver::Driver;
pub use empty_page::{STORAGE_PATH, answer_with_empty_page};
pub use emulation::{ColorScheme, Emulation, Geolocation, Permission};
pub use environment::{Cause, FileRequest, Source, TabEnvironment, TabObserver};
pub use frames::{MAX_FRAMES, child_deadline};

pub use latest_action::PressProgress;
pub use looks::Look;
pub use navigation::HistoryMove;
pub use prompts::OpenPicker;
pub use requests::{RequestRules, ResourceKind};
pub use script::Script;
pub use secrets::open_origins;
pub use storage::{DatabaseScript, StorageItems};
pub use stuck::stop_script;
pub use workers::watch_worker;

pub use self::core::Tab;
