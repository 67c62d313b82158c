//! One session: its state, its queue of calls, its checkpoint and journal, and what its caller has seen.

mod call;
mod caller_view;
mod checkpoint;
mod core;
mod crashes;
mod devtools;
mod ending;
mod help;
mod host;
mod journal;
mod parking;
mod people;
mod profile;
mod queue;
mod record;
mod recorder;
mod resting;
mod restore;
mod saver;
mod state;
mod terms;
mod transfers;
mod upload_copies;
mod users;
mod waking;
mod workspace;

pub use call::{
    Access, Actions, Call, CallOptions, Destination, FileText, Files, Handover, Landing, Requester, SessionSecrets,
    Turn, Viewer, Watcher,
};
pub use checkpoint::{Checkpoint, decode};
pub use devtools::{Connected, DevToolsClient, Messages};
pub use ending::Ending;
pub use help::Help;
pub use host::{ContextSource, Host, Placement};
pub use parking::Parking;
pub use record::{RunningCall, without_passwords};
pub use recorder::{Entry, Recorder};
pub use resting::Resting;
pub use saver::Saver;
pub use state::{Actor, Loss};
pub use terms::{SessionOptions, Terms};
pub use workspace::Workspace;

pub use self::core::Session;
