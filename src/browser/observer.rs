//! How a process passes its events to the owners of its contexts.

use std::sync::Arc;

use crate::cdp::{Channel, Event, commands::TargetInfo};

/// Called on the connection's reading task, so it must not block.
pub trait ContextObserver: Send + Sync {
    /// A tab or a shared worker of this context began, and waits to be told to run.
    fn attached(self: Arc<Self>, channel: Channel, target: TargetInfo);
    /// An event of the browser's that may concern any of its contexts.
    fn overheard(&self, event: &Event);
}
