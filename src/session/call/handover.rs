//! Passes a session between its agent and a person.

use super::core::Call;
use crate::{
    contract::{Error, Event, Result},
    page::{ScrollingReader, Tab, TabObserver},
    session::{queue::TurnGuard, state::Actor},
    store::HelpRequest,
};

/// Once this has returned, the agent sends no more input.
pub async fn take_control(call: &Call) -> Result<()> {
    let Call { session, requester, .. } = call;
    session.store().take_control(session.id(), requester.person_id()).await?;
    session.people.bar_running_calls();
    session.people.let_agent_finish().await;
    Ok(())
}

pub async fn hand_back(call: &Call, note: Option<&str>) -> Result<()> {
    let session = &call.session;
    let note = note.map(|note| session.redactor().apply(note).into_owned());
    if session.store().hand_back(session.id(), note.as_deref()).await? {
        session.journal.report(Event::HandedBack { note });
    }
    session.people.hand_backs.send_replace(());
    Ok(())
}

/// Proof that no person had control, which a call needs before it scrolls a page to read it.
pub struct ScrollPermit<'a>(&'a Call);

impl<'a> ScrollPermit<'a> {
    pub fn reader(&self, tab: &'a Tab) -> ScrollingReader<'a> {
        ScrollingReader::new(self.0.drive(tab))
    }
}

/// Fails for an agent while a person has control.
pub async fn permit_scrolling(call: &Call) -> Result<ScrollPermit<'_>> {
    let Call { session, actor, .. } = call;
    let is_barred = *actor == Actor::Agent && session.store().ownership(session.id()).await?.human_in_control;
    if is_barred { Err(Error::human_in_control()) } else { Ok(ScrollPermit(call)) }
}

/// Waits for the people's keys and clicks that came earlier.
pub async fn input_turn(call: &Call) -> Result<TurnGuard> {
    call.session.people.input_queue.wait().await
}

pub async fn help_request(call: &Call) -> Result<HelpRequest> {
    call.session.store().help_request(call.session.id()).await
}

/// Call it when the agent is about to be told that its request is done.
pub async fn forget_given_help(call: &Call) -> Result<()> {
    call.session.store().forget_given_help(call.session.id()).await
}

/// The dashboard's page for the session.
pub fn dashboard_url(call: &Call) -> String {
    format!("{}/ui#/sessions/{}", call.requester.public_origin, call.session.id())
}
