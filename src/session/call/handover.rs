//! Passes a session between its agent and a person.

use super::core::Call;
use crate::{
    contract::{Error, Event, Result},
    page::TabObserver,
    session::{queue::TurnGuard, state::Actor},
    store::HelpRequest,
};

#[derive(Clone, Copy)]
pub struct Handover<'a>(pub &'a Call);

impl Handover<'_> {
    /// Once this has returned, the agent sends no more input.
    pub async fn take_control(self) -> Result<()> {
        let Call { session, requester, .. } = self.0;
        session.store().take_control(session.id(), requester.person_id()).await?;
        session.people.bar_running_calls();
        session.people.let_agent_finish().await;
        Ok(())
    }

    pub async fn hand_back(self, note: Option<&str>) -> Result<()> {
        let session = &self.0.session;
        let note = note.map(|note| session.redactor().apply(note).into_owned());
        if session.store().hand_back(session.id(), note.as_deref()).await? {
            session.journal.report(Event::HandedBack { note });
        }
        session.people.hand_backs.send_replace(());
        Ok(())
    }

    /// For a call that counts as a read, and yet would disturb a person.
    pub async fn check_free(self) -> Result<()> {
        let Call { session, actor, .. } = self.0;
        let is_barred = *actor == Actor::Agent && session.store().ownership(session.id()).await?.human_in_control;
        if is_barred { Err(Error::human_in_control()) } else { Ok(()) }
    }

    /// Waits for the people's keys and clicks that came earlier.
    pub async fn input_turn(self) -> Result<TurnGuard> {
        self.0.session.people.input_queue.wait().await
    }

    pub async fn help_request(self) -> Result<HelpRequest> {
        self.0.session.store().help_request(self.0.session.id()).await
    }

    /// Call it when the agent is about to be told that its request is done.
    pub async fn forget_given_help(self) -> Result<()> {
        self.0.session.store().forget_given_help(self.0.session.id()).await
    }

    /// The dashboard's page for the session.
    pub fn dashboard_url(self) -> String {
        format!("{}/ui#/sessions/{}", self.0.requester.public_origin, self.0.session.id())
    }
}
