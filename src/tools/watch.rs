use base64::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::WatchingTool;
use crate::{
    contract::{Alert, Code, Dialog, Error, FileChooser, Picker, Result, TabId, TabSummary},
    node::ParkedSession,
    page::{ConsoleMessage, Format, NetworkRequest},
    session::{Requester, RunningCall, Watcher},
};

const LOG_LINES: usize = 200;

/// Look on without disturbing the session: it takes no turn, no events and no timeline step, and does not keep the
/// session alive or wake a parked one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Watch {
    /// Add the snapshot that a model would get. Not for a share.
    include_snapshot: Option<bool>,
    /// Add the latest 200 console messages and requests. Not for a share.
    include_logs: Option<bool>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Controller {
    Agent,
    You,
    AnotherPerson,
}

#[derive(Serialize, ToSchema)]
pub struct LiveView {
    tab_id: TabId,
    /// Null while the session is parked.
    document_id: Option<String>,
    url: String,
    title: String,
    /// The viewport's, in the coordinates that `input` takes.
    width: u32,
    height: u32,
    /// A JPEG of the viewport in base64. Null while a dialog is open, the page is busy or has crashed, or the
    /// session is parked.
    image: Option<String>,
    why_no_image: Option<String>,
    /// Another page is on its way.
    loading: bool,
    /// The tab's form is held for approval, and so there is no image.
    awaits_approval: bool,
    /// How many writes the session's rule has refused since it was opened or last woke.
    blocked_writes: u64,
    dialog: Option<Dialog>,
    /// The tab's latest three.
    alerts: Vec<Alert>,
    picker: Option<Picker>,
    file_chooser: Option<FileChooser>,
    /// The origin that asks for HTTP authentication. Answer it with the input `login`.
    login_origin: Option<String>,
    /// What the agent has asked of a person.
    needs_human: Option<String>,
    /// The calls that have not been answered yet.
    running: Vec<RunningCall>,
    /// Who has control.
    control: Controller,
    /// False for a share that only lets its holder watch.
    may_control: bool,
    tabs: Vec<TabSummary>,
    /// The active tab, if a person's input with `settle_ms` 0 has opened it.
    popup_tab_id: Option<TabId>,
    snapshot: Option<String>,
    messages: Option<Vec<ConsoleMessage>>,
    requests: Option<Vec<NetworkRequest>>,
}

impl WatchingTool for Watch {
    const NAME: &str = "watch";
    const EXAMPLE: &str = r#"{"include_snapshot": true, "include_logs": true}"#;
    type Output = LiveView;

    async fn run(&self, watcher: &Watcher) -> Result<LiveView> {
        let (tab, guest_may_control) = (&watcher.tab, watcher.requester.guest_may_control);
        let is_included = |part: Option<bool>| part == Some(true) && guest_may_control.is_none();
        let (attendance, is_holder) = watcher.attend().await?;
        // Read first, so that input which is meant for this picture never reaches a later page.
        let document_id = Some(tab.document_id());
        let picture = tab.picture(Format::Jpeg, watcher.deadline()).await;
        let mut snapshot = None;
        // A page too busy to be drawn would only use up a second deadline.
        if is_included(self.include_snapshot) && (picture.is_ok() || tab.dialog().is_some()) {
            snapshot = tab.snapshot(watcher.deadline()).await.ok();
            watcher.commit_ids().await?;
        }
        let (title, tabs) = (tab.title().await, watcher.tabs().await);
        let (width, height) = tab.size(picture.is_ok(), watcher.deadline()).await;
        let (messages, requests) = is_included(self.include_logs).then(|| watcher.logs(LOG_LINES)).unzip();
        Ok(LiveView {
            tab_id: tab.id(),
            document_id,
            url: tab.url(),
            title,
            width,
            height,
            why_no_image: picture.as_ref().err().map(explain),
            image: picture.ok().map(|picture| BASE64_STANDARD.encode(picture)),
            loading: tab.is_loading(),
            awaits_approval: tab.awaits_approval(),
            blocked_writes: watcher.blocked_writes(),
            dialog: tab.dialog(),
            alerts: tab.alerts(),
            picker: tab.picker(),
            file_chooser: tab.file_chooser(),
            login_origin: tab.login_origin(),
            needs_human: attendance.needs_human,
            running: watcher.running_calls(),
            control: match attendance.holder {
                Some(_) if is_holder => Controller::You,
                Some(_) => Controller::AnotherPerson,
                None => Controller::Agent,
            },
            may_control: guest_may_control.unwrap_or(true),
            tabs,
            popup_tab_id: watcher.persons_popup(),
            snapshot,
            messages,
            requests,
        })
    }

    fn run_parked(
        ParkedSession { summary, needs_human, .. }: ParkedSession,
        tab: Option<TabId>,
        requester: &Requester,
    ) -> Result<LiveView> {
        let shown = summary.tabs.iter().find(|it| tab.map_or(it.active, |id| it.tab_id == id)).cloned();
        let TabSummary { tab_id, url, title, .. } = shown.ok_or_else(|| Error::no_tab(tab))?;
        let ((width, height), tabs) = (summary.viewport, summary.tabs);
        let why_no_image = Some("The session is parked. Take control to wake it.".into());
        let (document_id, image, loading, dialog, alerts, picker, file_chooser) = Default::default();
        let (snapshot, messages, requests) = Default::default();
        Ok(LiveView {
            tab_id,
            document_id,
            url,
            title,
            width,
            height,
            image,
            why_no_image,
            loading,
            awaits_approval: false,
            blocked_writes: 0,
            dialog,
            alerts,
            picker,
            file_chooser,
            login_origin: None,
            needs_human,
            running: Vec::new(),
            control: Controller::Agent,
            may_control: requester.guest_may_control.unwrap_or(true),
            tabs,
            popup_tab_id: None,
            snapshot,
            messages,
            requests,
        })
    }
}

fn explain(error: &Error) -> String {
    if error.code == Code::Timeout { "The page is busy.".into() } else { error.detail.clone() }
}
