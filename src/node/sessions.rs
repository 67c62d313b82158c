//! The sessions on this node, and the room for more.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::lease::Lease;
use crate::{
    budget::{Budget, BudgetLimits, Grant},
    contract::{Code, Result, SessionId},
    session::{Session, between_calls, ending, live_input, parking, resting, saving},
};

const TURN_DEADLINE: Duration = Duration::from_secs(30);
const LEAST_EXPIRY_GAP: Duration = Duration::from_millis(250);
/// A session's lifetime runs on the wall clock, which can jump.
const LONGEST_EXPIRY_GAP: Duration = Duration::from_secs(30);

pub struct Sessions {
    by_id: Arc<Mutex<HashMap<SessionId, Arc<Session>>>>,
    capacity: Arc<Semaphore>,
    openings: Budget,
    fetches: Budget,
    /// By session.
    take_overs: Budget,
    lease: Arc<Lease>,
}

impl Sessions {
    pub fn new(capacity: usize, lease: Arc<Lease>) -> Self {
        Self {
            by_id: Arc::default(),
            capacity: Arc::new(Semaphore::new(capacity)),
            openings: Budget::new(BudgetLimits::one_each("opens at a time")),
            fetches: Budget::new(BudgetLimits::one_each("fetches that wait")),
            take_overs: Budget::new(BudgetLimits::one_each("restores at a time")),
            lease,
        }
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
    pub async fn turn_to_open(&self, tenant: &str) -> Result<Grant> {
        self.openings.of(tenant).take_within(1, TURN_DEADLINE).await
    }

    /// A tenant's fetches begin in the order in which they came.
    pub async fn turn_to_fetch(&self, tenant: &str, patience: Duration) -> Result<Grant> {
        self.fetches.of(tenant).take_within(1, patience).await
    }

    /// So that two calls do not each make the session.
    pub async fn turn_to_take_over(&self, id: SessionId) -> Result<Grant> {
        self.take_overs.of(&id.to_string()).take_within(1, TURN_DEADLINE).await
    }

    pub fn reserve(&self) -> Result<OwnedSemaphorePermit> {
        self.capacity.clone().try_acquire_owned().map_err(|_| {
            Code::AtCapacity
                .because("There is no room for another session. Close one, or try again shortly.")
                .retry_after(2)
        })
    }

    /// Call it once the session's row names this node. The session stays, is saved and rests, until it ends, expires
    /// or is parked.
    pub fn admit(&self, session: Arc<Session>) {
        let (by_id, lease) = (self.by_id.clone(), self.lease.clone());
        by_id.lock().insert(session.id(), session.clone());
        tokio::spawn(async move {
            let (saving, resting) = (saving::keep_saving(&session), resting::rest_when_unused(&session));
            let (following, parking) = (live_input::keep_following(&session), parking::park_once_idle(&session));
            let storing = between_calls::keep_storing(&session);
            tokio::join!(saving, resting, following, parking, storing, close_once_expired(&session, &lease));
            // It may have left and been taken over again by now.
            let mut by_id = by_id.lock();
            if by_id.get(&session.id()).is_some_and(|known| Arc::ptr_eq(known, &session)) {
                by_id.remove(&session.id());
            }
        });
    }
}

/// Each session has its own wait, so that one whose close is slow holds up no other.
async fn close_once_expired(session: &Session, lease: &Lease) {
    let gap = || ending::time_left(session).clamp(LEAST_EXPIRY_GAP, LONGEST_EXPIRY_GAP);
    while tokio::time::timeout(gap(), session.ended()).await.is_err() {
        // Out of touch with the database, a session that looks idle may be refused its calls, or busy on another node.
        if !lease.was_interrupted() {
            let _ = ending::close_if_expired(session).await;
        }
    }
}
