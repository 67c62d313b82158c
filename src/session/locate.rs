//! Finds the node that a session lives on, and takes over one whose node is gone.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use chrono::Utc;
use uuid::Uuid;

use super::{Node, Session, checkpoint::decode, live::Terms};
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

    /// The other live nodes, those with the most room first.
    pub async fn others(&self) -> Result<Vec<Owner>> {
        let others = self.store.maintenance().other_nodes(self.id()).await?;
        Ok(others.into_iter().map(|(node_id, url)| Owner { node_id, url }).collect())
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
        let checkpoint = decode(&stored)?;
        let Some((next_element_id, url)) = store.take_over(id, found.node_id, self.id()).await? else {
            return Ok(None);
        };

        let terms =
            Terms { id, tenant: tenant.to_owned(), internal: found.internal, idle_timeout, ends_at: found.ends_at };
        let session = Session::new(terms, checkpoint, capacity)?;
        session.id_floor.store(next_element_id, Ordering::Relaxed);
        *session.last_url.lock() = Some(url);
        self.admit(&session);
        Ok(Some(session))
    }
}
