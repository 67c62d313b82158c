//! Gives a session a new browser, from its checkpoint.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use futures_util::future::join_all;
use tokio::time::Instant;

use super::{
    Node, Session,
    browsing::Browsing,
    checkpoint::{Checkpoint, SavedTab},
};
use crate::{
    contract::{CloseReason, Error, Event, Result},
    net::Starter,
    page::{Mark, Progress, Tab, TabObserver},
};

/// A session ends when its browser dies this often within the window.
const MAX_CRASHES: usize = 5;
const CRASH_WINDOW: Duration = Duration::from_secs(60);
/// An onlooker's snapshots use ids that no call has committed.
const ID_GAP: u64 = 100;

impl Node {
    /// The session's browser, restored if it has none. The caller holds the session's turn.
    pub(super) async fn ensure_browsing(&self, session: &Session) -> Result<Arc<Browsing>> {
        let previous = session.browsing();
        if let Some(browsing) = previous.clone().filter(|browsing| !browsing.has_crashed()) {
            return Ok(browsing);
        }
        let mut saved = session.saved.lock().await;
        if let Some(crashed) = &previous {
            saved.update_from(crashed);
            session.place(None);
        }
        let checkpoint = saved.clone();
        drop(saved);
        let mut has_crashed = previous.is_some();
        loop {
            if has_crashed && count_crash(session) >= MAX_CRASHES {
                self.close(session, CloseReason::BrowserCrashed).await?;
                return Err(Error::session_closed(CloseReason::BrowserCrashed));
            }
            let (browsing, seat) = self.furnish(session).await?;
            browsing.shared.next_element_id.store(session.id_floor.load(Ordering::Relaxed) + ID_GAP, Ordering::Relaxed);
            let restored = browsing.restore(&checkpoint, &self.progress(None, None)).await;
            has_crashed = browsing.has_crashed();
            if has_crashed {
                continue;
            }
            restored?;
            let cause = if previous.is_some() { "browser" } else { "node" };
            tracing::warn!(cause, "session restored");
            metrics::counter!("tabyard_recoveries_total", "cause" => cause).increment(1);
            let detail = "The session got a new browser, with its cookies and storage. Its pages were loaded again, so \
                          earlier element ids are stale and unsent input is gone.";
            browsing.report(Event::Restored { detail: detail.into() });
            session.is_unseen.store(true, Ordering::Relaxed);
            session.place(Some((browsing.clone(), seat)));
            self.stock.refill(&browsing.context.process);
            return session.check_present().map(|()| browsing);
        }
    }
}

fn count_crash(session: &Session) -> usize {
    let mut crashes = session.crashes.lock();
    crashes.retain(|at| at.elapsed() < CRASH_WINDOW);
    crashes.push(Instant::now());
    crashes.len()
}

impl Browsing {
    async fn restore(&self, checkpoint: &Checkpoint, progress: &Progress) -> Result<()> {
        let blank = self.tab(None)?;
        self.load_state(&checkpoint.state, false, &blank, progress).await?;
        let mut tabs = Vec::new();
        for saved in &checkpoint.tabs {
            self.tabs.send_modify(|tabs| tabs.last_id = saved.id.0.saturating_sub(1));
            tabs.push(if saved.id == blank.id {
                blank.clone()
            } else {
                self.new_tab(progress.navigation_deadline()).await?
            });
        }
        if tabs.iter().all(|tab| tab.id != blank.id) {
            self.close_tab(&blank);
        }
        self.tabs.send_modify(|tabs| (tabs.last_id, tabs.active) = (checkpoint.last_tab_id, checkpoint.active_tab));
        // A site that is down leaves its tab on an error page, from which the caller can navigate.
        join_all(tabs.iter().zip(&checkpoint.tabs).map(|(tab, saved)| self.reload_saved(tab, saved, progress))).await;
        Ok(())
    }

    async fn reload_saved(&self, tab: &Tab, saved: &SavedTab, progress: &Progress) -> Result<bool> {
        for (origin, items) in &saved.session_storage {
            tab.fill_storage(origin, &Default::default(), items, progress).await?;
        }
        let Some(url) = &saved.url else { return Ok(true) };
        let (mark, deadline) = (Mark::now(), progress.navigation_deadline());
        let starter = if saved.is_entitled { Starter::Caller } else { Starter::Unknown };
        self.go_to(tab, url, starter, deadline, progress).await?;
        tab.settle(mark, deadline, progress).await
    }
}
