//! Keeps this node's lease alive.

use std::time::{Duration, Instant};

use super::{core::Node, lease};
use crate::contract::Result;

/// How long to wait for a renewal that is already under way.
const TURN_DEADLINE: Duration = Duration::from_secs(1);

pub async fn hold_lease(node: &Node) -> Result<()> {
    if node.lease.holds() { Ok(()) } else { renew_lease(node, false).await }
}

/// The lease counts again only after the sessions that moved in the meantime have been dropped.
pub async fn renew_lease(node: &Node, even_if_held: bool) -> Result<()> {
    let Ok(_one_at_a_time) = tokio::time::timeout(TURN_DEADLINE, node.lease.renewing.lock()).await else {
        return node.lease.check();
    };
    if node.stopping.is_cancelled() || node.lease.holds() && !even_if_held {
        return node.lease.check();
    }
    let (asked_at, known, store) = (Instant::now(), node.sessions.all(), node.store().maintenance());
    store.renew_lease(node.id(), &node.lease.url, lease::LENGTH, node.sessions.room()).await?;
    let owned = store.sessions_of(node.id()).await?;
    for session in known.iter().filter(|session| !owned.contains(&session.id())) {
        let found = node.store().tenant(session.tenant()).ownership(session.id()).await;
        session.end(found.ok().and_then(|found| found.close_reason));
    }
    // Callers could not use their sessions meanwhile.
    if node.lease.was_interrupted() {
        known.iter().for_each(|session| session.restart_idle_time());
    }
    node.lease.extend(asked_at);
    Ok(())
}
