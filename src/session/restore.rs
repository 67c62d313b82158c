//! Gives a session a new context, from its checkpoint.

use std::sync::Arc;

use futures_util::future::join_all;

use super::{
    checkpoint::{Checkpoint, SavedTab},
    core::Session,
    drafts::MAX_NOT_KEPT,
    ending, held_writes,
    people::Typist,
    placing::new_placement,
    queue::TurnGuard,
    record::{self, Circumstances, StepEntry},
    saving,
    state::Loss,
    waking,
};
use crate::{
    context::{Context, transfer},
    contract::{CloseReason, Code, Error, Event, RestoreCause, Result, TabId, Unsent, quote},
    net::Starter,
    page::{Driver, Mark, Progress, TabObserver, settling},
};

const BLANK: &str = "about:blank";
/// A reply that was on its way when a node died may have shown ids that no call had committed.
const ID_GAP: u64 = 100;

/// The session's context, restored if it has none.
pub async fn ensure_context(session: &Session, _turn: &TurnGuard) -> Result<Arc<Context>> {
    if let Some(context) = session.state().running_context() {
        return Ok(context);
    }
    let crashed = session.state().live_context();
    if let Some(crashed) = crashed {
        saving::save(session).await?;
        crashed.downloads.give_up("The browser crashed before the file was stored.");
        record::write_system_step(session, "crash", "The session's browser crashed.", Vec::new()).await;
    }
    let loss = session.state().lose_context()?;
    held_writes::report_lost(session).await;
    let checkpoint = session.latest.lock().await.checkpoint.clone();
    while !session.state().crashes.is_hopeless() {
        let placement = new_placement(session).await?;
        placement.context.issue_ids_from(loss.next_element_id + ID_GAP);
        let (context, progress) = (&placement.context, session.progress(None, None));
        let unloaded = restore(context, &checkpoint, &progress).await;
        let looks_as_before = match checkpoint.parked.as_ref().filter(|_| unloaded.is_ok()) {
            Some(parked) => waking::is_as_before(context, parked, &progress).await,
            None => false,
        };
        if context.has_crashed() {
            session.state().crashes.record();
            continue;
        }
        let unloaded = unloaded?;
        let (not_kept, touched, unsent) = {
            let mut drafts = session.drafts.lock();
            (drafts.not_kept(), drafts.lose(), drafts.handed_over())
        };
        // Input leaves traces that no snapshot shows, such as a hidden field.
        let is_as_before = looks_as_before && touched.is_empty() && unsent.is_empty();
        let mut detail = match &checkpoint.parked {
            Some(parked) => waking::describe(parked, is_as_before),
            None => describe(lost_url(session, &checkpoint, &loss), &not_kept),
        };
        detail.extend(unloaded.iter().map(|tab| format!(" {tab} did not load; navigate to try again.")));
        detail
            .extend((!unsent.is_empty()).then_some(" To enter the unsent values again, act with the action put_back."));
        let step = StepEntry::of_system("restore", &detail, record::lines_of_restore(&touched));
        let mishap = (!unloaded.is_empty()).then_some(Code::NavigationFailed);
        let _ = record::write_step(session, StepEntry { mishap, ..step }, Circumstances::default()).await;
        report(session, &checkpoint, detail, unsent);
        *session.people.typist.lock() = Typist::Halted("The page had to be loaded again");
        session.host.contexts.replace(context);
        return session.state().place(placement, is_as_before);
    }
    ending::close(session, CloseReason::BrowserCrashed).await?;
    Err(Error::session_closed(CloseReason::BrowserCrashed))
}

/// Like [`ensure_context`], for someone who waits for the session's turn only if there is something to restore.
pub async fn context_out_of_turn(session: &Session) -> Result<Arc<Context>> {
    let running = session.state().running_context();
    match running {
        Some(context) => Ok(context),
        None => ensure_context(session, &session.take_turn().await?).await,
    }
}

/// Where the active tab had been, if that is not where it is again.
fn lost_url<'a>(session: &Session, checkpoint: &Checkpoint, loss: &'a Loss) -> Option<&'a str> {
    // After a take-over it comes from the session's row, which has it redacted.
    let (redactor, url) = (record::redactor(session), loss.last_url.as_deref()?);
    let is_same = |saved| saved == url || record::recordable_url(&redactor, saved) == url;
    (url.starts_with("http") && !checkpoint.active_url().is_some_and(is_same)).then_some(url)
}

