//! The one way from a REST, function or MCP call to its session, on whichever node that is.

mod dispatch;
mod forward;
mod idempotency;
mod job;
mod peers;

pub use dispatch::{Closed, Dispatcher};
pub use job::{FORWARDED, IDEMPOTENCY_KEY, Operation, Sender};
