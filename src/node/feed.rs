//! A tenant's events, as far as a caller may see them. Any node can give them.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::core::Node;
use crate::{
    auth::{Caller, Scope},
    contract::Result,
    store::PlacedEvent,
};

/// Those after the position, oldest first. While there are none, it waits for up to `patience`.
pub async fn events(
    node: &Node,
    caller: &Caller,
    after: i64,
    limit: u32,
    patience: Duration,
) -> Result<Vec<PlacedEvent>> {
    let (store, deadline) = (node.store().tenant(&caller.tenant), Instant::now() + patience);
    let mut growth = node.feed_waits.subscribe(&caller.tenant);
    loop {
        let events = store.events(after, limit, caller.has(Scope::Internal)).await?;
        if !events.is_empty() || Instant::now() >= deadline {
            return Ok(events);
        }
        let grown = node.feed_waits.over.run_until_cancelled(timeout_at(deadline, growth.changed()));
        if !matches!(grown.await, Some(Ok(Ok(())))) {
            return Ok(events);
        }
    }
}

/// So that they do not hold up a shutdown. Their callers ask another node.
pub fn end_waits(node: &Node) {
    node.feed_waits.over.cancel();
}
