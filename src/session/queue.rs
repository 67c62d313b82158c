//! Lets a session's calls run one at a time, in the order in which they came.

use std::{sync::Arc, time::Duration};

use tokio::sync::{Mutex, OwnedMutexGuard, Semaphore};

use crate::contract::{Code, Result};

const MAX_QUEUED_CALLS: usize = 64;
const QUEUE_DEADLINE: Duration = Duration::from_secs(150);

/// While it lives, no other call runs.
pub type TurnGuard = OwnedMutexGuard<()>;

pub struct CallQueue {
    turn: Arc<Mutex<()>>,
    places: Semaphore,
}

impl CallQueue {
    pub fn new() -> Self {
        Self { turn: Arc::default(), places: Semaphore::new(MAX_QUEUED_CALLS) }
    }

    /// Waits until the calls that came earlier are over.
    pub async fn wait(&self) -> Result<TurnGuard> {
        let busy = || {
            Code::QuotaExceeded
                .because("Too many calls are waiting on this session. Send one at a time.")
                .retry_after(1)
        };
        let _place = self.places.try_acquire().map_err(|_| busy())?;
        tokio::time::timeout(QUEUE_DEADLINE, self.turn.clone().lock_owned()).await.map_err(|_| busy())
    }

    /// The turn, if no call has it.
    pub fn take_if_free(&self) -> Option<TurnGuard> {
        self.turn.clone().try_lock_owned().ok()
    }
}
