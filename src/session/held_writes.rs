//! The session's held writes as its agent learns of them: as `pending` while they wait, and then as an event each.

use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use super::{
    approvals::{Awaited, MAX_HELD},
    core::Session,
};
use crate::{
    contract::{ApprovalOutcome, Event, clip},
    net::WriteMode,
};

const MAX_NAMED: usize = 5;
const MAX_URL_CHARS: usize = 120;
/// After this, the agent is told of an approved write without the site's answer.
const ANSWER_PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn add(session: &Session, write: Awaited) {
    report_answered(session);
    session.approvals.awaited.lock().push(write);
}

pub(super) fn end(session: &Session, id: Uuid, outcome: ApprovalOutcome, note: Option<String>) {
    let mut awaited = session.approvals.awaited.lock();
    let Some(at) = awaited.iter().position(|write| write.id == id) else { return };
    if outcome == ApprovalOutcome::Approved {
        awaited[at].sent = Some((Instant::now(), note));
    } else {
        let Awaited { method, url, .. } = awaited.remove(at);
        report(session, (id, method, url), outcome, note, None);
    }
}

pub(super) fn count_held(session: &Session) -> u32 {
    (MAX_HELD - session.approvals.room.available_permits()) as u32
}

/// Makes an event of each approved write that the site has answered, or of which no more will be heard.
pub fn report_answered(session: &Session) {
    session.approvals.awaited.lock().retain(|write| {
        let Some((at, note)) = &write.sent else { return true };
        let shown = session.journal.logs.lock().shown_of(&write.request);
        let is_running = shown.as_ref().is_some_and(|it| it.status.is_none() && it.error.is_none());
        if is_running && at.elapsed() < ANSWER_PATIENCE {
            return true;
        }
        let named = (write.id, write.method.clone(), write.url.clone());
        report(session, named, ApprovalOutcome::Approved, note.clone(), shown.and_then(|it| it.status));
        false
    });
}

/// For `pending`.
pub fn names(session: &Session) -> Vec<String> {
    report_answered(session);
    let name = |Awaited { id, method, url, sent, .. }: &Awaited| {
        let url = clip(url.split('?').next().unwrap_or_default(), MAX_URL_CHARS);
        match sent {
            Some(_) => format!("the answer to {method} {url}"),
            None => format!("a person's approval of {method} {url} ({id})"),
        }
    };
    let awaited = session.approvals.awaited.lock();
    let more = awaited.len().checked_sub(MAX_NAMED).filter(|more| *more > 0).map(|more| format!("{more} more writes"));
    awaited.iter().take(MAX_NAMED).map(name).chain(more).collect()
}

/// For a session that is being parked or restored: what was held in its last browser can no longer be sent.
pub async fn report_lost(session: &Session) {
    if session.terms.options.writes == WriteMode::Ask {
        for write in session.store().lapse_approvals_of(session.id()).await.unwrap_or_default() {
            session.approvals.awaited.lock().retain(|known| known.id != write.0);
            report(session, write, ApprovalOutcome::Lost, None, None);
        }
    }
}

fn report(
    session: &Session,
    (approval_id, method, url): (Uuid, String, String),
    outcome: ApprovalOutcome,
    note: Option<String>,
    status: Option<u16>,
) {
    let url = clip(&url, MAX_URL_CHARS);
    session.journal.events.lock().push(Event::Approval { approval_id, method, url, outcome, status, note });
}
