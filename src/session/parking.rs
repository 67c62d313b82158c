//! Makes a session a row in Postgres, with no context and no place on this node, until its next call.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures_util::future::join_all;
use tokio::time::sleep;

use super::{
    call::{Access, ActingCall, CallOptions, Requester, Turn, files, unsent},
    checkpoint::{Checkpoint, Parked, SavedPage},
    core::Session,
    drafts::MAX_NOT_KEPT,
    held_writes, leaving, record,
    record::without_passwords,
    saving,
    state::Actor,
};
use crate::{
    context::{Context, read_back},
    contract::{Error, Result, quote},
    page::{leaving::come_back, likeness, pending, storage},
    store::{NewParking, ParkedSession, ParkedSummary},
};

/// After a parking that failed, as for the quota.
const RETRY_GAP: Duration = Duration::from_secs(30);
/// While a call, a save or a download is under way, a dialog is open, an approval or a person is awaited, or a DevTools client is connected.
const BUSY_GAP: Duration = Duration::from_secs(1);
/// A request that takes longer is taken for one that never ends.
const SAVE_PATIENCE: Duration = Duration::from_secs(300);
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
    let running = session.state().running_context();
    let is_at_work = if let Some(context) = running { is_at_work(session, &context).await } else { false };
    if is_at_work || session.is_attended() || session.queue.take_if_free().is_none() {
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
    held_writes::report_lost(session).await;
    let events = leaving::untold_events(session).into_iter().take(MAX_KEPT_EVENTS).collect();
    let stored = store(session, call, Parked { events, ..parked }, is_requested).await;
    stored.inspect_err(|_| open.iter().for_each(|tab| come_back(tab)))
}

async fn store(
    session: &Arc<Session>,
    call: &ActingCall,
    mut parked: Parked,
    is_requested: bool,
) -> Result<ParkedSession> {
    let context = &call.context;
    let mut tabs = context.tabs.summaries().await;
    tabs.iter_mut().for_each(|tab| tab.url = without_passwords(&tab.url));
    read_back::all_origins(context).await;
    add_last_losses(session, context, &mut parked.not_kept);
    saving::save(session).await?;

    // Held to the end, so that no checkpoint is written after this one.
    let latest = session.latest.lock().await;
    let viewport = session.terms.options.emulation.viewport();
    let summary = ParkedSummary { viewport, tabs, not_kept: parked.not_kept.clone() };
    let parking = NewParking {
        session_id: session.id(),
        node_id: session.host.node_id,
        checkpoint: &Checkpoint { parked: Some(parked), ..latest.checkpoint.clone() }.to_bytes()?,
        summary: record::redactor(session).apply_to(summary).await?,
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

/// What the pages show, and the losses that are known before they are left.
async fn gather(session: &Arc<Session>, call: &ActingCall) -> Parked {
    unsent::review(call).await;
    unsent::note_other_changes(call).await;
    let (tabs, mut not_kept) = (call.tabs().list().open, session.drafts.lock().not_kept());
    for tab in &tabs {
        not_kept.extend((!tab.page().is_repeatable).then(|| format!("the page that a sent form led to ({})", tab.id)));
        not_kept.extend(tab.dialog().map(|dialog| format!("an open {} dialog ({})", dialog.kind, tab.id)));
    }
    let deadline = call.progress().element_deadline();
    let origins = join_all(tabs.iter().map(|tab| storage::origin_with_files(tab, deadline))).await;
    let origins: BTreeSet<_> = origins.into_iter().flatten().collect();
    not_kept.extend(origins.iter().map(|origin| format!("the files that {origin} keeps in the browser")));
    let looks = tabs.iter().map(async |tab| {
        let look = likeness::digest(tab, call.progress().element_deadline()).await;
        (tab.id.0, SavedPage { look, documents: Vec::new() })
    });
    let pages = join_all(looks).await.into_iter().collect();
    let is_unseen = session.state().untold_restore(Actor::Agent).is_some();
    Parked { pages, not_kept, events: Vec::new(), is_unseen }
}

/// Adds what is known only once the pages have been left and their storage has been read.
fn add_last_losses(session: &Session, context: &Context, not_kept: &mut Vec<String>) {
    let writes = session.journal.logs.lock().writes.under_way();
    not_kept.extend(writes.iter().map(|it| format!("the answer to a {} to {}", it.method, without_passwords(&it.url))));
    not_kept.extend(context.downloads.names().iter().map(|name| format!("the download of {}", quote(name))));
    not_kept.extend(read_back::databases_not_kept(context));
    if not_kept.len() > MAX_NOT_KEPT {
        let more = not_kept.drain(MAX_NOT_KEPT..).count();
        not_kept.push(format!("{more} more"));
    }
}

/// Whether parking now would cut something short.
async fn is_at_work(session: &Session, context: &Context) -> bool {
    let tabs = context.tabs.list().open;
    if !held_writes::names(session).is_empty()
        || context.downloads.is_under_way()
        || tabs.iter().any(|tab| tab.dialog().is_some())
    {
        return true;
    }
    let limit = Duration::from_secs(session.terms.options.park_after_s.unwrap_or_default()) + SAVE_PATIENCE;
    if session.state().idle_since.elapsed() > limit {
        return false;
    }
    let is_writing = !session.journal.logs.lock().writes.under_way().is_empty();
    is_writing || join_all(tabs.iter().map(|tab| pending::names(tab))).await.iter().any(|owed| !owed.is_empty())
}
