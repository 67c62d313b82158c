//! Follows a person's live input after its reply, as `actions` follows any other before: to a popup, to another page, or
//! to a page that fails to load.

use std::time::Duration;

use tokio::time::sleep;

use super::{
    core::Session,
    record::{self, Circumstances, StepEntry},
    state::LiveInput,
};
use crate::{
    context::Context,
    contract::TabId,
    page::{Mark, Tab},
};

/// What a page does later than this after the input is its own doing.
const FOLLOWED_FOR: Duration = Duration::from_secs(60);
/// A look reads only what this process knows already.
const LOOK_GAP: Duration = Duration::from_millis(50);

pub(super) fn note(session: &Session, tab: TabId, mark: Mark) {
    let input = &mut session.state().live_input;
    let since = input.filter(|earlier| earlier.tab == tab).map_or(mark, |earlier| earlier.since);
    *input = Some(LiveInput { tab, since, latest: mark.at, has_agent_called: false });
    session.live_input_sent.notify_one();
}

/// Returns when the session has ended.
pub async fn keep_following(session: &Session) {
    let keep = async {
        loop {
            session.live_input_sent.notified().await;
            follow(session).await;
        }
    };
    session.ended.run_until_cancelled(keep).await;
}

async fn follow(session: &Session) {
    let mut seen = None;
    loop {
        sleep(LOOK_GAP).await;
        let (input, context) = {
            let mut state = session.state();
            state.live_input.take_if(|input| input.latest.elapsed() > FOLLOWED_FOR);
            let Some(found) = state.live_input.zip(state.running_context()) else { return };
            found
        };
        if let Ok(tab) = context.tabs.get(Some(input.tab)) {
            record_failed_load(session, &context, &tab, input).await;
        }
        follow_popup(session, &context, input).await;
        // A page has its title only some time after it has its address.
        let page = context.tabs.get(None).ok().map(|tab| (tab.page(), tab.is_loading()));
        if page != seen {
            session.changed.notify_one();
            seen = page;
        }
    }
}

async fn record_failed_load(session: &Session, context: &Context, tab: &Tab, input: LiveInput) {
    let (looked, arrival) = (Mark::now(), tab.arrival(input.since));
    let (error, status) = (context.check_arrival(&arrival).err(), arrival.status_of_load().filter(|it| *it >= 400));
    if (error.is_none() && status.is_none()) || !advance(session, input, tab.id, looked) {
        return;
    }
    let detail = error.as_ref().map_or("A person's input led to an error page.", |error| &error.detail);
    let mut step = StepEntry::of_system("load", detail, Vec::new());
    (step.mishap, step.record.details.http_status, step.url) = (error.map(|it| it.code), status, Some(arrival.url));
    let _ = record::write_step(session, step, Circumstances::default()).await;
}

async fn follow_popup(session: &Session, context: &Context, input: LiveInput) {
    let is_its_popup = |tab: &Tab| tab.opener == Some(input.tab) && tab.opened.at >= input.since.at;
    let Some(popup) = context.tabs.list().open.into_iter().rfind(|tab| is_its_popup(tab)) else { return };
    let has_control = async || session.store().ownership(session.id()).await.is_ok_and(|it| it.human_in_control);
    let is_persons_turn = !input.has_agent_called || has_control().await;
    if advance(session, input, popup.id, popup.opened) && is_persons_turn {
        context.tabs.activate(&popup);
        session.state().persons_popup = Some(popup.id);
    }
}

/// Goes on from there. Returns false if `input` is no longer the one that is followed.
fn advance(session: &Session, input: LiveInput, tab: TabId, since: Mark) -> bool {
    let mut state = session.state();
    let current = state.live_input.as_mut().filter(|it| (it.tab, it.since.at) == (input.tab, input.since.at));
    current.map(|it| (it.tab, it.since) = (tab, since)).is_some()
}
