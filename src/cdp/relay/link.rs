//! One client's share of a browser's pipe.
//!
//! The client has a protocol session of its own with the browser, which it takes for the browser itself. All that it
//! attaches to hangs from that session, so the browser undoes it when the link ends.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    command::Sender,
    outbox::{Inbox, Outbound, Outbox},
    params::Params,
    proxy_traces::{Addressed, NameFailure, ProxyTraces},
    targets::{Attachments, is_web_content},
};
use crate::{
    budget::{Grant, TenantBudget},
    cdp::{
        CdpError, Channel, Refusal,
        commands::{AttachToBrowser, DetachFromTarget, RunIfWaitingForDebugger, TargetInfo},
        events::{Attached, Detached},
        message::{Incoming, Tap},
    },
};

const MAX_UNANSWERED: usize = 10_000;
/// Playwright attaches to each tab, frame and worker once, and Puppeteer to a tab twice.
const MAX_ATTACHMENTS: usize = 5_000;

/// Says whether a target is in one of the client's contexts, and is no page of the service's own.
type IsShown = Box<dyn Fn(&TargetInfo) -> bool + Send + Sync>;

pub struct Link {
    browser: Channel,
    root: String,
    is_shown: IsShown,
    proxy_traces: ProxyTraces,
    outbox: Outbox,
    attachments: Mutex<Attachments>,
    /// By the ids under which the browser got them.
    unanswered: Mutex<HashMap<u32, Unanswered>>,
}

struct Unanswered {
    sender: Sender,
    lists_targets: bool,
    navigates_to: Option<String>,
    /// Its text may still be waiting for the pipe.
    _room: Grant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OfTarget {
    target_info: TargetInfo,
}

impl Link {
    pub async fn open(
        browser: Channel,
        room: TenantBudget,
        is_shown: IsShown,
        name_failure: NameFailure,
    ) -> Result<(Arc<Self>, Inbox), CdpError> {
        let root = browser.call(AttachToBrowser {}).await?.session_id;
        let ((outbox, inbox), mut attachments) = (Outbox::new(room), Attachments::default());
        attachments.add(&root, None, None);
        let link = Arc::new(Self {
            browser,
            root,
            is_shown,
            proxy_traces: ProxyTraces::new(name_failure),
            outbox,
            attachments: attachments.into(),
            unanswered: Mutex::default(),
        });
        link.browser.add_tap(Arc::<Self>::downgrade(&link));
        Ok((link, inbox))
    }

    pub async fn close(&self) {
        let _ = self.browser.call(DetachFromTarget { session_id: self.root.clone() }).await;
    }

    /// Returns once the client has fallen too far behind.
    pub async fn overflowed(&self) {
        self.outbox.overflowed.cancelled().await;
    }

    /// The target that a command is for, or None for the browser. Fails for a session that is not the client's.
    pub fn target_of(&self, sender: &Sender) -> Result<Option<String>, Refusal> {
        let attachments = self.attachments.lock();
        attachments.0.get(self.session_of(sender)).map(|it| it.target_id.clone()).ok_or_else(no_session)
    }

    pub fn check_own(&self, session: &str) -> Result<(), Refusal> {
        self.attachments.lock().0.get(session).map(drop).ok_or_else(no_session)
    }

    /// The browser's reply goes to the client.
    pub fn pass(&self, sender: &Sender, method: &str, params: &Params, room: Grant) -> Result<(), Refusal> {
        self.target_of(sender)?;
        let (id, mut unanswered) = (self.browser.next_id(), self.unanswered.lock());
        if unanswered.len() >= MAX_UNANSWERED {
            return Err(Refusal::new(format!("At most {MAX_UNANSWERED} commands may wait for their replies")));
        }
        let lists_targets = method == "Target.getTargets";
        let navigates_to =
            (method == "Page.navigate").then(|| params.read::<Addressed>().ok()).flatten().map(|it| it.url);
        unanswered.insert(id, Unanswered { sender: sender.clone(), lists_targets, navigates_to, _room: room });
        drop(unanswered);
        self.browser.to_target(self.session_of(sender)).write(id, method, params).map_err(|cause| {
            self.unanswered.lock().remove(&id);
            Refusal::new(cause.to_string())
        })
    }

    /// `outcome` holds JSON.
    pub fn answer(&self, sender: &Sender, outcome: Result<&str, &Refusal>) {
        self.outbox.reply(sender, outcome);
    }

    pub fn report_downloads(&self, sender: &Sender, is_wanted: bool) {
        if let Some(attachment) = self.attachments.lock().0.get_mut(self.session_of(sender)) {
            attachment.hears_downloads |= is_wanted;
        }
    }

