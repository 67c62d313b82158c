//! A tenant's session: its lifetime, its tabs, one call at a time, and its recovery.

mod browsing;
mod call;
mod caller_view;
mod checkpoint;
mod crashes;
mod downloads;
mod inbox;
mod lease;
mod live;
mod locate;
mod node;
mod open;
mod perform;
mod profile;
mod provenance;
mod restore;
mod shutdown;
mod stock;
mod storage_check;
mod storage_state;
mod tabs;
mod timing;
mod token_gate;
mod upkeep;
mod web_storage;

pub use call::{Access, Call, CallOptions};
pub use checkpoint::SessionOptions;
pub use live::Session;
pub use locate::{Located, Owner};
pub use node::{Node, NodeSettings};
pub use open::NewSessionRequest;
pub use perform::{Destination, Landing};
pub use storage_state::StorageState;
pub use timing::Timing;
pub use token_gate::TokenGate;

pub use crate::browser::InstallStatus;
