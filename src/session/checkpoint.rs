//! What it takes to make a session again. This is a stored format: add fields with defaults, and change none.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Node, Session, StorageState, browsing::Browsing, web_storage::ByOrigin};
use crate::{
    contract::{Error, Result, TabId},
    page::Emulation,
};

/// Lets a burst of calls share one checkpoint.
const DELAY: Duration = Duration::from_millis(300);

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

    /// Takes in all but the cookies, which only a living browser can give.
    pub fn update_from(&mut self, browsing: &Browsing) {
        let (open, active, last_id) = {
            let tabs = browsing.tabs.borrow();
            (tabs.open.clone(), tabs.active, tabs.last_id)
        };
        let save = |tab: &Arc<crate::page::Tab>| {
            let url = tab.repeatable_url();
            let is_entitled = url.as_ref().is_some_and(|url| browsing.provenance.lock().may_repeat(tab.id, url));
            SavedTab {
                id: tab.id,
                url,
                is_entitled,
                session_storage: browsing.web_storage.lock().copy_of(Some(tab.id)),
            }
        };
        (self.tabs, self.active_tab, self.last_tab_id) = (open.iter().map(save).collect(), active, last_id);
        self.state.set_local_storage(browsing.web_storage.lock().copy_of(None));
    }
}

impl Node {
    /// Writes checkpoints, off the reply's path, for as long as the session is on this node.
    pub(super) async fn keep_checkpoints(self: Arc<Self>, session: Arc<Session>) {
        let keep = async {
            loop {
                session.changed.notified().await;
                tokio::time::sleep(DELAY).await;
                if self.save(&session).await.is_err() {
                    session.changed.notify_one();
                }
            }
        };
        session.gone.run_until_cancelled(keep).await;
    }

    /// Stores the checkpoint, and the profile, where they have changed.
    pub(super) async fn save(&self, session: &Session) -> Result<()> {
        let mut saved = session.saved.lock().await;
        let Some(browsing) = session.browsing().filter(|browsing| !browsing.has_crashed()) else { return Ok(()) };
        let state = browsing.storage_state().await?;
        let mut latest = Checkpoint { options: saved.options.clone(), state, ..Checkpoint::default() };
        latest.update_from(&browsing);
        if latest == *saved {
            return Ok(());
        }
        let store = self.store.tenant(&session.tenant);
        let is_ours = store.save_checkpoint(session.id, self.lease.node_id, &latest.to_bytes()?).await?;
        // A session that changed nothing must not undo what another with the same profile has saved.
        if let Some(name) = latest.options.profile.as_ref().filter(|_| is_ours && latest.state != saved.state) {
            store.update_profile(name, &serde_json::to_vec(&latest.state).map_err(Error::internal)?).await?;
        }
        *saved = latest;
        Ok(())
    }
}
