//! Keeps this node's lease alive. It waits for no tenant: neither for a connection, nor for a query of theirs.

use std::time::Instant;

use super::{core::Node, lease};
use crate::contract::Result;

/// For a call, which must not wait long for a database that is away.
pub async fn hold_lease(node: &Node) -> Result<()> {
    if !node.lease.holds() {
        let _ = tokio::time::timeout(node.store().patience(), renew_lease(node, false)).await;
    }
    node.lease.check()
}

/// The lease counts again only after the sessions that moved in the meantime have been dropped.
pub async fn renew_lease(node: &Node, even_if_held: bool) -> Result<()> {
    let _one_at_a_time = node.lease.renewing.lock().await;
    if node.stopping.is_cancelled() || node.lease.holds() && !even_if_held {
        return node.lease.check();
    }
    let (asked_at, known, store) = (Instant::now(), node.sessions.all(), node.store().maintenance());
    let room = if node.host.load.is_overloaded() { 0 } else { node.sessions.room() };
    store.renew_lease(node.id(), &node.lease.url, lease::LENGTH, room).await?;
    let ids: Vec<_> = known.iter().map(|session| session.id()).collect();
    for (id, reason) in store.departed(node.id(), &ids).await? {
        known.iter().filter(|session| session.id() == id).for_each(|session| session.end(reason));
    }
    // Callers could not use their sessions meanwhile.
    if node.lease.was_interrupted() {
        known.iter().for_each(|session| session.restart_idle_time());
    }
    node.lease.extend(asked_at);
    Ok(())
}
