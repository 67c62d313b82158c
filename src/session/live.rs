//! A session while it is on this node.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

use super::{SessionOptions, browsing::Browsing, checkpoint::Checkpoint, crashes::Crashes};
use crate::{
    browser::Seat,
    contract::{CloseReason, Code, Error, Result, SessionId},
    net::{AllowedDomains, Policy},
};

const MAX_QUEUED_CALLS: usize = 64;
const QUEUE_DEADLINE: Duration = Duration::from_secs(150);

pub struct Terms {
    pub id: SessionId,
    pub tenant: String,
    pub internal: bool,
    pub idle_timeout: Duration,
    pub ends_at: DateTime<Utc>,
}

impl Terms {
    pub(super) fn policy(&self, options: &SessionOptions) -> Result<Policy> {
        let domains = options.allowed_domains.as_deref().map(AllowedDomains::parse).transpose();
        let domains = domains.map_err(|cause| Error::invalid(format!("allowed_domains: {cause}.")))?;
        Ok(Policy { tenant: self.tenant.clone(), internal: self.internal, domains: domains.unwrap_or_default() })
    }
}

pub struct Session {
    pub id: SessionId,
    pub tenant: String,
    pub internal: bool,
    pub(super) options: SessionOptions,
    pub(super) policy: Policy,
    /// The latest checkpoint. Held while one is written or restored.
    pub(super) saved: tokio::sync::Mutex<Checkpoint>,
    pub(super) changed: Notify,
    /// Cancelled when the session closes or leaves this node.
    pub(super) gone: CancellationToken,
    /// The page was restored, and the caller has not been told yet.
    pub(super) is_unseen: AtomicBool,
    /// Where ids go on from when the session gets a new browser.
    pub(super) id_floor: AtomicU64,
    pub(super) last_action: Mutex<Option<Instant>>,
    pub(super) crashes: Mutex<Crashes>,
    /// Where the active tab was when the session lost its browser.
    pub(super) last_url: Mutex<Option<String>>,
    pub(super) view: Mutex<super::caller_view::CallerView>,
    close_reason: OnceLock<CloseReason>,
    placement: Mutex<Option<(Arc<Browsing>, Seat)>>,
    capacity: Mutex<Option<OwnedSemaphorePermit>>,
    turn: Arc<tokio::sync::Mutex<()>>,
    queue: Semaphore,
    idle_timeout: Duration,
    ends_at: DateTime<Utc>,
    last_used: Mutex<Instant>,
    has_been_used: AtomicBool,
}

impl Session {
    pub(super) fn new(terms: Terms, checkpoint: Checkpoint, capacity: OwnedSemaphorePermit) -> Result<Arc<Self>> {
        let policy = terms.policy(&checkpoint.options)?;
        let Terms { id, tenant, internal, idle_timeout, ends_at } = terms;
        Ok(Arc::new(Self {
            id,
            policy,
            tenant,
            internal,
            options: checkpoint.options.clone(),
            saved: checkpoint.into(),
            changed: Notify::new(),
            gone: CancellationToken::new(),
            is_unseen: AtomicBool::new(false),
            id_floor: AtomicU64::new(1),
            last_action: Mutex::default(),
            crashes: Mutex::default(),
            last_url: Mutex::default(),
            view: Mutex::default(),
            close_reason: OnceLock::new(),
            placement: Mutex::default(),
            capacity: Mutex::new(Some(capacity)),
            turn: Arc::default(),
            queue: Semaphore::new(MAX_QUEUED_CALLS),
            idle_timeout,
            ends_at,
            last_used: Mutex::new(Instant::now()),
            has_been_used: AtomicBool::new(false),
        }))
    }

    /// Waits until the calls that came earlier are over.
    pub(super) async fn take_turn(&self) -> Result<OwnedMutexGuard<()>> {
        let busy = || Code::QuotaExceeded.because("Too many calls are waiting on this session. Send one at a time.");
        let _place = self.queue.try_acquire().map_err(|_| busy().retry_after(1))?;
        let turn = tokio::time::timeout(QUEUE_DEADLINE, self.turn.clone().lock_owned()).await;
        self.check_present()?;
        turn.map_err(|_| busy().retry_after(1))
    }

    /// The turn, if no call has it.
    pub(super) fn free_turn(&self) -> Option<OwnedMutexGuard<()>> {
        self.turn.clone().try_lock_owned().ok()
    }

    pub(super) fn check_present(&self) -> Result<()> {
        match self.close_reason.get() {
            Some(reason) => Err(Error::session_closed(*reason)),
            None if self.gone.is_cancelled() => {
                Err(Code::ConnectionFailed.because("The session has left this node. Try again.").retry_after(1))
            }
            None => Ok(()),
        }
    }

    pub(super) fn browsing(&self) -> Option<Arc<Browsing>> {
        self.placement.lock().as_ref().map(|(browsing, _)| browsing.clone())
    }

    pub(super) fn place(&self, placement: Option<(Arc<Browsing>, Seat)>) {
        let mut current = self.placement.lock();
        // A close can come while the browser is being readied.
        let old = if self.gone.is_cancelled() {
            current.take().or(placement)
        } else {
            std::mem::replace(&mut *current, placement)
        };
        if let Some((browsing, _)) = old {
            self.id_floor.fetch_max(browsing.shared.next_element_id.load(Ordering::Relaxed), Ordering::Relaxed);
            browsing.dispose();
        }
    }

    /// Frees all that the session holds on this node. Without a reason, it lives on elsewhere.
    pub(super) fn leave(&self, reason: Option<CloseReason>) {
        if let Some(reason) = reason {
            let _ = self.close_reason.set(reason);
        }
        self.gone.cancel();
        self.place(None);
        self.capacity.lock().take();
    }

    /// Call it when a call ends.
    pub(super) fn mark_used(&self) {
        self.restart_idle_time();
        self.has_been_used.store(true, Ordering::Relaxed);
        if self.browsing().is_some_and(|browsing| !browsing.has_crashed()) {
            self.crashes.lock().survive(*self.last_action.lock());
        }
    }

    pub(super) fn has_been_used(&self) -> bool {
        self.has_been_used.load(Ordering::Relaxed)
    }

    pub(super) fn restart_idle_time(&self) {
        *self.last_used.lock() = Instant::now();
    }

    pub(super) fn expiry(&self) -> Option<CloseReason> {
        if self.ends_at <= Utc::now() {
            return Some(CloseReason::LifetimeExceeded);
        }
        let is_idle = self.last_used.lock().elapsed() >= self.idle_timeout && self.free_turn().is_some();
        is_idle.then_some(CloseReason::IdleTimeout)
    }
}
