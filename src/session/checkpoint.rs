//! What it takes to make a session again. This is a stored format: add fields with defaults, and change none.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::{sleep, timeout};

use super::{Node, Session, StorageState, browsing::Browsing, web_storage::ByOrigin};
use crate::{
    contract::{Error, Result, TabId},
    page::{Emulation, Tab},
};

/// Keeps the work out of the way of the reply that caused it.
const DELAY: Duration = Duration::from_millis(20);
/// Lets a burst of calls share one checkpoint.
const LEAST_GAP: Duration = Duration::from_millis(300);
/// A page can renew its login between calls.
const LONGEST_GAP: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionOptions {
    pub emulation: Emulation,
    pub browser_id: Option<String>,
    pub profile: Option<String>,
    pub allowed_domains: Option<Vec<String>>,
    pub throttle_ms: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    pub options: SessionOptions,
    pub state: StorageState,
    pub tabs: Vec<SavedTab>,
    pub active_tab: Option<TabId>,
    pub last_tab_id: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTab {
    pub id: TabId,
    /// The latest page that was reached by GET.
    pub url: Option<String>,
    /// Whether loading it again may carry the internal token.
    pub is_entitled: bool,
    pub session_storage: ByOrigin,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        serde_json::to_vec(self).map_err(Error::internal)
    }

    pub fn active_url(&self) -> Option<&str> {
        self.tabs.iter().find(|tab| Some(tab.id) == self.active_tab)?.url.as_deref()
    }

    /// The next checkpoint. A browser that has died still has all to give but its cookies.
    async fn follow(&self, browsing: &Browsing) -> Result<Self> {
        browsing.check_shown_storage().await;
        // A browser that quits closes its tabs first. Cookies that come after this show that it was not quitting.
        let (open, active_tab, last_tab_id) = {
            let tabs = browsing.tabs.borrow();
            (tabs.open.clone(), tabs.active, tabs.last_id)
        };
        let tabs = open.iter().map(|tab| self.follow_tab(tab, browsing)).collect();
        let mut next = Self { options: self.options.clone(), state: Default::default(), tabs, active_tab, last_tab_id };
        match browsing.storage_state().await {
            Err(_) if browsing.has_crashed() => {
                next.state = self.state.clone();
                next.state.set_local_storage(browsing.web_storage.lock().copy_of(None));
                if self.tabs.iter().any(|saved| open.iter().all(|tab| tab.id != saved.id)) {
                    (next.tabs, next.active_tab) = (self.tabs.clone(), self.active_tab);
                }
            }
            state => next.state = state?,
        }
        Ok(next)
    }

    fn follow_tab(&self, tab: &Tab, browsing: &Browsing) -> SavedTab {
        let (url, is_entitled) = match (tab.repeatable_url(), self.tabs.iter().find(|saved| saved.id == tab.id)) {
            (Some(url), _) => (Some(url.clone()), browsing.provenance.lock().may_repeat(tab.id, &url)),
            // Its page did not come at the last restore, and may at the next.
            (None, Some(saved)) => (saved.url.clone(), saved.is_entitled),
            (None, None) => (None, false),
        };
        SavedTab { id: tab.id, url, is_entitled, session_storage: browsing.web_storage.lock().copy_of(Some(tab.id)) }
    }
}

/// The parser's own message could quote a cookie.
pub(super) fn decode<T: DeserializeOwned>(stored: &[u8]) -> Result<T> {
    serde_json::from_slice(stored)
        .map_err(|cause| Error::internal(format!("a stored state is unreadable: {:?}", cause.classify())))
}

impl Node {
    /// Writes checkpoints, off the reply's path, for as long as the session is on this node.
    pub(super) async fn keep_checkpoints(self: Arc<Self>, session: Arc<Session>) {
        let keep = async {
            loop {
                let _ = timeout(LONGEST_GAP, session.changed.notified()).await;
                sleep(DELAY).await;
                if self.save(&session).await.is_err() {
                    session.changed.notify_one();
                }
                sleep(LEAST_GAP).await;
            }
        };
        session.gone.run_until_cancelled(keep).await;
    }

    /// Stores the checkpoint, and the profile, where they have changed.
    pub(super) async fn save(&self, session: &Session) -> Result<()> {
        let mut saved = session.saved.lock().await;
        // Until its first call is over, a session's browser may hold only a part of its profile.
        let Some(browsing) = session.browsing().filter(|_| session.has_been_used()) else { return Ok(()) };
        let latest = saved.follow(&browsing).await?;
        if latest == *saved {
            return Ok(());
        }
        // The profile goes first: what a checkpoint holds no longer counts as a change.
        self.save_profile(session, &saved.state, &latest.state).await?;
        self.store.tenant(&session.tenant).save_checkpoint(session.id, self.id(), &latest.to_bytes()?).await?;
        *saved = latest;
        Ok(())
    }
}
