//! Writes a session's steps, without its secrets and passwords.

use std::time::Duration;

use uuid::Uuid;

use super::passwords::without_passwords;
use crate::{
    context::Context,
    contract::{Code, Error, ReplayLine, Result, StepActor, StepDetails, StepRecord, TabId, clip},
    page::STORAGE_PATH,
    redact::Redactor,
    session::{core::Session, state::Actor},
    store::NewStep,
};

const MAX_SHOWN_CHARS: usize = 200_000;

/// The part of a step that comes from the call and its outcome.
pub struct StepEntry {
    pub tool: &'static str,
    pub actor: StepActor,
    pub error: Option<Code>,
    pub record: StepRecord,
    pub shown: Option<String>,
    /// Set where the step's URL is not the tab's, as after a navigation that failed.
    pub url: Option<String>,
}

/// The part of a step that comes from the browser. A call that was refused before it began has none of it.
#[derive(Default)]
pub struct Circumstances {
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

/// Whether typed text, snapshots and pictures are kept.
pub fn is_full(session: &Session) -> bool {
    session.terms.options.is_fully_recorded
}

/// Watchers see the call as running while the result lives.
pub fn list_as_running<'a>(session: &'a Session, tool: &'static str, actor: Actor) -> impl Drop + use<'a> {
    session.running.add(tool, actor.into())
}

/// For what happens to the session unasked. A script is told of it with `script`.
pub async fn write_system_step(session: &Session, tool: &'static str, detail: &str, script: Vec<ReplayLine>) {
    let record = StepRecord { details: StepDetails { detail: Some(detail.into()), ..Default::default() }, script };
    let entry = StepEntry { tool, actor: StepActor::System, error: None, record, shown: None, url: None };
    let running = session.state().running_context();
    let circumstances = running.map(|context| Circumstances::of(&context, None)).unwrap_or_default();
    let _ = write_step(session, entry, circumstances).await;
}

/// Takes out the session's secrets, and the passwords that were typed in it.
pub async fn redactor(session: &Session) -> Redactor {
    Redactor::of_all([&session.redactor(), &session.journal.passwords.redactor().await])
}

/// Returns the step's id, or none if the session has moved to another node.
pub async fn write_step(session: &Session, entry: StepEntry, circumstances: Circumstances) -> Result<Option<i64>> {
    let redactor = redactor(session).await;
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
