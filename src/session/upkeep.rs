//! What a node does by itself: renew its lease, expire sessions, keep browsers warm, and clean up.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::time::MissedTickBehavior;

use super::{Node, lease};
use crate::contract::Result;

const TICK: Duration = Duration::from_millis(500);
const CLEAN_UP_PERIOD: Duration = Duration::from_secs(5);

impl Node {
    /// Takes the lease and starts the upkeep. With `is_alone`, no other node can be using the database.
    pub async fn start(self: &Arc<Self>, is_alone: bool) -> Result<()> {
        // Whoever had our address before us is gone, and need not be waited for.
        self.store.maintenance().release_predecessors(Some(self.lease.url.as_str()).filter(|_| !is_alone)).await?;
        self.hold_lease().await?;
        announce_counters();
        self.every(lease::RENEWAL_PERIOD, |node| async move { drop(node.renew_lease(true).await) });
        self.every(TICK, |node| async move { node.expire_sessions().await });
        self.every(2 * TICK, |node| async move { node.tend_browsers().await });
        self.every(CLEAN_UP_PERIOD, |node| async move { drop(node.clean_up().await) });
        Ok(())
    }

    fn every<F: Future<Output = ()> + Send>(
        self: &Arc<Self>,
        period: Duration,
        work: impl Fn(Arc<Self>) -> F + Send + 'static,
    ) {
        let node = self.clone();
        tokio::spawn(async move {
            let mut ticks = tokio::time::interval(period);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            // Work is never cut short, since a browser that is half started would have no one to end it.
            while node.stopping.run_until_cancelled(ticks.tick()).await.is_some() {
                work(node.clone()).await;
            }
        });
    }

    pub(super) async fn hold_lease(&self) -> Result<()> {
        if self.lease.holds() { Ok(()) } else { self.renew_lease(false).await }
    }

    /// The lease counts again only after the sessions that moved in the meantime have been dropped.
    async fn renew_lease(&self, even_if_held: bool) -> Result<()> {
        let Ok(_one_at_a_time) = tokio::time::timeout(TICK * 2, self.lease.renewing.lock()).await else {
            return self.lease.check();
        };
        if self.stopping.is_cancelled() || self.lease.holds() && !even_if_held {
            return self.lease.check();
        }
        let (asked_at, known, store) = (Instant::now(), self.all_sessions(), self.store.maintenance());
        store.renew_lease(self.id(), &self.lease.url, lease::LENGTH, self.capacity.available_permits()).await?;
        let owned = store.sessions_of(self.id()).await?;
        for session in known.iter().filter(|session| !owned.contains(&session.id)) {
            let found = self.store.tenant(&session.tenant).ownership(session.id).await;
            self.dismiss(session, found.ok().and_then(|found| found.close_reason));
        }
        // Callers could not use their sessions meanwhile.
        if self.lease.was_interrupted() {
            known.iter().for_each(|session| session.restart_idle_time());
        }
        self.lease.extend(asked_at);
        Ok(())
    }

    async fn expire_sessions(&self) {
        let sessions = self.all_sessions();
        metrics::gauge!("tabyard_sessions_open").set(sessions.len() as f64);
        metrics::gauge!("tabyard_sessions_free").set(self.capacity.available_permits() as f64);
        metrics::gauge!("tabyard_lease_held").set(u8::from(self.lease.holds()));
        // Out of touch with the database, a session that looks idle may be refused its calls, or busy on another node.
        for session in sessions.iter().filter(|_| !self.lease.was_interrupted()) {
            if let Some(reason) = session.expiry() {
                let _ = self.close(session, reason).await;
            }
        }
    }

    async fn tend_browsers(&self) {
        self.pool.tend().await;
        self.gate.forget_old();
        if let Some(spare) = self.pool.spare().await {
            self.stock.refill(&spare);
        }
        metrics::gauge!("tabyard_warm_contexts").set(self.stock.tidy() as f64);
    }

    async fn clean_up(&self) -> Result<()> {
        const MAX_BATCHES: usize = 50;
        let store = self.store.maintenance();
        if self.lease.may_judge_others() {
            store.expire_orphans().await?;
        }
        for _ in 0..MAX_BATCHES {
            if !store.delete_expired().await? {
                break;
            }
        }
        Ok(())
    }

    /// Whether the node can take calls: it reaches the database and has a browser.
    pub async fn check_ready(&self) -> Result<()> {
        self.others().await?;
        self.hold_lease().await?;
        self.pool.check().await
    }
}

/// A counter that first shows at 1 gives an alert no increase to see.
fn announce_counters() {
    for cause in ["browser", "node"] {
        metrics::counter!("tabyard_recoveries_total", "cause" => cause).absolute(0);
    }
    for name in ["tabyard_browser_crashes_total", "tabyard_calls_forwarded_total", "tabyard_requests_refused_total"] {
        metrics::counter!(name).absolute(0);
    }
}
