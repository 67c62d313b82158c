//! Finds the node that a session lives on, and takes over one whose node is gone.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use chrono::Utc;
use uuid::Uuid;

use super::{Node, Session, checkpoint::Checkpoint, live::Terms};
use crate::{
    auth::{Caller, Scope},
    contract::{CloseReason, Code, Error, Result, SessionId},
    store::Ownership,
};

pub enum Located {
    Here(Arc<Session>),
    Elsewhere(Owner),
    /// Its node is gone.
    Orphaned(Ownership),
}

#[derive(PartialEq)]
pub struct Owner {
    pub node_id: Uuid,
    pub url: String,
}

impl Node {
    /// Another tenant's session is not found, and a closed one is an error.
    pub async fn locate(&self, caller: &Caller, id: SessionId) -> Result<Located> {
        self.hold_lease().await?;
        let here = self.sessions.lock().get(&id).filter(|session| session.tenant == caller.tenant).cloned();
        if let Some(session) = here {
            Self::authorize(caller, session.internal)?;
            return Ok(Located::Here(session));
        }
        let ownership = self.store.tenant(&caller.tenant).ownership(id).await?;
        Self::authorize(caller, ownership.internal)?;
        if let Some(reason) = ownership.close_reason {
            return Err(Error::session_closed(reason));
        }
        let is_held = ownership.node_id != self.id() && (ownership.lease_holds || !self.lease.may_judge_others());
        Ok(match ownership.node_url.clone().filter(|_| is_held) {
            Some(url) => Located::Elsewhere(Owner { node_id: ownership.node_id, url }),
            None => Located::Orphaned(ownership),
        })
    }

    /// What could reach the local service may hold its pages, so it takes the same scope to see.
    pub fn authorize(caller: &Caller, is_internal: bool) -> Result<()> {
        if is_internal && !caller.has(Scope::Internal) {
            return Err(
                Code::Forbidden.because("This needs a token with the internal scope, as its session was opened with.")
            );
        }
        Ok(())
    }

    /// Makes an orphan this node's. Its browser comes with its next call. None means that another node was quicker.
    pub async fn take_over(
        self: &Arc<Self>,
        tenant: &str,
        id: SessionId,
        found: Ownership,
    ) -> Result<Option<Arc<Session>>> {
        let _one_at_a_time = self.taking_over.lock().await;
        if let Some(session) = self.sessions.lock().get(&id) {
            return Ok(Some(session.clone()));
        }
        let store = self.store.tenant(tenant);
        let idle_timeout = Duration::from_secs(found.idle_timeout_s.unsigned_abs().into());
        let idle_ends_at = found.last_used_at + idle_timeout;
        if found.ends_at.min(idle_ends_at) <= Utc::now() {
            let reason =
                if idle_ends_at < found.ends_at { CloseReason::IdleTimeout } else { CloseReason::LifetimeExceeded };
            store.close_session(id, reason).await?;
            return Err(Error::session_closed(reason));
        }
        // Before the move, so that a node with the wrong key or no browser leaves the session to others.
        self.pool.check().await?;
        let capacity = self.reserve()?;
        let Some(stored) = store.checkpoint(id).await? else { return Ok(None) };
        let checkpoint: Checkpoint =
            serde_json::from_slice(&stored).map_err(|cause| Error::internal(format!("{:?}", cause.classify())))?;
        let Some(next_element_id) = store.take_over(id, found.node_id, self.id()).await? else { return Ok(None) };

        let terms =
            Terms { id, tenant: tenant.to_owned(), internal: found.internal, idle_timeout, ends_at: found.ends_at };
        let session = Session::new(terms, checkpoint, capacity)?;
        session.id_floor.store(next_element_id, Ordering::Relaxed);
        self.admit(&session);
        Ok(Some(session))
    }
}
