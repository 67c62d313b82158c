//! Tells the caller what an action sent to servers, and which of that failed.

use std::sync::LazyLock;

use futures_util::future::join_all;
use http::StatusCode;
use regex::Regex;
use url::{Position, Url};

use super::{approvals::Awaited, core::Session, held_writes, record};
use crate::{
    context::Tabs,
    contract::{Code, Error, Event, Result, Write, clip},
    heavy,
    page::{
        GatedRequest, Mark,
        bodies::{self, Body},
    },
};

const MAX_EXPLAINED: usize = 5;
const MAX_REFUSAL_CHARS: usize = 200;
const MAX_READ_CHARS: usize = 20_000;

/// The writes of the action that began at the mark, and an error if one of them has failed.
pub async fn of_action(session: &Session, tabs: &Tabs, mark: Mark) -> (Vec<Write>, Option<Error>) {
    session.journal.logs.lock().end_action();
    explain_refusals(session, tabs).await;
    let (writes, failed) = session.journal.logs.lock().writes.tell_of_action(mark.epoch_ms);
    (writes, failed.as_ref().map(failure))
}

/// Makes an event of each write that has failed since its action's reply. Returns an error for the first.
pub async fn report_late_failures(session: &Session, tabs: &Tabs) -> Option<Error> {
    explain_refusals(session, tabs).await;
    let late = session.journal.logs.lock().writes.tell_late_failures();
    let first = late.first().map(failure);
    for Write { id, method, url, status, error, .. } in late {
        session.journal.events.lock().push(Event::WriteFailed { id, method, url, status, error });
    }
    first
}

/// The held writes that actions caused and whose outcome is open. A page's own polls are not among them.
pub(super) fn awaited(session: &Session) -> Vec<Awaited> {
    report_gated(session);
    let mut awaited = session.approvals.awaited.lock().clone();
    awaited.retain(|write| session.journal.logs.lock().writes.has_approval(write.id));
    awaited
}

/// Tells of what the write gate did: on the writes that actions caused, and as events for the rest.
fn report_gated(session: &Session) {
    held_writes::report_answered(session);
    let others = session.journal.logs.lock().match_gated();
    for GatedRequest { method, url, .. } in others {
        let url = record::recordable_url(&record::redactor(session), &url);
        let Ok(url) = Url::parse(&url) else { continue };
        let (host, path) = (url[Position::BeforeHost..Position::AfterPort].into(), clip(url.path(), MAX_REFUSAL_CHARS));
        let detail = format!("{} {path} was not sent: write_blocked", clip(&method, 20));
        session.journal.events.lock().push(Event::RequestBlocked { host, detail });
    }
}

/// Stores the entries of `allowed_writes` that the latest requests would need.
pub async fn store_needed(session: &Session) -> Result<()> {
    let entries = session.journal.logs.lock().needed_writes.take_new();
    if entries.is_empty() {
        return Ok(());
    }
    session.store().add_needed_writes(session.id(), &record::redactor(session).apply_to(entries).await?).await
}

fn failure(write @ Write { id, method, status, .. }: &Write) -> Error {
    Code::WriteFailed.because(match status {
        None if write.is_blocked() && write.approval_id.is_some() => {
            format!("A {method} ({id}) was not sent, since it was not approved.")
        }
        None if write.is_blocked() => format!("A {method} ({id}) was not sent: this session may not make that change."),
        Some(status) => format!("The site refused a {method} ({id}) with status {status}."),
        None => format!("A {method} ({id}) broke off, so the site may or may not have it."),
    })
}

async fn explain_refusals(session: &Session, tabs: &Tabs) {
    report_gated(session);
    let refusals = session.journal.logs.lock().writes.new_refusals();
    let explained = refusals.into_iter().enumerate().map(async |(index, (id, tab, browser_id))| {
        let body = match tabs.get(Some(tab)) {
            Ok(tab) if index < MAX_EXPLAINED => bodies::of_response(&tab, &browser_id).await,
            _ => None,
        };
        // A secret must go before the text is cut, or a part of it would stay.
        let words = if let Some(Body::Text(text)) = body {
            start_of(&heavy::work_on(text.len(), || record::redactor(session).apply(&text)))
        } else {
            String::new()
        };
        let mut logs = session.journal.logs.lock();
        let status = logs.exchange(id).and_then(|it| StatusCode::from_u16(it.shown.status?).ok()?.canonical_reason());
        logs.writes.explain(id, if words.is_empty() { status.unwrap_or("Refused").into() } else { words });
    });
    join_all(explained).await;
}

/// The first words of an answer, without any markup.
fn start_of(text: &str) -> String {
    static MARKUP: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?is)<style.*?(</style>|$)|<script.*?(</script>|$)|<[^>]*(>|$)").ok());
    let start = clip(text, MAX_READ_CHARS);
    let markup = MARKUP.as_ref().filter(|_| start.trim_start().starts_with('<'));
    let words = markup.map_or(start.as_str().into(), |markup| markup.replace_all(&start, " "));
    clip(&words.split_whitespace().collect::<Vec<_>>().join(" "), MAX_REFUSAL_CHARS)
}

#[cfg(test)]
mod tests {
    use super::start_of;

    #[test]
    fn a_refusal_is_told_by_its_words() {
        assert_eq!(start_of("{\n \"error\": \"a < b\"\n}"), r#"{ "error": "a < b" }"#);
        assert_eq!(start_of("<!doctype html><style>p {}</style><h1>Disk full</h1><p>Try later"), "Disk full Try later");
    }
}
