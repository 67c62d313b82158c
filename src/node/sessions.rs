//! The sessions on this node, and the room for more.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{
    contract::{Code, Result, SessionId},
    session::{Saver, Session},
    shares::Shares,
};

const OPENING_DEADLINE: Duration = Duration::from_secs(30);

pub struct Sessions {
    by_id: Arc<Mutex<HashMap<SessionId, Arc<Session>>>>,
    capacity: Arc<Semaphore>,
    openings: Shares,
    /// One take-over at a time, so that two calls do not each make the session.
    pub taking_over: tokio::sync::Mutex<()>,
}

impl Sessions {
    pub fn new(capacity: usize) -> Self {
        let capacity = Arc::new(Semaphore::new(capacity));
        Self { by_id: Arc::default(), capacity, openings: Shares::new(1), taking_over: tokio::sync::Mutex::default() }
    }

    pub fn get(&self, id: SessionId) -> Option<Arc<Session>> {
        self.by_id.lock().get(&id).filter(|session| !session.has_ended()).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Session>> {
        self.by_id.lock().values().filter(|session| !session.has_ended()).cloned().collect()
    }

    pub fn room(&self) -> usize {
        self.capacity.available_permits()
    }

    /// An open reserves room while its quota is checked. A tenant's opens take turns at that, or a flood of them
    /// that is refused in the end would fill the node meanwhile.
    pub async fn turn_to_open(&self, tenant: &str) -> Result<OwnedSemaphorePermit> {
        let turn = tokio::time::timeout(OPENING_DEADLINE, self.openings.of(tenant).acquire_owned()).await;
        turn.ok().and_then(Result::ok).ok_or_else(|| {
            Code::QuotaExceeded.because("This tenant is opening too many sessions at once.").retry_after(1)
        })
    }

    pub fn reserve(&self) -> Result<OwnedSemaphorePermit> {
        self.capacity.clone().try_acquire_owned().map_err(|_| {
            Code::AtCapacity
                .because("There is no room for another session. Close one, or try again shortly.")
                .retry_after(2)
        })
    }

    /// Call it once the session's row names this node. The session stays, and is saved, until it ends.
    pub fn admit(&self, session: Arc<Session>) {
        let by_id = self.by_id.clone();
        by_id.lock().insert(session.id(), session.clone());
        tokio::spawn(async move {
            Saver(&session).keep_saving().await;
            // It may have left and been taken over again by now.
            let mut by_id = by_id.lock();
            if by_id.get(&session.id()).is_some_and(|known| Arc::ptr_eq(known, &session)) {
                by_id.remove(&session.id());
            }
        });
    }
}
