//! Reads web storage back from the browser, where its reports of changes may have been lost.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::timeout;

use super::browsing::Browsing;
use crate::{
    cdp::{
        CdpError, Channel, Event,
        commands::{
            AttachToTarget, BypassServiceWorker, CloseTarget, CreateHiddenTarget, EnableFetch, EnableNetwork,
            GetStorageItems, Navigate, RunIfWaitingForDebugger, StorageArea, TargetInfo, UrlPattern,
        },
    },
    contract::TabId,
    page::{STORAGE_PATH, answer_with_empty_page},
};

/// A page that is busy, or shows a dialog, is asked again at the next checkpoint.
const SHOWN_DEADLINE: Duration = Duration::from_millis(300);
const LEFT_DEADLINE: Duration = Duration::from_secs(5);

/// A page that is no tab, and that reaches no server. Closed on drop.
struct Reader {
    channel: Channel,
    browser: Channel,
    target_id: String,
}

/// The browser announces a reader like any new tab, and before it tells the reader's id. So new tabs wait here until then.
#[derive(Default)]
pub struct Lobby {
    one_reader_at_a_time: tokio::sync::Mutex<()>,
    waiting: Mutex<Option<Vec<(Channel, TargetInfo)>>>,
}

/// Admits the waiting tabs on drop.
struct Hold<'a> {
    browsing: &'a Browsing,
    reader_id: Option<String>,
}

impl Browsing {
    pub(super) fn greet_page(&self, channel: Channel, target: TargetInfo) {
        if let Some(waiting) = self.lobby.waiting.lock().as_mut() {
            return waiting.push((channel, target));
        }
        self.adopt_tab(channel, target);
    }

    /// Checks the origins that tabs show, which is cheap.
    pub(super) async fn check_shown_storage(&self) {
        let shown = self.web_storage.lock().doubtful_tabs();
        let check_all = async {
            for (id, origin) in shown {
                let Ok(tab) = self.tab(Some(id)) else { continue };
                if tab.dialog().is_none() {
                    let _ = self.read_back(&tab.channel, &origin, Some(id)).await;
                    let _ = self.read_back(&tab.channel, &origin, None).await;
                }
            }
        };
        let _ = timeout(SHOWN_DEADLINE, check_all).await;
    }

    /// Also checks the origins that tabs have left, which takes a page of each.
    pub async fn check_all_storage(&self) {
        self.check_shown_storage().await;
        let left = self.web_storage.lock().doubtful_origins_left();
        if left.is_empty() {
            return;
        }
        let check_all = async {
            let reader = Reader::open(self).await?;
            for origin in left {
                reader.channel.call(Navigate { url: format!("{origin}{STORAGE_PATH}") }).await?;
                // An origin that has since moved to HTTPS for good cannot be loaded any more.
                let _ = self.read_back(&reader.channel, &origin, None).await;
            }
            Ok::<_, CdpError>(())
        };
        if let Err(cause) = timeout(LEFT_DEADLINE, check_all).await.unwrap_or(Err(CdpError::Unanswered)) {
            tracing::warn!(%cause, "could not read back the storage of earlier pages");
        }
    }

    async fn read_back(&self, page: &Channel, origin: &str, area: Option<TabId>) -> Result<(), CdpError> {
        let reading = self.web_storage.lock().begin_reading(origin);
        let storage_id = StorageArea { storage_key: format!("{origin}/"), is_local_storage: area.is_none() };
        let items = page.call(GetStorageItems { storage_id }).await?.entries;
        self.web_storage.lock().end_reading(reading, area, origin, &items.into_iter().collect());
        Ok(())
    }
}

impl Reader {
    async fn open(browsing: &Browsing) -> Result<Self, CdpError> {
        let _turn = browsing.lobby.one_reader_at_a_time.lock().await;
        *browsing.lobby.waiting.lock() = Some(Vec::new());
        let mut hold = Hold { browsing, reader_id: None };
        let (browser, browser_context_id) = (browsing.channel().clone(), browsing.context.id.clone());
        let created = browser.call(CreateHiddenTarget { url: "about:blank", browser_context_id, hidden: true });
        let target_id = hold.reader_id.insert(created.await?.target_id).clone();
        let attached = browser.call(AttachToTarget { target_id: target_id.clone(), flatten: true }).await?;
        drop(hold);
        let reader = Self { channel: browser.to_target(&attached.session_id), browser, target_id };
        let channel = reader.channel.clone();
        reader.channel.listen(Arc::new(move |event| {
            if let Event::RequestPaused(request) = event {
                answer_with_empty_page(&channel, request);
            }
        }));
        reader.channel.call(EnableNetwork::default()).await?;
        reader.channel.call(BypassServiceWorker { bypass: true }).await?;
        reader.channel.call(EnableFetch { patterns: vec![UrlPattern { url_pattern: "*".into() }] }).await?;
        Ok(reader)
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        let waiting = self.browsing.lobby.waiting.lock().take();
        for (channel, target) in waiting.into_iter().flatten() {
            if Some(&target.target_id) == self.reader_id.as_ref() {
                channel.send(RunIfWaitingForDebugger(None));
            } else {
                self.browsing.adopt_tab(channel, target);
            }
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.browser.send(CloseTarget { target_id: self.target_id.clone() });
    }
}
