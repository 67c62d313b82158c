//! The one way from a REST, function or MCP call to its session, on whichever node that is.

mod dispatch;
mod forward;
mod idempotency;
mod job;
mod peers;
mod replies;

pub use dispatch::Dispatcher;
pub use forward::{OWNER_CHECK_PERIOD, TAKE_OVER_PATIENCE, unreachable_owner};
pub use job::{FORWARDED, IDEMPOTENCY_KEY, Operation, PERSON, Sender};
pub use peers::read_answer;
pub use replies::{Closed, Parked};
