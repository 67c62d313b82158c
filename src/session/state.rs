//! All that changes over a session's life, as one value under one lock.

use std::sync::Arc;

use tokio::{sync::OwnedSemaphorePermit, time::Instant};

use super::{caller_view::CallerView, crashes::Crashes, host::Placement, upload_copies::UploadCopy};
use crate::{
    context::Context,
    contract::{CloseReason, Code, Error, Result, StepActor, TabId},
    page::Mark,
};

enum Phase {
    /// Until its first call is over, its context may hold only a part of its profile, and is not saved.
    Opening(Option<Placement>),
    /// It has a context. A crash is noticed by the next call.
    Live(Placement),
    /// It has only its checkpoint, from which the next call restores it. A parked session comes back so.
    Lost(Loss),
    Closed(CloseReason),
    /// It lives on, on another node or parked.
    Moved,
}

/// What a restore needs to know beside the checkpoint.
#[derive(Clone)]
pub struct Loss {
    /// Where the active tab was.
    pub last_url: Option<String>,
    pub next_element_id: u64,
}

/// A person's input in one tab that was answered without waiting for what came of it.
#[derive(Clone, Copy)]
pub struct LiveInput {
    pub tab: TabId,
    /// What began since then has not been told of.
    pub since: Mark,
    pub latest: Instant,
    /// The agent has made a call since, and may go by the tab that it found active.
    pub has_agent_called: bool,
}

/// Who makes a call. Each is told things apart from the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Actor {
    Agent,
    /// Someone who steps in through the live view.
    Person,
}

impl From<Actor> for StepActor {
    fn from(actor: Actor) -> Self {
        if actor == Actor::Agent { Self::Agent } else { Self::Person }
    }
}

pub struct SessionState {
    phase: Phase,
    /// Its share of the node's capacity, until it ends.
    capacity: Option<OwnedSemaphorePermit>,
    pub crashes: Crashes,
    pub idle_since: Instant,
    pub last_action: Option<Instant>,
    /// Until an action comes that waits for its own outcome.
    pub live_input: Option<LiveInput>,
    /// The latest window that such input has opened and made active.
    pub persons_popup: Option<TabId>,
    /// The URL and the title that its row has, before redaction.
    pub recorded_place: Option<(String, String)>,
    restores: u32,
    agent_view: CallerView,
    person_view: CallerView,
}

impl SessionState {
    /// With a loss, the session comes from another node.
    pub fn new(loss: Option<Loss>, capacity: OwnedSemaphorePermit) -> Self {
        Self {
            phase: loss.map_or(Phase::Opening(None), Phase::Lost),
            capacity: Some(capacity),
            crashes: Crashes::default(),
            idle_since: Instant::now(),
            last_action: None,
            live_input: None,
            persons_popup: None,
            recorded_place: None,
            restores: 0,
            agent_view: CallerView::default(),
            person_view: CallerView::default(),
        }
    }

    pub fn check_present(&self) -> Result<()> {
        match self.phase {
            Phase::Closed(reason) => Err(Error::session_closed(reason)),
            Phase::Moved => {
                Err(Code::ConnectionFailed.because("The session has left this node. Try again.").retry_after(1))
            }
            Phase::Opening(_) | Phase::Live(_) | Phase::Lost(_) => Ok(()),
        }
    }

    pub fn has_moved(&self) -> bool {
        matches!(self.phase, Phase::Moved)
    }

    /// Its context, unless that has crashed.
    pub fn running_context(&self) -> Option<Arc<Context>> {
        let (Phase::Opening(Some(placement)) | Phase::Live(placement)) = &self.phase else { return None };
        Some(placement.context.clone()).filter(|context| !context.has_crashed())
    }

    /// Its context once it has opened, crashed or not.
    pub fn live_context(&self) -> Option<Arc<Context>> {
        let Phase::Live(placement) = &self.phase else { return None };
        Some(placement.context.clone())
    }

    /// Gives it a context. It may have ended while that was being readied, and then the context goes too. Unless its
    /// pages are as they were before, its callers must see them before they act.
    pub fn place(&mut self, placement: Placement, is_as_before: bool) -> Result<Arc<Context>> {
        self.check_present()?;
        let context = placement.context.clone();
        if matches!(self.phase, Phase::Opening(_)) {
            self.phase = Phase::Opening(Some(placement));
        } else {
            self.phase = Phase::Live(placement);
            self.restores += u32::from(!is_as_before);
        }
        Ok(context)
    }

    /// Keeps the copy for as long as the context whose page is given it.
    pub fn keep_upload(&mut self, copy: Arc<UploadCopy>) {
        if let Phase::Opening(Some(placement)) | Phase::Live(placement) = &mut self.phase
            && !placement.uploads.iter().any(|kept| Arc::ptr_eq(kept, &copy))
        {
            placement.uploads.push(copy);
        }
    }

    /// Gives up a context that has crashed.
    pub fn lose_context(&mut self) -> Result<Loss> {
        self.check_present()?;
        let loss = match &self.phase {
            Phase::Lost(loss) => return Ok(loss.clone()),
            Phase::Opening(Some(Placement { context, .. })) | Phase::Live(Placement { context, .. }) => {
                let last_url = context.tabs.get(None).ok().map(|tab| tab.url());
                Loss { last_url, next_element_id: context.next_element_id() }
            }
            _ => Loss { last_url: None, next_element_id: 1 },
        };
        self.crashes.record();
        self.live_input = None;
        self.phase = Phase::Lost(loss.clone());
        Ok(loss)
    }

    /// Frees all that it holds on this node. Without a reason, it lives on elsewhere.
    pub fn end(&mut self, reason: Option<CloseReason>) {
        if !matches!(self.phase, Phase::Closed(_)) {
            self.phase = reason.map_or(Phase::Moved, Phase::Closed);
        }
        self.capacity = None;
    }

    pub fn note_call_end(&mut self) {
        self.idle_since = Instant::now();
        if let Phase::Opening(placement) = &mut self.phase
            && let Some(placement) = placement.take()
        {
            self.phase = Phase::Live(placement);
        }
        if self.running_context().is_some() {
            self.crashes.survive(self.last_action);
        }
    }

    pub fn view(&mut self, actor: Actor) -> &mut CallerView {
        match actor {
            Actor::Agent => &mut self.agent_view,
            Actor::Person => &mut self.person_view,
        }
    }

    /// The number of the latest restore, if the actor has yet to be told of it.
    pub fn untold_restore(&self, actor: Actor) -> Option<u32> {
        // A person has the screen, and needs no warning that the agent has had.
        let told = match actor {
            Actor::Agent => self.agent_view.restores(),
            Actor::Person => self.agent_view.restores().max(self.person_view.restores()),
        };
        (told < self.restores).then_some(self.restores)
    }
}
