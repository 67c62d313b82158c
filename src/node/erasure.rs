//! Erases all that a tenant has. Who may ask is for the route to check.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::core::Node;
use crate::{
    contract::{CloseReason, Code, Result},
    store::QuotaOverride,
};

const DEADLINE: Duration = Duration::from_secs(600);
const LOOK_GAP: Duration = Duration::from_millis(100);

/// Returns how many sessions it closed. If it fails halfway, the tenant stays suspended until it is asked for again.
pub async fn erase(node: &Node, tenant: &str) -> Result<usize> {
    let late =
        |_| Code::AtCapacity.because("The tenant is erased only in part. Ask again for the rest.").retry_after(1);
    let closed = timeout(DEADLINE, close_and_delete(node, tenant)).await.map_err(late)??;
    tracing::info!(erased = tenant, sessions = closed, "tenant erased");
    Ok(closed)
}

async fn close_and_delete(node: &Node, tenant: &str) -> Result<usize> {
    let store = node.store().tenant(tenant);
    let nothing =
        QuotaOverride { max_sessions: Some(0), max_parked_sessions: Some(0), max_stored_bytes: Some(0), rate: None };
    store.set_quota(&nothing).await?;
    store.delete_webhook().await?;
    let mut owners = Vec::new();
    loop {
        let closed = store.close_some_sessions().await?;
        if closed.is_empty() {
            break;
        }
        owners.extend(closed);
    }
    let here = node.sessions.all().into_iter().filter(|session| session.tenant() == tenant);
    here.for_each(|session| session.end(Some(CloseReason::Closed)));
    let closed = owners.len();
    owners.retain(|owner| *owner != node.id());
    owners.sort_unstable();
    owners.dedup();
    wait_for_owners(node, &owners).await?;
    store.delete_all_rows().await.map(|()| closed)
}

/// A session that still ran could store its profile or a file again. A node drops its closed sessions after each renewal
/// of its lease, so by the second renewal from now they are gone. Without a lease it may not act on them.
async fn wait_for_owners(node: &Node, owners: &[Uuid]) -> Result<()> {
    let store = node.store().maintenance();
    for _ in 0..2 {
        let before = store.leases(owners).await?;
        while store.leases(owners).await?.iter().any(|lease| before.contains(lease)) {
            sleep(LOOK_GAP).await;
        }
    }
    Ok(())
}
