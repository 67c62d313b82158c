//! A call from the moment that it has the session to itself until its step is committed.

use std::sync::Arc;

use tokio::time::Instant;

use super::{
    acting::ActingCall,
    core::Call,
    files,
    request::{Access, CallOptions, Requester},
    secrets,
    step_picture::StepPicture,
    unsent, view,
};
use crate::{
    browser::{CallUnderWay, Urgency},
    context::{StorageState, transfer},
    contract::{CloseReason, Code, Effect, Error, Event, FreshPage, Result},
    page::{Driver, Occasion, Review, SnapshotRequest, entries},
    session::{
        caller_view::Shown,
        core::Session,
        ending,
        placing::new_placement,
        queue::TurnGuard,
        record::{self, Circumstances, Outcome, Recording},
        resting,
        restore::{context_out_of_turn, ensure_context},
        saving,
        state::Actor,
        users::InUse,
        writes,
    },
};

pub struct Turn {
    pub call: ActingCall,
    started: Instant,
    /// None for a person, who does not wait for the agent's calls.
    _guard: Option<TurnGuard>,
    _under_way: CallUnderWay,
    _use: InUse,
}

impl Turn {
    /// Waits for the session's turn, and restores or wakes its pages if need be.
    pub async fn begin(
        session: &Arc<Session>,
        access: Access,
        actor: Actor,
        options: CallOptions,
        requester: Requester,
    ) -> Result<Self> {
        let is_persons_action = actor == Actor::Person && access == Access::Act;
        let among_people =
            async { if is_persons_action { session.people.input_queue.wait().await.map(Some) } else { Ok(None) } };
        let input_turn = requester.wait_in_queue(among_people).await?;
        let needs_turn = actor == Actor::Agent || session.state().live_context().is_none_or(|it| it.has_crashed());
        let turn = async { if needs_turn { session.take_turn().await.map(Some) } else { Ok(None) } };
        let guard = requester.wait_in_queue(turn).await?;
        requester.unsent.check_half_free()?;
        let urgency = if actor == Actor::Person { Urgency::Person } else { Urgency::Call };
        let under_way = requester.wait_in_queue(session.host.load.begin_call(session.tenant(), urgency)).await?;
        session.check_present()?;
        let (in_use, began) = (session.users.add(), Instant::now());
        let holder = if access == Access::Read { None } else { check_may_act(session, actor, &requester).await? };
        session.state().live_input.iter_mut().for_each(|input| input.has_agent_called |= actor == Actor::Agent);
        if access != Access::Read {
            session.journal.passwords.expect_from(actor.into());
        }
        secrets::conceal_latest(session).await?;
        let readying = async {
            let context = match &guard {
                Some(guard) => ensure_context(session, guard).await?,
                None => context_out_of_turn(session).await?,
            };
            resting::wake(session, &context, &in_use).await;
            Ok::<_, Error>(context)
        };
        let context = requester.timing.phase("wake", readying).await?;
        if requester.hang_up.is_cancelled() {
            return Err(Error::cancelled());
        }
        let call = Call::new(session.clone(), context, actor, options, requester, began);
        {
            let mut draft = call.draft.lock();
            (draft.input_turn, draft.holder) = (input_turn, holder);
        }
        Ok(Self {
            call: ActingCall(call),
            started: Instant::now(),
            _guard: guard.filter(|_| actor == Actor::Agent),
            _under_way: under_way,
            _use: in_use,
        })
    }

