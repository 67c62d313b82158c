//! Keeps one write in the browser until it is answered, runs out of time or is given up.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::showing::{self, MAX_URL_CHARS, ShownWrite};
use crate::{
    browser::HeldRequest,
    context::Context,
    contract::{ApprovalOutcome, Result, clip},
    heavy,
    net::Outgoing,
    page::GatedRequest,
    redact::Redactor,
    session::{approvals::Awaited, call::secrets, core::Session, held_writes, record},
    store::{ApprovalState, NewApproval},
};

const DEFAULT_TIMEOUT_S: u64 = 600;
/// For each write that the session holds, so that many of them cost Postgres little more than one.
const LOOK_GAP: Duration = Duration::from_millis(150);
const LONGEST_LOOK_GAP: Duration = Duration::from_secs(1);

pub(super) fn begin(session: Arc<Session>, context: Weak<Context>, request: HeldRequest, body: Vec<u8>) {
    let Ok(place) = session.approvals.room.clone().try_acquire_owned() else { return refuse(&session, request, None) };
    tokio::spawn(async move {
        let _place = place;
        match ask(&session, &request, body).await {
            Ok(Some(write)) => hold(&session, &context, request, write).await,
            // Nobody could approve it.
            Ok(None) | Err(_) => refuse(&session, request, None),
        }
    });
}

pub(super) fn refuse(session: &Session, request: HeldRequest, approval_id: Option<Uuid>) {
    metrics::counter!("tabyard_writes_blocked_total").increment(1);
    session
        .journal
        .logs
        .lock()
        .note_gated(GatedRequest { is_blocked: true, ..describe(session, &request, approval_id) });
}

/// The pipe leaves the internal token in the report of a held request.
fn describe(session: &Session, HeldRequest { paused, .. }: &HeldRequest, approval_id: Option<Uuid>) -> GatedRequest {
    let redact = |text| clip(&session.host.token_redactor.apply(text), MAX_URL_CHARS);
    let (method, url) = (redact(&paused.request.method), redact(&paused.request.url));
    GatedRequest { browser_id: paused.network_id.clone(), method, url, approval_id, is_blocked: false }
}

fn timeout_of(session: &Session) -> Duration {
    Duration::from_secs(session.terms.options.approval_timeout_s.unwrap_or(DEFAULT_TIMEOUT_S))
}

/// Shows the write to approvers. None if it cannot be shown, or the session has had too many.
async fn ask(session: &Session, request: &HeldRequest, body: Vec<u8>) -> Result<Option<Awaited>> {
    secrets::conceal_latest(session).await?;
    let secrets = Redactor::of_all([&session.redactor(), &session.host.token_redactor]);
    let (id, sent) = (Uuid::new_v4(), &request.paused.request);
    let outgoing = Outgoing { method: &sent.method, url: &sent.url, headers: &sent.headers, body: Some(&body) };
    let shown =
        heavy::work_on(body.len(), || showing::show(&outgoing, &secrets, &session.journal.passwords.redactor()));
    let Some(ShownWrite { method, url, body }) = shown else { return Ok(None) };
    let method = clip(&method, 20);
    let (session_id, node_id, timeout) = (session.id(), session.host.node_id, timeout_of(session));
    let new = NewApproval { id, session_id, node_id, method: &method, url: &url, body: &body, timeout };
    let is_added = session.store().add_approval(new).await?;
    Ok(is_added.then(|| Awaited { id, method, url, request: describe(session, request, Some(id)), sent: None }))
}

async fn hold(session: &Session, context: &Weak<Context>, request: HeldRequest, write: Awaited) {
    session.journal.logs.lock().note_gated(write.request.clone());
    held_writes::add(session, write.clone());
    // The browser lets nobody read a page whose next one is on its way, so calls must not wait for that.
    let frame = request.paused.frame_id.as_ref().filter(|_| request.is_for_document());
    let tab = context.upgrade().and_then(|it| it.tabs.list().open.into_iter().find(|it| Some(&it.target_id) == frame));
    tab.iter().for_each(|tab| tab.hold_for_approval(write.id));

    // Whichever node has the session next tells the agent of what is cut short here.
    let Some((outcome, note)) = session.ended.run_until_cancelled(answer(session, &request, write.id)).await else {
        return;
    };
    if outcome == ApprovalOutcome::Approved {
        request.resume();
    } else {
        refuse(session, request, Some(write.id));
    }
    held_writes::end(session, write.id, outcome, note.clone());
    tab.iter().for_each(|tab| tab.release_from_approval(write.id));
    let _ = session.store().lapse_approval(write.id).await;
    let note = note.map(|note| format!(" Note: {note}")).unwrap_or_default();
    let detail = format!("{} {}: {outcome}.{note}", write.method, clip(&write.url, 500));
    // A step counts as a use of the session, which a page's own polls must not be.
    if matches!(outcome, ApprovalOutcome::Approved | ApprovalOutcome::Refused) {
        session.restart_idle_time();
        record::write_system_step(session, "approval", &detail, Vec::new()).await;
    }
}

/// With the approver's note. While Postgres cannot be asked, the write stays held.
async fn answer(session: &Session, request: &HeldRequest, id: Uuid) -> (ApprovalOutcome, Option<String>) {
    let (store, deadline) = (session.store(), Instant::now() + timeout_of(session));
    loop {
        sleep((LOOK_GAP * held_writes::count_held(session).max(1)).min(LONGEST_LOOK_GAP)).await;
        let status = store.approval_status(id).await.ok().flatten();
        let (state, note) = status.map_or((ApprovalState::Held, None), |it| (it.state, it.note));
        if state == ApprovalState::Refused {
            return (ApprovalOutcome::Refused, note);
        }

        if state == ApprovalState::Lapsed || request.is_withdrawn().await {
            return (ApprovalOutcome::Lost, None);
        }
        let is_taken = match state {
            ApprovalState::Approved => store.take_approval(id, session.host.node_id).await.unwrap_or(false),
            // An earlier query took it, and its reply was lost.
            state => state == ApprovalState::Sent,
        };
        if is_taken && (session.host.fence)().is_ok() {
            return (ApprovalOutcome::Approved, note);
        }
        if Instant::now() > deadline {
            return (ApprovalOutcome::Expired, None);
        }
    }
}
