//! Reads web storage back from the browser, where its reports of changes may have been lost.

use std::time::Duration;

use tokio::time::timeout;

use crate::{
    cdp::{
        CdpError, Channel,
        commands::{GetStorageItems, Navigate, StorageArea},
    },
    context::core::Context,
    contract::TabId,
    page::STORAGE_PATH,
};

/// A page that is busy, or shows a dialog, is asked again at the next checkpoint.
const SHOWN_DEADLINE: Duration = Duration::from_millis(300);
const LEFT_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct StorageCheck<'a>(pub &'a Context);

impl StorageCheck<'_> {
    /// Checks the origins that tabs show, which is cheap.
    pub async fn shown_origins(self) {
        let shown = self.0.tracker.web_storage.lock().unverified_tabs();
        let check_all = async {
            for (id, origin) in shown {
                let Ok(tab) = self.0.tabs.get(Some(id)) else { continue };
                if tab.dialog().is_none() {
                    let _ = self.read_back(&tab.channel, &origin, Some(id)).await;
                    let _ = self.read_back(&tab.channel, &origin, None).await;
                }
            }
        };
        let _ = timeout(SHOWN_DEADLINE, check_all).await;
    }

    /// Also checks the origins that tabs have left, which takes a page of each.
    pub async fn all_origins(self) {
        self.shown_origins().await;
        let left = self.0.tracker.web_storage.lock().unverified_origins_left();
        if left.is_empty() {
            return;
        }
        let check_all = async {
            let page = self.0.hidden_pages.open(&self.0.browser, &self.0.tabs).await?;
            for origin in left {
                page.channel.call(Navigate { url: format!("{origin}{STORAGE_PATH}") }).await?;
                // An origin that has since moved to HTTPS for good cannot be loaded any more.
                let _ = self.read_back(&page.channel, &origin, None).await;
            }
            Ok::<_, CdpError>(())
        };
        if let Err(cause) = timeout(LEFT_DEADLINE, check_all).await.unwrap_or(Err(CdpError::Unanswered)) {
            tracing::warn!(%cause, "could not read back the storage of earlier pages");
        }
    }

    async fn read_back(self, page: &Channel, origin: &str, area: Option<TabId>) -> Result<(), CdpError> {
        let reading = self.0.tracker.web_storage.lock().begin_reading(origin);
        let storage_id = StorageArea { storage_key: format!("{origin}/"), is_local_storage: area.is_none() };
        let items = page.call(GetStorageItems { storage_id }).await?.entries;
        self.0.tracker.web_storage.lock().end_reading(reading, area, origin, &items.into_iter().collect());
        Ok(())
    }
}
