//! Gives a session a new browser, from its checkpoint.

use std::sync::{Arc, atomic::Ordering};

use futures_util::future::join_all;

use super::{
    Node, Session,
    browsing::Browsing,
    checkpoint::{Checkpoint, SavedTab},
};
use crate::{
    contract::{CloseReason, Error, Event, Result, TabId, quote},
    net::Starter,
    page::{Driver, Mark, Progress, Settler, StorageWriter, Tab, TabObserver},
};

const BLANK: &str = "about:blank";
/// An onlooker's snapshots use ids that no call has committed.
const ID_GAP: u64 = 100;

impl Node {
    /// The session's browser, restored if it has none. The caller holds the session's turn.
    pub(super) async fn ensure_browsing(&self, session: &Session) -> Result<Arc<Browsing>> {
        let previous = session.browsing();
        if let Some(browsing) = previous.clone().filter(|browsing| !browsing.has_crashed()) {
            return Ok(browsing);
        }
        if let Some(crashed) = &previous {
            self.save(session).await?;
            *session.last_url.lock() = crashed.tab(None).ok().map(|tab| tab.url());
            session.crashes.lock().record();
            session.place(None);
        }
        let checkpoint = session.saved.lock().await.clone();
        while !session.crashes.lock().is_hopeless() {
            let (browsing, seat) = self.furnish(session).await?;
            browsing.shared.next_element_id.store(session.id_floor.load(Ordering::Relaxed) + ID_GAP, Ordering::Relaxed);
            let unloaded = browsing.restore(&checkpoint, &self.progress(None, None)).await;
            if browsing.has_crashed() {
                session.crashes.lock().record();
                continue;
            }
            let detail = describe(&checkpoint, &unloaded?, session.last_url.lock().take());
            let cause = if session.crashes.lock().is_empty() { "node" } else { "browser" };
            tracing::warn!(cause, "session restored");
            metrics::counter!("tabyard_recoveries_total", "cause" => cause).increment(1);
            browsing.report(Event::Restored { detail });
            session.is_unseen.store(true, Ordering::Relaxed);
            session.place(Some((browsing.clone(), seat)));
            self.stock.refill(&browsing.context.process);
            return session.check_present().map(|()| browsing);
        }
        self.close(session, CloseReason::BrowserCrashed).await?;
        Err(Error::session_closed(CloseReason::BrowserCrashed))
    }
}

fn describe(checkpoint: &Checkpoint, unloaded: &[TabId], last_url: Option<String>) -> String {
    let mut detail = "The session got a new browser, with its cookies and storage. Its pages were loaded again, so \
                      earlier element ids are stale and unsent input is gone."
        .to_owned();
    // Back on a form that it has sent, a model would otherwise send it again.
    if let Some(url) = last_url.filter(|url| url.starts_with("http") && Some(url.as_str()) != checkpoint.active_url()) {
        detail += &format!(" It had got as far as {}; what led there was not repeated.", quote(&url));
    }
    detail.extend(unloaded.iter().map(|tab| format!(" {tab} did not load; navigate to try again.")));
    detail
}

impl Browsing {
    /// Returns the tabs whose pages did not load.
    async fn restore(&self, checkpoint: &Checkpoint, progress: &Progress) -> Result<Vec<TabId>> {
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
        let reloads = tabs.iter().zip(&checkpoint.tabs).map(|(tab, saved)| async move {
            let failure = self.reload_saved(tab, saved, progress).await.err()?;
            tracing::warn!(tab = %tab.id, error = failure.code.name(), "a restored tab did not load");
            Some(tab.id)
        });
        Ok(join_all(reloads).await.into_iter().flatten().collect())
    }

    async fn reload_saved(&self, tab: &Tab, saved: &SavedTab, progress: &Progress) -> Result<()> {
        for (origin, items) in &saved.session_storage {
            // First, so that the next checkpoint has them even if this fails.
            self.web_storage.lock().replace(Some(tab.id), origin, items);
            StorageWriter(Driver { tab, progress }).fill(origin, &Default::default(), items).await?;
        }
        let url = saved.url.as_deref().unwrap_or(BLANK);
        if tab.url() == url {
            return Ok(());
        }
        let (mark, deadline) = (Mark::now(), progress.navigation_deadline());
        let starter = if saved.is_entitled { Starter::Caller } else { Starter::Unknown };
        self.go_to(tab, url, starter, deadline, progress).await?;
        // A page that opens a dialog, or never comes to rest, has loaded all the same.
        let _ = Settler(Driver { tab, progress }).settle(mark, deadline).await;
        self.check_arrival(&tab.arrival(mark))
    }
}
