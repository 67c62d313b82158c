//! Reads web storage back from the browser, where its reports of changes may have been lost, and the databases that
//! have changed.

use std::time::{Duration, Instant};

use tokio::time::timeout;

use super::indexed::ReadDatabases;
use crate::{
    cdp::{
        CdpError, Channel,
        commands::{GetStorageItems, Navigate, StorageArea},
    },
    context::core::Context,
    contract::TabId,
    page::{DatabaseScript, STORAGE_PATH},
};

/// A page that is busy, or shows a dialog, is asked again at the next checkpoint.
const SHOWN_DEADLINE: Duration = Duration::from_millis(300);
const LEFT_DEADLINE: Duration = Duration::from_secs(5);
const DATABASE_DEADLINE: Duration = Duration::from_secs(3);

/// What is cheap enough for each checkpoint.
pub async fn routinely(context: &Context) {
    shown_origins(context).await;
    changed_databases(context, false).await;
}

async fn shown_origins(context: &Context) {
    let shown = context.tracker.web_storage.lock().unverified_tabs();
    let check_all = async {
        for (id, origin) in shown {
            let Ok(tab) = context.tabs.get(Some(id)) else { continue };
            if tab.dialog().is_none() {
                let _ = read_area(context, &tab.channel, &origin, Some(id)).await;
                let _ = read_area(context, &tab.channel, &origin, None).await;
            }
        }
    };
    let _ = timeout(SHOWN_DEADLINE, check_all).await;
}

/// Also checks the origins that tabs have left, which takes a page of each.
pub async fn all_origins(context: &Context) {
    shown_origins(context).await;
    changed_databases(context, true).await;
    let left = context.tracker.web_storage.lock().unverified_origins_left();
    if left.is_empty() {
        return;
    }
    let check_all = async {
        let page = context.hidden_pages.open_offline(&context.browser, &context.tabs).await?;
        for origin in left {
            page.channel.call(Navigate { url: format!("{origin}{STORAGE_PATH}") }).await?;
            // An origin that has since moved to HTTPS for good cannot be loaded any more.
            let _ = read_area(context, &page.channel, &origin, None).await;
        }
        Ok::<_, CdpError>(())
    };
    if let Err(cause) = timeout(LEFT_DEADLINE, check_all).await.unwrap_or(Err(CdpError::Unanswered)) {
        tracing::warn!(%cause, "could not read back the storage of earlier pages");
    }
}

/// What a checkpoint lacks of IndexedDB, each as a phrase.
pub fn databases_not_kept(context: &Context) -> Vec<String> {
    context.tracker.databases.lock().not_kept()
}

async fn changed_databases(context: &Context, is_urgent: bool) {
    let (origins, began) = (context.tracker.databases.lock().changed_origins(is_urgent), Instant::now());
    for origin in origins.iter().take_while(|_| began.elapsed() < LEFT_DEADLINE) {
        let Some(reading) = context.tracker.databases.lock().begin_reading(origin) else { continue };
        let shown = context.tracker.web_storage.lock().tab_showing(origin);
        let script = shown.and_then(|id| context.tabs.get(Some(id)).ok()).and_then(|tab| DatabaseScript::in_tab(&tab));
        let mut reply: Option<ReadDatabases> = None;
        if let Some(script) = &script {
            reply = timeout(DATABASE_DEADLINE, script.call(&reading)).await.ok().and_then(Result::ok);
        }
        if reply.is_none() && (is_urgent || script.is_none()) {
            let read_apart = async {
                let page = context.hidden_pages.open_offline(&context.browser, &context.tabs).await?;
                page.channel.call(Navigate { url: format!("{origin}{STORAGE_PATH}") }).await?;
                DatabaseScript::in_empty_page(&page.channel).call(&reading).await
            };
            reply = timeout(LEFT_DEADLINE, read_apart).await.ok().and_then(Result::ok);
        }
        context.tracker.databases.lock().end_reading(&reading, reply);
    }
}

async fn read_area(context: &Context, page: &Channel, origin: &str, area: Option<TabId>) -> Result<(), CdpError> {
    let reading = context.tracker.web_storage.lock().begin_reading(origin);
    let storage_id = StorageArea { storage_key: format!("{origin}/"), is_local_storage: area.is_none() };
    let items = page.call(GetStorageItems { storage_id }).await?.entries;
    context.tracker.web_storage.lock().end_reading(reading, area, origin, &items.into_iter().collect());
    Ok(())
}
