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
    /// What failed although no call did, where the record does not show it.
    pub mishap: Option<Code>,
    pub record: StepRecord,
    pub shown: Option<String>,
    /// Set where the step's URL is not the tab's, as after a navigation that failed.
    pub url: Option<String>,
}

impl StepEntry {
    /// For what happens to the session unasked.
    pub fn of_system(tool: &'static str, detail: &str, script: Vec<ReplayLine>) -> Self {
        let record = StepRecord { details: StepDetails { detail: Some(detail.into()), ..Default::default() }, script };
        Self { tool, actor: StepActor::System, error: None, mishap: None, record, shown: None, url: None }
    }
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
    let running = session.state().running_context();
    let circumstances = running.map(|context| Circumstances::of(&context, None)).unwrap_or_default();
    let _ = write_step(session, StepEntry::of_system(tool, detail, script), circumstances).await;
}

/// Takes out the session's secrets, and the passwords that were typed in it.
pub fn redactor(session: &Session) -> Redactor {
    Redactor::of_all([&session.redactor(), &session.journal.passwords.redactor()])
}

pub fn recordable_url(redactor: &Redactor, url: &str) -> String {
    without_passwords(&redactor.apply(url))
}

/// Returns the step's id, or none if the session has moved to another node.
pub async fn write_step(session: &Session, entry: StepEntry, circumstances: Circumstances) -> Result<Option<i64>> {
    let redactor = redactor(session);
    let Circumstances { duration, url, place, screenshot_id, next_element_id } = circumstances;
    let redact = |text: &str| redactor.apply(text).into_owned();
    let redact_url = |url: String| recordable_url(&redactor, &url);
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
        failure: entry.record.details.failure(entry.tool, entry.error.or(entry.mishap).map(Code::name)),
        screenshot_id,
        place: place.clone().map(|(url, title)| (redact_url(url), redact(&title))),
        next_element_id,
        network_bytes: session.terms.policy.traffic.take(),
    };
    let step_id = session.store().record_step(step).await?;
    if place.is_some() {
        session.state().recorded_place = place;
    }
    Ok(step_id)
}
