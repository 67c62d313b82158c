//! The sessions on this node.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{Session, TokenGate, browsing::Browsing, lease::Lease, stock::Stock};
use crate::{
    browser::{Pool, Seat},
    contract::{CloseReason, Code, Result, SessionId},
    net::Egress,
    page::Deadline,
    shares::Shares,
    store::Store,
};

pub struct NodeSettings {
    /// Where other nodes reach this one.
    pub url: String,
    pub max_sessions: usize,
    pub session_lifetime: Duration,
    pub warm_contexts: usize,
}

pub struct Node {
    pub store: Store,
    pub pool: Pool,
    pub egress: Arc<Egress>,
    pub(super) gate: Arc<TokenGate>,
    pub(super) stock: Stock,
    pub(super) lease: Arc<Lease>,
    pub(super) sessions: Mutex<HashMap<SessionId, Arc<Session>>>,
    pub(super) capacity: Arc<Semaphore>,
    applications: Shares,
    pub(super) session_lifetime: Duration,
    /// One take-over at a time, so that two calls do not each make the session.
    pub(super) taking_over: tokio::sync::Mutex<()>,
    pub(super) stopping: CancellationToken,
}

impl Node {
    pub fn new(
        settings: NodeSettings,
        store: Store,
        pool: Pool,
        egress: Arc<Egress>,
        gate: Arc<TokenGate>,
    ) -> Arc<Self> {
        Arc::new(Self {
            store,
            pool,
            stock: Stock::new(egress.clone(), gate.clone(), settings.warm_contexts),
            egress,
            gate,
            lease: Arc::new(Lease::new(settings.url)),
            sessions: Mutex::default(),
            capacity: Arc::new(Semaphore::new(settings.max_sessions)),
            applications: Shares::new(1),
            session_lifetime: settings.session_lifetime,
            taking_over: tokio::sync::Mutex::default(),
            stopping: CancellationToken::new(),
        })
    }

    pub fn id(&self) -> Uuid {
        self.lease.node_id
    }

    /// An open holds a seat while its quota is checked. A tenant's opens take turns at that, or a flood of them
    /// that is refused in the end would fill the node meanwhile.
    pub(super) async fn apply_for_seat(&self, tenant: &str) -> Result<OwnedSemaphorePermit> {
        const DEADLINE: Duration = Duration::from_secs(30);
        let turn = tokio::time::timeout(DEADLINE, self.applications.of(tenant).acquire_owned()).await;
        turn.ok().and_then(Result::ok).ok_or_else(|| {
            Code::QuotaExceeded.because("This tenant is opening too many sessions at once.").retry_after(1)
        })
    }

    pub(super) fn reserve(&self) -> Result<OwnedSemaphorePermit> {
        self.capacity.clone().try_acquire_owned().map_err(|_| {
            Code::AtCapacity
                .because("There is no room for another session. Close one, or try again shortly.")
                .retry_after(2)
        })
    }

    /// Call it once the session's row names this node.
    pub(super) fn admit(self: &Arc<Self>, session: &Arc<Session>) {
        self.sessions.lock().insert(session.id, session.clone());
        tokio::spawn(self.clone().keep_checkpoints(session.clone()));
    }

    pub(super) fn dismiss(&self, session: &Session, reason: Option<CloseReason>) {
        let mut sessions = self.sessions.lock();
        if sessions.get(&session.id).is_some_and(|known| std::ptr::eq(&**known, session)) {
            sessions.remove(&session.id);
        }
        drop(sessions);
        session.leave(reason);
    }

    pub(super) fn all_sessions(&self) -> Vec<Arc<Session>> {
        self.sessions.lock().values().cloned().collect()
    }

    /// A blank context in one of the tenant's processes, under the session's rules.
    pub(super) async fn furnish(&self, session: &Session) -> Result<(Arc<Browsing>, Seat)> {
        const EMULATION_DEADLINE: Duration = Duration::from_secs(10);
        let options = &session.options;
        let alone = session.crashes.lock().is_suspect();
        let take = async || {
            let (seat, process) = self.pool.seat(&session.tenant, options.browser_id.as_deref(), alone).await?;
            Result::<_>::Ok((self.stock.take(&process).await, seat, process))
        };
        let (browsing, seat) = match take().await? {
            // The process died a moment before it was chosen.
            (Err(_), _, process) if process.channel.is_closed() => take().await.map(|(it, seat, _)| (it, seat))?,
            (browsing, seat, _) => (browsing, seat),
        };
        let browsing = browsing?;
        browsing.claim(session.policy.clone());
        if options.emulation != Default::default() {
            browsing.shared.emulation.lock().clone_from(&options.emulation);
            crate::page::emulate(&*browsing.tab(None)?, Deadline::after(EMULATION_DEADLINE)).await?;
        }
        Ok((browsing, seat))
    }

    /// Does not wait for a call that is under way, so it works whatever a page is doing.
    pub async fn close(&self, session: &Session, reason: CloseReason) -> Result<()> {
        if session.options.profile.is_some() && reason != CloseReason::OpenFailed {
            if let Some(browsing) = session.browsing().filter(|browsing| !browsing.has_crashed()) {
                browsing.check_all_storage().await;
            }
            // A browser that does not answer costs the latest changes, but the close goes on.
            if let Err(error) = self.save(session).await
                && error.code == Code::DatabaseUnavailable
            {
                return Err(error);
            }
        }
        self.store.tenant(&session.tenant).close_session(session.id, reason).await?;
        tracing::info!(tenant = session.tenant, session = %session.id, ?reason, "session closed");
        self.dismiss(session, Some(reason));
        Ok(())
    }
}