    /// Begins a new session's first call, in a blank tab with `state` loaded. `admit` runs once no other call can come
    /// first. With `strict`, a cookie that the browser will not take is an error. It must end in [`Self::end_first`].
    pub async fn begin_first(
        session: &Arc<Session>,
        under_way: CallUnderWay,
        admit: impl Future<Output = Result<()>>,
        (state, strict): (&StorageState, bool),
        options: CallOptions,
        requester: Requester,
    ) -> Result<Self> {
        let guard = session.take_turn().await?;
        let in_use = session.users.add();
        let logins = session.latest.lock().await.checkpoint.logins.clone();
        admit.await?;
        let placement = requester.timing.phase("context", new_placement(session)).await?;
        let context = session.state().place(placement, true)?;
        let started = Instant::now();
        let blank = Driver { tab: &*context.tabs.get(None)?, progress: &session.progress(None, None) };
        transfer::load_storage(&context, blank, state, strict).await?;
        logins.into_iter().for_each(|login| context.add_login(login));
        Ok(Self {
            call: ActingCall(Call::new(session.clone(), context, Actor::Agent, options, requester, started)),
            started,
            _guard: Some(guard),
            _under_way: under_way,
            _use: in_use,
        })
    }

    pub async fn end_first(self, succeeded: bool) {
        let Call { session, context, .. } = &*self.call;
        if !succeeded {
            ending::discard_unopened(session).await;
        }
        session.host.contexts.replace(context);
        if succeeded {
            self.picture_step();
        }
    }

    /// Ends a first call that is also the last, and closes the session. Returns what its caller still has to be told.
    pub async fn end_only(self, succeeded: bool) -> Vec<Event> {
        let (session, actor) = (self.call.session.clone(), self.call.actor.into());
        self.end_first(succeeded).await;
        if succeeded && ending::close_as(&session, actor, CloseReason::Closed).await.is_err() {
            ending::discard_unopened(&session).await;
        }
        ending::last_events(&session).await
    }

    /// For a call that relies on the page being the one that its caller last saw.
    pub async fn ready_to_act(&self) -> Result<()> {
        self.call.check_seen()?;
        view::note_last_look(&self.call).await;
        Ok(())
    }

    /// What happened since the agent's last reply. A person is told none of it.
    pub async fn events(&self) -> Vec<Event> {
        let Call { session, context, actor, draft, .. } = &*self.call;
        if *actor == Actor::Person {
            return Vec::new();
        }
        if let Ok(tab) = self.call.tab()
            && self.call.progress.effect() == Effect::None
        {
            entries::review(&tab, Review::All).await;
        }
        writes::report_late_failures(session, &context.tabs).await;
        files::store_requested(&self.call).await;
        files::store_downloads(&self.call).await;
        let (told, restore) = {
            let mut state = session.state();
            (state.view(*actor).events(), state.untold_restore(*actor))
        };
        let (mut events, end) = session.journal.events.lock().since(told);
        for event in &mut events {
            // A popup has no URL yet when it opens.
            if let Event::TabOpened { tab_id, url } = event {
                *url = context.tabs.get(Some(*tab_id)).map(|tab| tab.url()).unwrap_or_default();
            }
        }
        let shown = &mut draft.lock().shown;
        (shown.events, shown.restore) = (Some(end), restore);
        events
    }

    /// Completes the error of a call that failed with what only the call knows.
    pub async fn explain(&self, error: Error) -> Error {
        let (call, is_guest) = (&self.call, self.call.requester.guest_may_control.is_some());
        let mut error = self.complete(call.root_cause(error));
        {
            // What the tool had read for its reply does not go out.
            let shown = &mut call.draft.lock().shown;
            *shown = Shown { changed_link: shown.changed_link, ..Shown::default() };
        }
        if matches!(error.code, Code::StaleRef | Code::ElementNotFound | Code::SessionRestored) && !is_guest {
            error.more.page = self.fresh_page().await;
        }
        if error.code == Code::SessionRestored {
            let restore = call.session.state().untold_restore(call.actor);
            call.draft.lock().shown.restore = restore;
        }
        error
    }

    /// Whether its step keeps what the caller was shown.
    pub fn is_fully_recorded(&self) -> bool {
        record::is_full(&self.call.session)
    }

