//! Runs an action or a navigation, and follows it to where it ends: settled, in a popup, or in a download.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;
use url::Url;

use super::acting::ActingCall;
use crate::{
    contract::{Code, Effect, Error, Result},
    net::{Login, Starter},
    page::{
        Arrival, Deadline, Driver, HistoryMove, Mark, Progress, Review, Tab, entries, fields, navigation, settling,
        upload,
    },
    session::{leaving, live_input, state::Actor, writes},
};

/// A page can ask for a window and not get it, as from a sandboxed frame.
const POPUP_PATIENCE: Duration = Duration::from_millis(500);
const APPROVAL_LOOK_GAP: Duration = Duration::from_millis(200);

/// Where an action left the caller.
pub struct Landing<T> {
    /// None if a dialog or the tab's closing cut the action short.
    pub value: Option<T>,
    /// None if that tab has closed, so that the active one is to be shown.
    pub tab: Option<Arc<Tab>>,
    pub settled: bool,
    pub arrival: Arrival,
}

impl<T> Landing<T> {
    /// No action: the tab as it is.
    pub fn at(tab: Arc<Tab>) -> Self {
        Self { value: None, tab: Some(tab), settled: true, arrival: Arrival::default() }
    }

    pub(super) fn http_status(&self) -> Option<u16> {
        self.arrival.status_of_load()
    }

