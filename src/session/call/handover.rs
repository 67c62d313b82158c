//! Passes a session between its agent and a person.

use super::{core::Call, request::Requester};
use crate::{
    contract::{Code, Error, Event, Result},
    net::Login,
    page::{
        PasswordEdit, ScrollingReader, Tab, TabObserver,
        caret::{Caret, focus_changed},
    },
    session::{people::Typist, state::Actor},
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
    let Requester { person, .. } = &call.requester;
    // Whoever has neither named themselves nor taken control is the agent, taking its request back.
    let holder = session.store().attend(session.id(), call.requester.person_id()).await?.holder;
    call.draft.lock().is_agents_own = person.is_none() && holder.as_deref() != Some(call.requester.person_id());
    *session.people.typist.lock() = Typist::Anyone;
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

/// Fails for someone who has named themselves while another person has control.
pub fn check_control(call: &Call) -> Result<()> {
    let is_other = |(holder, person): (&String, &String)| holder != person;
    if call.draft.lock().holder.as_ref().zip(call.requester.person.as_ref()).is_some_and(is_other) {
        return Err(Code::HumanInControl.because("Another person has control, so this was not sent."));
    }
    Ok(())
}

/// Lets other people's actions go on beside this call, which sends no keys or clicks.
pub fn leave_input_turn(call: &Call) {
    call.draft.lock().input_turn = None;
}

/// Where the caller's keys are to go. Unless it is given back by [`keep_caret`], no more are taken before a click.
pub fn take_caret(call: &Call, tab: &Tab) -> Result<Caret> {
    let mut typist = call.session.people.typist.lock();
    let caret = match &*typist {
        Typist::Anyone => Caret::in_page_of(tab),
        Typist::Person(person, caret) if person == call.requester.person_id() => caret.clone(),
        Typist::Person(..) => return Err(focus_changed("Another person has clicked or typed since")),
        Typist::Halted(cause) => return Err(focus_changed(cause)),
    };
    *typist = Typist::Halted("Earlier input did not arrive");
    Ok(caret)
}

/// For a click, which says anew where keys are to go.
pub fn drop_caret(call: &Call) {
    *call.session.people.typist.lock() = Typist::Halted("Your last click did not arrive");
}

pub fn keep_caret(call: &Call, caret: Caret) {
    *call.session.people.typist.lock() = Typist::Person(call.requester.person_id().to_owned(), caret);
}

/// Keeps a person's answer to the tab's request for HTTP authentication.
pub fn give_login(call: &Call, tab: &Tab, username: String, password: String) -> Result<()> {
    let origin = tab.login_origin().ok_or_else(|| Error::invalid("This tab's page asks for no login."))?;
    if !password.is_empty() {
        call.session.journal.passwords.add(PasswordEdit {
            text: password.clone(),
            origin: origin.clone(),
            continues: false,
        });
    }
    call.context.add_login(Login { origin, username, password });
    Ok(())
}

pub async fn help_request(call: &Call) -> Result<HelpRequest> {
    call.session.store().help_request(call.session.id()).await
}

/// Call it when the agent is about to be told that its request is done.
pub async fn forget_given_help(call: &Call) -> Result<()> {
    call.progress.check_wanted()?;
    call.session.store().forget_given_help(call.session.id()).await
}

/// The dashboard's page for the session.
pub fn dashboard_url(call: &Call) -> String {
    format!("{}/ui#/sessions/{}", call.requester.public_origin, call.session.id())
}
