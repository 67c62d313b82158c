//! Finds the node that a session lives on, and takes over one whose node is gone.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use uuid::Uuid;

use super::{core::Node, records::authorize_session, renewal::hold_lease};
use crate::{
    auth::Caller,
    contract::{CloseReason, Error, Result, SessionId, StepActor},
    secret::Concealed,
    session::{Checkpoint, Loss, Session, Terms, decode},
    store::{Ownership, ParkedSession},
};

pub enum Located {
    Here(Arc<Session>),
    /// With the end of that node's lease, which moves on for as long as it lives.
    Elsewhere(Owner, Option<DateTime<Utc>>),
    /// Its node is gone.
    Orphaned(Ownership),
    Parked(Ownership),
}

#[derive(PartialEq)]
pub struct Owner {
    pub node_id: Uuid,
    pub url: String,
}

/// Another tenant's or task's session is not found, and a closed one is an error.
pub async fn locate(node: &Node, caller: &Caller, id: SessionId) -> Result<Located> {
    hold_lease(node).await?;
    let here = node.sessions.get(id).filter(|session| session.tenant() == caller.tenant);
    if let Some(session) = here {
        authorize_session(caller, id, session.task_token_id(), session.is_internal())?;
        return Ok(Located::Here(session));
    }
    let ownership = node.store().tenant(&caller.tenant).ownership(id).await?;
    authorize_session(caller, id, ownership.task_token_id, ownership.internal)?;
    if let Some(reason) = ownership.close_reason {
        return Err(Error::session_closed(reason));
    }
    if ownership.is_parked && ownership.node_url.is_none() {
        return Ok(Located::Parked(ownership));
    }
    let is_held = ownership.node_id != node.id() && (ownership.lease_holds || !node.lease.may_judge_others());
    Ok(match ownership.node_url.clone().filter(|_| is_held) {
        Some(url) => Located::Elsewhere(Owner { node_id: ownership.node_id, url }, ownership.lease_until),
        None => Located::Orphaned(ownership),
    })
}

/// The other live nodes, those with the most room first.
pub async fn other_nodes(node: &Node) -> Result<Vec<Owner>> {
    let others = node.store().maintenance().other_nodes(node.id()).await?;
    Ok(others.into_iter().map(|(node_id, url)| Owner { node_id, url }).collect())
}

/// None if it has been woken since.
pub async fn parked_session(node: &Node, tenant: &str, id: SessionId) -> Result<Option<ParkedSession>> {
    node.store().tenant(tenant).parked_session(id).await
}

/// Closes a session that is parked, or whose node does not answer. An owner that is still alive sees the row and lets go.
pub async fn close_unattended(node: &Node, tenant: &str, id: SessionId, actor: StepActor) -> Result<()> {
    node.store().tenant(tenant).close_session(id, CloseReason::Closed, actor).await.map(drop)
}

/// Makes an orphan or a parked session this node's. Its context comes with its next call. None means that another node was quicker.
pub async fn take_over(node: &Node, tenant: &str, id: SessionId, found: Ownership) -> Result<Option<Arc<Session>>> {
    let _one_at_a_time = node.sessions.turn_to_take_over(id).await?;
    if let Some(session) = node.sessions.get(id) {
        return Ok(Some(session));
    }
    let store = node.store().tenant(tenant);
    let idle_timeout = Duration::from_secs(found.idle_timeout_s.unsigned_abs().into());
    let idle_ends_at = found.last_used_at + idle_timeout;
    if found.ends_at.min(idle_ends_at) <= Utc::now() {
        let reason =
            if idle_ends_at < found.ends_at { CloseReason::IdleTimeout } else { CloseReason::LifetimeExceeded };
        store.close_session(id, reason, StepActor::System).await?;
        return Err(Error::session_closed(reason));
    }
    // Before the move, so that a node with the wrong key or no browser leaves the session to others.
    node.pool.check().await?;
    node.host.load.check_room(tenant)?;
    let _turn_to_open = if found.is_parked { Some(node.sessions.turn_to_open(tenant).await?) } else { None };
    let capacity = node.sessions.reserve()?;
    let Some(stored) = store.checkpoint(id).await? else { return Ok(None) };
    let mut checkpoint: Checkpoint = decode(&stored)?;
    // The node that woke it has gone, perhaps after sending the very form that was saved.
    checkpoint.parked.take_if(|_| !found.is_parked);
    let concealed = Arc::new(Concealed::default());
    concealed.add(checkpoint.concealed.clone())?;
    let Some((next_element_id, url)) = store.take_over(id, &found, node.id()).await? else {
        return Ok(None);
    };

    let (policy, options) = (checkpoint.options.policy(tenant, found.internal)?, checkpoint.options.clone());
    let terms = Terms { id, policy, options, idle_timeout, ends_at: found.ends_at, concealed };
    let loss = Loss { last_url: Some(url), next_element_id };
    let session = Session::new(node.host.clone(), terms, checkpoint, Some(loss), capacity);
    node.sessions.admit(session.clone());
    Ok(Some(session))
}