    /// Commits the call's step, and then counts its reply as seen. A reply goes out only after this has succeeded.
    pub async fn commit(&self, recording: &Recording, outcome: Outcome) -> Result<()> {
        let Call { session, actor, requester, draft, .. } = &*self.call;
        self.keep_logins_private().await.map_err(|error| self.complete(error))?;
        let mut entry = recording.entry(session, Some(&self.call), outcome);
        if draft.lock().is_agents_own {
            entry.actor = Actor::Agent.into();
        }
        draft.lock().shown.is_after_action = recording.is_action(&entry, &self.call);
        unsent::review(&self.call).await;
        if *actor == Actor::Person {
            // No snapshot has read it.
            self.call.tabs().refresh_active_title().await;
        }
        session.state().note_call_end();
        session.changed.notify_one();
        let _ = writes::store_needed(session).await;
        let written = self.call.timed("db", record::write_step(session, entry, self.circumstances())).await;
        let step_id = written.map_err(|error| self.complete(error))?;
        draft.lock().step_id = step_id;
        if step_id.is_none() {
            session.end(None);
            return session.check_present().map_err(|error| self.complete(error));
        }
        if !requester.cancellation.is_cancelled() {
            let shown = std::mem::take(&mut draft.lock().shown);
            if let Some(told) = shown.events {
                session.journal.events.lock().forget_before(told);
            }
            session.state().view(*actor).advance(shown);
        }
        Ok(())
    }

    /// Makes sure that the step, the reply and the session's next node all know what to redact.
    async fn keep_logins_private(&self) -> Result<()> {
        let Call { session, actor, progress, .. } = &*self.call;
        let passwords = &session.journal.passwords;
        let is_persons_typing = *actor == Actor::Person && passwords.credit_to_person(self.started);
        // Keys at the live view do not each wait for a checkpoint. The input that sends the form does.
        if !(is_persons_typing && progress.settle.is_zero()) {
            saving::save_passwords(session).await;
        }
        // A secret may have changed while the call waited for its page.
        secrets::conceal_latest(session).await
    }

    fn complete(&self, error: Error) -> Error {
        let results: Vec<_> = self.call.command_outcomes().into_iter().map(|outcome| outcome.result).collect();
        error.after(self.call.progress.effect()).with(|more| {
            more.results = (!results.is_empty()).then_some(results);
            more.writes.clone_from(&self.call.progress.notes().writes);
        })
    }

    async fn fresh_page(&self) -> Option<FreshPage> {
        let request = SnapshotRequest { occasion: Occasion::Error, ..self.call.options.snapshot.clone() };
        let (state, _) = view::take_snapshot(&self.call, &*self.call.tab().ok()?, &request, true).await.ok()?;
        Some(FreshPage { state, events: self.events().await })
    }

    fn circumstances(&self) -> Circumstances {
        let draft = self.call.draft.lock();
        let (duration, screenshot_id) = (self.started.elapsed(), draft.screenshot_id);
        Circumstances { duration, screenshot_id, ..Circumstances::of(&self.call.context, draft.shown_tab) }
    }

    /// Takes a picture for the step after its reply has gone. The next call waits for that, so that it shows this one's page.
    pub fn picture_step(self) {
        let Some(step) = StepPicture::of(&self.call) else { return };
        tokio::spawn(async move {
            let picture = step.take().await;
            drop(self);
            step.store(picture).await;
        });
    }
}

/// An action whose step could not be recorded must not begin, and neither must an agent's while a person has control.
/// Returns who has it.
async fn check_may_act(session: &Session, actor: Actor, requester: &Requester) -> Result<Option<String>> {
    let found = requester.timing.phase("db", session.store().ownership(session.id())).await?;
    if found.node_id != session.host.node_id || found.close_reason.is_some() {
        session.end(found.close_reason);
    }
    session.check_present()?;
    match (actor, found.human_in_control) {
        (Actor::Agent, true) => return Err(Error::human_in_control()),
        (Actor::Agent, false) => {}
        (Actor::Person, true) => return Ok(session.store().attend(session.id(), requester.person_id()).await?.holder),
        (Actor::Person, false) => session.people.let_agent_finish().await,
    }
    Ok(None)
}