    /// Takes what came as [`Outbound::Downloaded`].
    pub fn end_download(&self, mut progress: Map<String, Value>, is_stored: bool) {
        progress.insert("state".into(), if is_stored { "completed" } else { "canceled" }.into());
        self.tell_of_download("Browser.downloadProgress", &Value::from(progress).to_string());
    }

    fn tell_of_download(&self, method: &str, params: &str) {
        for (session, _) in self.attachments.lock().0.iter().filter(|(_, it)| it.hears_downloads) {
            self.outbox.event(self.as_client_names(session), method, params);
        }
    }

    fn session_of<'a>(&'a self, sender: &'a Sender) -> &'a str {
        sender.session.as_deref().unwrap_or(&self.root)
    }

    fn as_client_names<'a>(&self, session: &'a str) -> Option<&'a str> {
        Some(session).filter(|it| *it != self.root)
    }

    fn shows(&self, target: &TargetInfo) -> bool {
        target.r#type == "browser" || is_web_content(target) && (self.is_shown)(target)
    }

    fn take_reply(&self, Unanswered { sender, lists_targets, navigates_to, .. }: Unanswered, message: &Incoming<'_>) {
        let mut body = self.browser.redactor().apply_to_message(message.body());
        if let Some(mended) = navigates_to.and_then(|url| self.proxy_traces.with_cause(&body, Some(&url))) {
            body = mended.into();
        }
        if lists_targets {
            let mut listing: Value = serde_json::from_str(&body).unwrap_or_default();
            let mut targets = listing["targetInfos"].as_array_mut().map(std::mem::take).unwrap_or_default();
            targets.retain(|it| TargetInfo::deserialize(it).is_ok_and(|target| self.shows(&target)));
            body = json!({ "targetInfos": targets }).to_string().into();
        }
        self.outbox.reply(&sender, message.error.as_ref().map_or(Ok(&body), Err));
    }

    /// Follows an event of one of the client's sessions, and returns whether the client is to get it.
    fn follow(&self, session: &str, method: &str, params: &str) -> Option<bool> {
        Some(match method {
            "Target.attachedToTarget" => {
                let Attached { session_id, target_info } = serde_json::from_str(params).ok()?;
                let is_kept = self.shows(&target_info) && self.attachments.lock().0.len() < MAX_ATTACHMENTS;
                if is_kept {
                    self.attachments.lock().add(&session_id, Some(session), Some(&target_info));
                } else {
                    self.browser.to_target(&session_id).send(RunIfWaitingForDebugger(None));
                    self.browser.to_target(session).send(DetachFromTarget { session_id });
                }
                is_kept
            }
            "Target.detachedFromTarget" => {
                let Detached { session_id } = serde_json::from_str(params).ok()?;
                let mut attachments = self.attachments.lock();
                let was_own = attachments.remove(&session_id);
                // The browser never answers for a target that has gone.
                self.unanswered.lock().retain(|_, it| attachments.0.contains_key(self.session_of(&it.sender)));
                was_own
            }
            "Target.targetCreated" | "Target.targetInfoChanged" => {
                self.shows(&serde_json::from_str::<OfTarget>(params).ok()?.target_info)
            }
            _ => true,
        })
    }
}

impl Tap for Link {
    fn take(&self, message: &Incoming<'_>) -> bool {
        if let Some(id) = message.id {
            let unanswered = self.unanswered.lock().remove(&id);
            return unanswered.map(|unanswered| self.take_reply(unanswered, message)).is_some();
        }
        let Some((session, method)) = message.session_id.filter(|it| self.check_own(it).is_ok()).zip(message.method)
        else {
            return false;
        };
        if self.follow(session, method, message.body()) == Some(true) {
            let params = self.browser.redactor().apply_to_message(message.body());
            self.outbox.event(self.as_client_names(session), method, &self.proxy_traces.mend_event(method, &params));
        }
        true
    }

    /// The client gets the service's own reports of downloads. Asking the browser for them would move the files.
    fn overhear(&self, event: &Incoming<'_>) {
        let Some(method @ ("Browser.downloadWillBegin" | "Browser.downloadProgress")) = event.method else { return };
        let params = self.browser.redactor().apply_to_message(event.body());
        let mut fields: Map<String, Value> = serde_json::from_str(&params).unwrap_or_default();
        fields.shift_remove("filePath");
        if fields.get("state").is_some_and(|state| state == "completed") {
            return self.outbox.push(Outbound::Downloaded(fields));
        }
        self.tell_of_download(method, &Value::from(fields).to_string());
    }
}

fn no_session() -> Refusal {
    Refusal::new("Session with given id not found.").with_code(-32001)
}