fn describe(lost_url: Option<&str>, not_kept: &[String]) -> String {
    let mut detail = "The session got a new browser, with its cookies and storage. Its pages were loaded again, so \
                      earlier element ids are stale."
        .to_owned();
    // Back on a form that it has sent, a model would otherwise send it again.
    if let Some(url) = lost_url {
        detail += &format!(" It had got as far as {}; what led there was not repeated.", quote(url));
    }
    if !not_kept.is_empty() {
        detail += &format!(" Not kept: {}.", not_kept[..not_kept.len().min(MAX_NOT_KEPT)].join("; "));
    }
    detail
}

fn report(session: &Session, checkpoint: &Checkpoint, detail: String, unsent: Vec<Unsent>) {
    // A browser that quits closes its tabs first.
    let is_back = |tab: &TabId| checkpoint.tabs.iter().any(|saved| saved.id == *tab);
    session.journal.events.lock().withdraw(|event| match event {
        Event::TabClosed { tab_id } => is_back(tab_id),
        _ => matches!(event, Event::Restored { .. }),
    });
    let cause = if let Some(parked) = &checkpoint.parked {
        let untold = parked.events.iter().filter(|event| !matches!(event, Event::Restored { .. }));
        untold.for_each(|event| session.journal.report(event.clone()));
        tracing::info!("session woken");
        metrics::counter!("tabyard_sessions_woken_total").increment(1);
        RestoreCause::Parked
    } else {
        let cause = if session.state().crashes.is_empty() { RestoreCause::Node } else { RestoreCause::Browser };
        let name: &str = cause.into();
        tracing::warn!(cause = name, "session restored");
        metrics::counter!("tabyard_recoveries_total", "cause" => name).increment(1);
        cause
    };
    session.journal.report(Event::Restored { cause, detail, unsent });
}

/// Returns the tabs whose pages did not load.
async fn restore(context: &Context, checkpoint: &Checkpoint, progress: &Progress) -> Result<Vec<TabId>> {
    let blank = context.tabs.get(None)?;
    transfer::load_storage(context, Driver { tab: &blank, progress }, &checkpoint.state, false).await?;
    checkpoint.logins.iter().for_each(|login| context.add_login(login.clone()));
    let mut tabs = Vec::new();
    for saved in &checkpoint.tabs {
        context.tabs.number_from(saved.id.0.saturating_sub(1));
        tabs.push(if saved.id == blank.id {
            blank.clone()
        } else {
            context.tabs.open(progress.navigation_deadline()).await?
        });
    }
    if tabs.iter().all(|tab| tab.id != blank.id) {
        context.tabs.close(&blank);
    }
    context.tabs.number_from(checkpoint.last_tab_id);
    if let Some(active) = tabs.iter().find(|tab| Some(tab.id) == checkpoint.active_tab) {
        context.tabs.activate(active);
    }
    let reloads = tabs.iter().zip(&checkpoint.tabs).map(|(tab, saved)| async move {
        let failure = reload(context, Driver { tab, progress }, saved).await.err()?;
        tracing::warn!(tab = %tab.id, error = failure.code.name(), "a restored tab did not load");
        Some(tab.id)
    });
    Ok(join_all(reloads).await.into_iter().flatten().collect())
}

async fn reload(context: &Context, driver: Driver<'_>, saved: &SavedTab) -> Result<()> {
    transfer::load_session_storage(context, driver, &saved.session_storage).await?;
    let url = saved.url.as_deref().unwrap_or(BLANK);
    if driver.tab.url() == url {
        return Ok(());
    }
    let (mark, deadline) = (Mark::now(), driver.progress.navigation_deadline());
    let starter = if saved.is_entitled { Starter::Caller } else { Starter::Unknown };
    context.tabs.go_to(driver, url, starter, deadline).await?;
    // A page that opens a dialog, or never comes to rest, has loaded all the same.
    let _ = settling::settle(driver, mark, deadline).await;
    context.check_arrival(&driver.tab.arrival(mark))
}
