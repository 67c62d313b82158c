//! One session: its state, its queue of calls, its checkpoint and journal, and what its caller has seen.

mod approvals;
pub mod between_calls;
mod call;
mod caller_view;
mod checkpoint;
mod core;
mod crashes;
mod devtools;
mod drafts;
pub mod ending;
mod gate;
mod held_writes;
mod help;
mod host;
mod journal;
mod leaving;
pub mod live_input;
pub mod parking;
mod people;
mod placing;
mod profile;
mod queue;
pub mod record;

pub mod resting;
mod restore;
mod saved_fields;
pub mod saving;
mod state;
mod terms;
mod transfers;
mod upload_copies;
mod users;
mod waking;
mod workspace;
mod writes;

pub use call::{
    Access, ActingCall, Call, CallOptions, Destination, FileText, Landing, Requester, Turn, Watcher, actions, files,
    handover, secrets, unsent, view,
};
pub use checkpoint::{Checkpoint, decode};
pub use devtools::{Connected, DevToolsClient, Messages};
pub use drafts::Entry;
pub use help::Help;
pub use host::{ContextSource, Host, Placement};
pub use profile::Profile;
pub use record::{RunningCall, without_passwords};

pub use state::{Actor, Loss};
pub use terms::{SessionOptions, Terms};
pub use workspace::Workspace;

pub use self::core::Session;
