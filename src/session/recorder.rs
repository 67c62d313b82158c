//! Writes a session's steps, without its secrets and passwords.

use std::time::Duration;

use parking_lot::MutexGuard;
use tokio::time::Instant;
use uuid::Uuid;

use super::{
    core::Session,
    record::{Variables, without_passwords},
    state::Actor,
};
use crate::{
    context::Context,
    contract::{Code, Error, Result, ScriptLine, StepActor, StepDetails, StepRecord, TabId, clip},
    page::STORAGE_PATH,
    redact::Redactor,
    store::NewStep,
};

const MAX_SHOWN_CHARS: usize = 200_000;

/// A step, as far as its tool can tell it.
pub struct Entry {
    pub tool: &'static str,
    pub actor: StepActor,
    pub error: Option<Code>,
    pub record: StepRecord,
    pub shown: Option<String>,
    /// Where that is not the tab's.
    pub url: Option<String>,
}

/// What a call that reached the pages adds to that.
#[derive(Default)]
pub(super) struct Circumstances {
    pub duration: Duration,
    pub url: Option<String>,
    /// The active tab's URL and title.
    pub place: Option<(String, String)>,
    pub screenshot_id: Option<Uuid>,
    pub next_element_id: u64,
}

impl Circumstances {
    /// `tab` is the one that the step is about, if not the active one.
    pub fn of(context: &Context, tab: Option<TabId>) -> Self {
        let place = context.tabs.get(None).ok().map(|tab| (tab.url(), tab.known_title()));
        let is_web_page = |url: &String| url.starts_with("http") && !url.ends_with(STORAGE_PATH);
        Self {
            url: context.tabs.get(tab).ok().map(|tab| tab.url()).filter(is_web_page),
            place: place.filter(|(url, _)| is_web_page(url)),
            next_element_id: context.next_element_id(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy)]
pub struct Recorder<'a>(pub &'a Session);

impl<'a> Recorder<'a> {
    /// Whether typed text, snapshots and pictures are kept.
    pub fn is_full(self) -> bool {
        self.0.terms.options.is_fully_recorded
    }

    /// Whether a text that was sent since then went into a password.
    pub fn is_password(self, sent: &str, since: Instant) -> bool {
        self.0.journal.passwords.took(sent, since)
    }

    pub fn variables(self) -> MutexGuard<'a, Variables> {
        self.0.variables.lock()
    }

    /// Watchers see the call as running while the result lives.
    pub fn list_as_running(self, tool: &'static str, actor: Actor) -> impl Drop + use<'a> {
        self.0.running.add(tool, actor.into())
    }

    /// For a call that never began.
    pub async fn record_refusal(self, entry: Entry) {
        if entry.error != Some(Code::DatabaseUnavailable) && self.0.check_present().is_ok() {
            self.0.restart_idle_time();
            let _ = self.write(entry, Circumstances::default()).await;
        }
    }

    /// For what happens to the session unasked. A script is told of it with `line`.
    pub(super) async fn record_own(self, tool: &'static str, detail: &str, line: Option<ScriptLine>) {
        let script = Vec::from_iter(line);
        let record = StepRecord { details: StepDetails { detail: Some(detail.into()), ..Default::default() }, script };
        let entry = Entry { tool, actor: StepActor::System, error: None, record, shown: None, url: None };
        let running = self.0.state().running_context();
        let circumstances = running.map(|context| Circumstances::of(&context, None)).unwrap_or_default();
        let _ = self.write(entry, circumstances).await;
    }

    pub(super) async fn redactor(self) -> Redactor {
        Redactor::of_all([&self.0.redactor(), &self.0.journal.passwords.redactor().await])
    }

    /// Returns the step's id, or none if the session has moved to another node.
    pub(super) async fn write(self, entry: Entry, circumstances: Circumstances) -> Result<Option<i64>> {
        let (session, redactor) = (self.0, self.redactor().await);
        let Circumstances { duration, url, place, screenshot_id, next_element_id } = circumstances;
        let redact = |text: &str| redactor.apply(text).into_owned();
        let redact_url = |url: String| without_passwords(&redact(&url));
        let step = NewStep {
            session_id: session.id(),
            node_id: session.host.node_id,
            tool: entry.tool,
            actor: entry.actor,
            record: redactor.apply_to_json(serde_json::to_vec(&entry.record).map_err(Error::internal)?).await?,
            shown: redactor.apply_to(entry.shown.map(|text| clip(&text, MAX_SHOWN_CHARS))).await?,
            duration,
            url: entry.url.or(url).map(redact_url),
            error: entry.error,
            screenshot_id,
            place: place.map(|(url, title)| (redact_url(url), redact(&title))),
            next_element_id,
        };
        session.store().record_step(step).await
    }
}