    fn add_to_notes(&self, from: &Tab, progress: &Progress) {
        let mut notes = progress.notes();
        notes.tabs = Some((from.id, self.tab.as_ref().map(|tab| tab.id)));
        notes.http_status = self.http_status();
        notes.is_unfinished = !self.settled && progress.effect() == Effect::Started;
    }
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Url(&'a Url),
    History(HistoryMove),
}

pub async fn perform<T>(
    call: &ActingCall,
    tab: &Arc<Tab>,
    action: impl Future<Output = Result<T>>,
) -> Result<Landing<T>> {
    perform_command(call, tab, &call.progress, action).await
}

/// Like [`perform`], for an action with a deadline and an effect of its own.
pub async fn perform_command<T>(
    call: &ActingCall,
    tab: &Arc<Tab>,
    progress: &Progress,
    action: impl Future<Output = Result<T>>,
) -> Result<Landing<T>> {
    throttle(call).await?;
    // What has changed since the last call is not this action's doing.
    entries::review(tab, Review::All).await;
    let mark = begin_awaited(call, call.drive(tab));
    call.logs().begin_action(mark);
    let (page, events) = (tab.page(), call.session.journal.events.lock().end());
    // Boxed, because each layer that passes a large future on would hold a copy of it on the stack.
    let landing = Box::pin(send_and_follow(call, tab, progress, mark, Box::pin(action))).await;

    let review = if progress.effect() == Effect::None { Review::All } else { progress.notes().review };
    let loss = entries::review(tab, review).await;
    let (writes, failure) = writes::of_action(&call.session, call.tabs(), mark).await;
    let late_failure = writes::report_late_failures(&call.session, call.tabs()).await;
    let own_writes = call.logs().writes.own_since(mark.epoch_ms);
    let is_submit_blocked = call.session.journal.events.lock().has_blocked_submit_since(events);
    if progress.notes().has_sent_keys && tab.document_id() == page.document {
        let edited = fields::edited_since(tab, mark, progress.element_deadline()).await;
        progress.notes().edited = edited.unwrap_or_default();
    }
    let mut notes = progress.notes();
    (notes.pages, notes.own_writes, notes.is_submit_blocked) =
        (Some((page, tab.page())), own_writes, is_submit_blocked);
    notes.began = Some(mark.epoch_ms);
    (notes.writes, notes.doubt) = (writes, failure.or(late_failure).or(loss));
    landing
}

/// From here on, what the page does is this action's to follow, and no longer that of a person's live input.
fn begin_awaited(call: &ActingCall, driver: Driver<'_>) -> Mark {
    call.session.state().live_input = None;
    settling::begin_action(driver)
}

async fn send_and_follow<T>(
    call: &ActingCall,
    tab: &Arc<Tab>,
    progress: &Progress,
    mark: Mark,
    action: impl Future<Output = Result<T>>,
) -> Result<Landing<T>> {
    let value = send(call, tab, progress, action).await?;
    let follow = async {
        let deadline = progress.navigation_deadline();
        let settling = settling::settle_action(Driver { tab, progress }, deadline);
        let mut landing = land_after(call, tab, mark, deadline, progress, settling.await).await?;
        if let Some(popup) = call.tabs().popup_since(mark, tab, Deadline::after(POPUP_PATIENCE)).await {
            landing =
                land(call, &popup, mark, deadline, progress).await.inspect_err(|_| call.tabs().activate(&popup))?;
            // A window that was opened only for a link to another program has nothing to show.
            if tab.opened_external_link_since(mark) || popup.opened_external_link_since(mark) {
                call.tabs().close_if_empty_popup(&popup);
                landing.tab = call.tabs().get(Some(popup.id)).ok();
            }
            // One that has gone again, as after a download, never was the active tab.
            if landing.tab.is_some() {
                call.tabs().activate(&popup);
            }
        }
        // What a closing popup told its opener is part of the action.
        let remaining = call.tabs().get(Some(tab.id)).or_else(|_| call.tabs().get(None));
        if let (None, Ok(remaining)) = (&landing.tab, remaining) {
            landing = land(call, &remaining, mark, deadline, progress).await?;
        }
        Ok(Landing { value, tab: landing.tab, settled: landing.settled, arrival: landing.arrival })
    };
    call.timed("settle", follow).await.inspect(|landing| landing.add_to_notes(tab, progress))
}

/// For a person who watches the page: nothing is waited for but a popup, and no slow load is stopped. `live_input`
/// follows the rest.
pub async fn perform_live<T>(
    call: &ActingCall,
    tab: &Arc<Tab>,
    action: impl Future<Output = Result<T>>,
) -> Result<Landing<T>> {
    throttle(call).await?;
    let mark = settling::begin_action(call.drive(tab));
    live_input::note(&call.session, tab.id, mark);
    call.progress.notes().pages = Some((tab.page(), tab.page()));
    let value = send(call, tab, &call.progress, action).await?;
    let popup = call.tabs().popup_since(mark, tab, Deadline::after(POPUP_PATIENCE)).await;
    popup.iter().for_each(|popup| call.tabs().activate(popup));
    Ok(Landing { value, tab: popup.or(Some(tab.clone())), settled: false, arrival: Arrival::default() })
}

async fn send<T>(
    call: &ActingCall,
    tab: &Tab,
    progress: &Progress,
    action: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    let is_person = call.actor == Actor::Person;
    tab.note_actor(is_person);
    let _under_way = (!is_person).then(|| call.session.people.begin_agent_action(progress.touch_flag()));
    unless_interrupted(call.timed("action", action).await, progress)
}

async fn land(
    call: &ActingCall,
    tab: &Arc<Tab>,
    mark: Mark,
    deadline: Deadline,
    progress: &Progress,
) -> Result<Landing<()>> {
    let settled = settling::settle(Driver { tab, progress }, mark, deadline).await;
    land_after(call, tab, mark, deadline, progress, settled).await
}

async fn land_after(
    call: &ActingCall,
    tab: &Arc<Tab>,
    mark: Mark,
    deadline: Deadline,
    progress: &Progress,
    settled: Result<bool>,
) -> Result<Landing<()>> {
    let settled = match settled {
        Err(Error { code: Code::DialogOpen | Code::TabNotFound, .. }) => true,
        Err(Error { code: Code::ApprovalPending, .. }) => false,
        settled => settled?,
    };
    let arrival = tab.arrival(mark);
    // The caller asked for the page, not for the local service, so a missing scope is just a blocked address.
    call.context.check_arrival(&arrival).map_err(|error| match error.code {
        Code::Forbidden => Code::EgressBlocked.because(error.detail),
        _ => error,
    })?;
    if call.actor == Actor::Agent {
        upload::report_unanswered_chooser(Driver { tab, progress });
    }
    let expected_by = tab.requested_download_since(mark).then(|| Deadline::after(progress.settle));
    let downloaded = call.context.downloads.wait(mark, expected_by, deadline).await;
    let tab = call.tabs().get(Some(tab.id)).ok();
    Ok(Landing { value: Some(()), tab, settled: settled && downloaded, arrival })
}

/// Lets the page save its work first. It is not asked whether it wants to stay.
pub async fn close_tab(call: &ActingCall, tab: &Arc<Tab>) {
    leaving::leave(&call.session, call.tabs(), std::slice::from_ref(tab)).await;
    call.tabs().close(tab);
}

/// Spaces the agent's actions by the session's `throttle_ms`.
async fn throttle(call: &ActingCall) -> Result<()> {
    let session = &call.session;
    let (gap, last) = (Duration::from_millis(session.terms.options.throttle_ms), session.state().last_action);
    if let Some(due) = last.map(|last| last + gap).filter(|due| *due > Instant::now() && call.actor == Actor::Agent) {
        call.timed("throttle", wait_until(call, due)).await?;
    }
    session.state().last_action = Some(Instant::now());
    Ok(())
}

/// Lets time pass because the caller asked for that. Until the caller has the outcome of its held writes, that is taken
/// for a wait for it.
pub async fn wait(call: &ActingCall, span: Duration) -> Result<()> {
    let (due, are_held) = (Instant::now() + span, || !writes::awaited(&call.session).is_empty());
    let told = call.session.state().view(call.actor).events();
    if !are_held() && !call.session.journal.events.lock().has_approval_since(told) {
        return call.timed("wait", wait_until(call, due)).await;
    }
    let mut is_last = false;
    // The page gets one more gap, in which to show the answer.
    while !is_last {
        is_last = !are_held() || Instant::now() >= due;
        wait_until(call, due.min(Instant::now() + APPROVAL_LOOK_GAP)).await?;
    }
    Ok(())
}

/// For the end of a wait, after which a batch would go on as if the change had been made.
pub fn check_none_held(call: &ActingCall) -> Result<()> {
    let Some(held) = writes::awaited(&call.session).into_iter().find(|write| write.sent.is_none()) else {
        return Ok(());
    };
    let detail =
        format!("A {} has not been sent yet: nobody has answered. Wait again; do not repeat the action.", held.method);
    Err(Code::ApprovalPending.because(detail))
}

async fn wait_until(call: &ActingCall, due: Instant) -> Result<()> {
    let (session, requester) = (&call.session, &call.requester);
    let waited = session.ended.run_until_cancelled(tokio::time::sleep_until(due));
    requester.cancellation.run_until_cancelled(waited).await.ok_or_else(Error::cancelled)?;
    session.check_present()
}

/// Takes a tab to a URL that the caller gave, or through its history.
pub async fn navigate(call: &ActingCall, tab: &Arc<Tab>, to: Destination<'_>) -> Result<Landing<()>> {
    navigate_command(call, tab, &call.progress, to).await
}

/// Like [`navigate`], with a deadline and an effect of its own.
pub async fn navigate_command(
    call: &ActingCall,
    tab: &Arc<Tab>,
    progress: &Progress,
    to: Destination<'_>,
) -> Result<Landing<()>> {
    throttle(call).await?;
    let driver = Driver { tab, progress };
    tab.note_actor(call.actor == Actor::Person);
    let (mark, deadline) = (begin_awaited(call, driver), progress.navigation_deadline());
    let page = tab.page();
    let going = async {
        match to {
            Destination::Url(url) => {
                let (url, login) = Login::split_from(url);
                if let Some(login) = login {
                    call.context.add_login(login);
                }
                call.tabs().go_to(driver, url.as_str(), Starter::Caller, deadline).await
            }
            Destination::History(to) => navigation::move_in_history(driver, to, deadline).await,
        }
    };
    let gone = unless_interrupted(call.timed("navigate", going).await, progress);
    let arrival = tab.arrival(mark);
    if arrival.status.is_none() && call.logs().has_blocked(&arrival.url) {
        return Err(Code::WriteBlocked.because("That request makes a change, which this session may not do."));
    }
    gone?;
    let landing = call.timed("settle", land(call, tab, mark, deadline, progress)).await?;
    landing.add_to_notes(tab, progress);
    progress.notes().pages = Some((page, tab.page()));
    if landing.arrival.stayed && landing.arrival.status.is_none() {
        let detail = "The browser dropped the navigation, as it does for a redirect to mailto: or to an app.";
        return Err(Code::NavigationFailed.because(detail));
    }
    Ok(landing)
}

/// Takes a dialog, a held form or a self-closing tab as the action's result, if the action had begun.
fn unless_interrupted<T>(outcome: Result<T>, progress: &Progress) -> Result<Option<T>> {
    match outcome {
        Err(Error { code: Code::DialogOpen | Code::ApprovalPending | Code::TabNotFound, .. })
            if progress.effect() == Effect::Started =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}
