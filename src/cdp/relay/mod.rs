//! Lets a DevTools client, such as Playwright, share a browser's pipe. It says which of the client's commands may pass,
//! and keeps the client's messages apart from the service's.

mod command;
mod link;
mod listed;
mod order;
mod outbox;
mod params;
mod proxy_traces;
mod targets;

pub use command::{Command, Sender};
pub use link::Link;
pub use order::{ChosenFile, Order};
pub use outbox::{Inbox, Outbound};
pub use params::Params;
