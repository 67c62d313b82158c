use base64::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::WatchingTool;
use crate::{
    contract::{Code, Dialog, Error, Result, TabId, TabSummary},
    node::ParkedSession,
    page::{ConsoleMessage, Format, NetworkRequest},
    session::Watcher,
};

const LOG_LINES: usize = 200;

/// Look on without disturbing the session: it takes no turn, no events and no timeline step, and does not keep the
/// session alive or wake a parked one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Watch {
    /// Add the snapshot that a model would get.
    include_snapshot: Option<bool>,
    /// Add the latest 200 console messages and requests.
    include_logs: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct LiveView {
    tab_id: TabId,
    url: String,
    title: String,
    /// The viewport's, in the coordinates that `input` takes.
    width: u32,
    height: u32,
    /// A JPEG of the viewport in base64. Null while a dialog is open, the page is busy or has crashed, or the
    /// session is parked.
    image: Option<String>,
    why_no_image: Option<String>,
    dialog: Option<Dialog>,
    tabs: Vec<TabSummary>,
    snapshot: Option<String>,
    messages: Option<Vec<ConsoleMessage>>,
    requests: Option<Vec<NetworkRequest>>,
}

impl WatchingTool for Watch {
    const NAME: &str = "watch";
    const EXAMPLE: &str = r#"{"include_snapshot": true, "include_logs": true}"#;
    type Output = LiveView;

    async fn run(&self, watcher: &Watcher) -> Result<LiveView> {
        let tab = &watcher.tab;
        let picture = tab.picture(Format::Jpeg, watcher.deadline()).await;
        let mut snapshot = None;
        // A page too busy to be drawn would only use up a second deadline.
        if self.include_snapshot == Some(true) && (picture.is_ok() || tab.dialog().is_some()) {
            snapshot = tab.snapshot(watcher.deadline()).await.ok();
            watcher.commit_ids().await?;
        }
        let (title, tabs) = (tab.title().await, watcher.tabs().await);
        let (width, height) = watcher.viewport();
        let (messages, requests) = self.include_logs.unwrap_or(false).then(|| watcher.logs(LOG_LINES)).unzip();
        Ok(LiveView {
            tab_id: tab.id(),
            url: tab.url(),
            title,
            width,
            height,
            why_no_image: picture.as_ref().err().map(explain),
            image: picture.ok().map(|picture| BASE64_STANDARD.encode(picture)),
            dialog: tab.dialog(),
            tabs,
            snapshot,
            messages,
            requests,
        })
    }

    fn run_parked(ParkedSession { summary, .. }: ParkedSession, tab: Option<TabId>) -> Result<LiveView> {
        let shown = summary.tabs.iter().find(|it| tab.map_or(it.active, |id| it.tab_id == id)).cloned();
        let TabSummary { tab_id, url, title, .. } = shown.ok_or_else(|| Error::no_tab(tab))?;
        let ((width, height), tabs) = (summary.viewport, summary.tabs);
        let why_no_image = Some("The session is parked. Its next call wakes it.".into());
        let (image, dialog, snapshot, messages, requests) = Default::default();
        Ok(LiveView {
            tab_id,
            url,
            title,
            width,
            height,
            image,
            why_no_image,
            dialog,
            tabs,
            snapshot,
            messages,
            requests,
        })
    }
}

fn explain(error: &Error) -> String {
    if error.code == Code::Timeout { "The page is busy.".into() } else { error.detail.clone() }
}
