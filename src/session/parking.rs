//! Makes a session a row in Postgres, with no context and no place on this node, until its next call.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::time::sleep;

use super::{
    call::{Access, ActingCall, CallOptions, Requester, Turn, files},
    checkpoint::{Checkpoint, Parked},
    core::Session,
    leaving, record,
    record::without_passwords,
    saving,
    state::Actor,
};
use crate::{
    context::read_back,
    contract::{Error, Result, quote},
    page::{Resumer, leaving::come_back},
    store::{NewParking, ParkedSession, ParkedSummary},
};

/// After a parking that failed, as for the quota.
const RETRY_GAP: Duration = Duration::from_secs(30);
/// While a call or a download is under way, a person is awaited, or a DevTools client is connected.
const BUSY_GAP: Duration = Duration::from_secs(1);
const MAX_NOT_KEPT: usize = 20;
const MAX_KEPT_EVENTS: usize = 60;

/// Waits for the calls that came earlier.
pub async fn park(session: &Arc<Session>, requester: Requester) -> Result<ParkedSession> {
    let turn = Turn::begin(session, Access::Read, Actor::Agent, CallOptions::default(), requester).await?;
    park_in(session, &turn.call, true).await
}

/// Returns when the session has ended, or at once if it is never to be parked unasked.
pub async fn park_once_idle(session: &Arc<Session>) {
    let Some(limit) = session.terms.options.park_after_s.map(Duration::from_secs) else { return };
    let time_left = || limit.saturating_sub(session.state().idle_since.elapsed());
    let attempts = async {
        loop {
            let gap = match time_left() {
                Duration::ZERO => park_unless(session, || !time_left().is_zero()).await,
                left => left,
            };
            sleep(gap).await;
        }
    };
    session.ended.run_until_cancelled(attempts).await;
}

/// Returns the time until the next attempt.
async fn park_unless(session: &Arc<Session>, was_used: impl Fn() -> bool) -> Duration {
    let is_downloading = session.state().running_context().is_some_and(|context| context.downloads.is_under_way());
    if is_downloading || session.is_attended() || session.queue.take_if_free().is_none() {
        return BUSY_GAP;
    }
    let parked = async {
        let requester = Requester::for_upkeep();
        let turn = Turn::begin(session, Access::Read, Actor::Agent, CallOptions::default(), requester).await?;
        if was_used() { Ok(()) } else { park_in(session, &turn.call, false).await.map(drop) }
    };
    let Err(error) = parked.await else { return Duration::ZERO };
    tracing::warn!(tenant = session.tenant(), session = %session.id(), error = error.code.name(), "not parked");
    RETRY_GAP
}

async fn park_in(session: &Arc<Session>, call: &ActingCall, is_requested: bool) -> Result<ParkedSession> {
    let context = &call.context;
    files::store_requested(call).await;
    files::store_downloads(call).await;
    let (parked, open) = (gather(session, call).await, context.tabs.list().open);
    leaving::leave(session, &context.tabs, &open).await;
    let events = leaving::untold_events(session).into_iter().take(MAX_KEPT_EVENTS).collect();
    let stored = store(session, call, Parked { events, ..parked }, is_requested).await;
    stored.inspect_err(|_| open.iter().for_each(|tab| come_back(tab)))
}

async fn store(session: &Arc<Session>, call: &ActingCall, parked: Parked, is_requested: bool) -> Result<ParkedSession> {
    let context = &call.context;
    let mut tabs = context.tabs.summaries().await;
    tabs.iter_mut().for_each(|tab| tab.url = without_passwords(&tab.url));
    read_back::all_origins(context).await;
    saving::save(session).await?;

    // Held to the end, so that no checkpoint is written after this one.
    let latest = session.latest.lock().await;
    let viewport = session.terms.options.emulation.viewport();
    let summary = ParkedSummary { viewport, tabs, not_kept: parked.not_kept.clone() };
    let parking = NewParking {
        session_id: session.id(),
        node_id: session.host.node_id,
        checkpoint: &Checkpoint { parked: Some(parked), ..latest.checkpoint.clone() }.to_bytes()?,
        summary: record::redactor(session).await.apply_to(summary).await?,
        next_element_id: context.next_element_id(),
        is_requested,
    };
    let stored = call.timed("db", session.store().park(parking)).await?;
    session.end(None);
    let stored = stored.ok_or_else(|| call.root_cause(Error::internal("a session that left is still here")))?;
    tracing::info!(tenant = session.tenant(), session = %session.id(), "session parked");
    metrics::counter!("tabyard_sessions_parked_total").increment(1);
    Ok(stored)
}

/// What a checkpoint does not hold.
async fn gather(session: &Arc<Session>, call: &ActingCall) -> Parked {
    let tabs = call.tabs().list().open;
    let saved = join_all(tabs.iter().map(|tab| Resumer(call.drive(tab)).save())).await;
    let (mut pages, mut not_kept) = (BTreeMap::new(), Vec::new());
    for (tab, (page, losses)) in tabs.iter().zip(saved) {
        not_kept.extend(losses.iter().map(|loss| format!("{loss} ({})", tab.id)));
        pages.insert(tab.id.0, page);
    }
    not_kept.extend(call.context.downloads.names().iter().map(|name| format!("the download of {}", quote(name))));
    if not_kept.len() > MAX_NOT_KEPT {
        let more = not_kept.drain(MAX_NOT_KEPT..).count();
        not_kept.push(format!("{more} more"));
    }
    let is_unseen = session.state().untold_restore(Actor::Agent).is_some();
    Parked { pages, not_kept, events: Vec::new(), is_unseen }
}
