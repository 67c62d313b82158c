//! The one way from a REST, function or MCP call to its session, on whichever node that is.

mod dispatch;
mod forward;
mod idempotency;
mod job;
mod peers;
mod replies;

pub use dispatch::Dispatcher;
pub use job::{FORWARDED, IDEMPOTENCY_KEY, Operation, Sender};
pub use replies::{Closed, Parked};
