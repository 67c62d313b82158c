//! Keeps a person's input and the agent's apart, within this node. Who has control is in the session's row.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use super::queue::CallQueue;
use crate::{
    contract::Error,
    page::{Fence, TouchFlag, caret::Caret},
};

const GESTURE_PATIENCE: Duration = Duration::from_secs(5);

pub struct People {
    /// Lets their actions run one at a time.
    pub input_queue: CallQueue,
    pub typist: Mutex<Typist>,
    /// Changes at each hand-back. Its receivers are the calls that wait for one.
    pub hand_backs: watch::Sender<()>,
    taken_at: Arc<Mutex<Option<Instant>>>,
    /// The agent's action that is under way.
    action: watch::Sender<Option<TouchFlag>>,
}

/// Whose keys are taken.
#[derive(Default)]
pub enum Typist {
    /// Nobody has clicked or typed since the last hand-back.
    #[default]
    Anyone,
    Person(String, Caret),
    /// Nobody's, until the next click. With the cause.
    Halted(&'static str),
}

/// While it lives, the agent may be halfway through typing or dragging.
pub struct AgentAction<'a>(&'a People);

impl People {
    pub fn new() -> Self {
        let (typist, hand_backs, taken_at, action) = Default::default();
        Self { input_queue: CallQueue::new(), typist, hand_backs, taken_at, action }
    }

    pub fn are_awaited(&self) -> bool {
        self.hand_backs.receiver_count() > 0
    }

    /// From now on, the agent's calls that are under way send no more input.
    pub fn bar_running_calls(&self) {
        *self.taken_at.lock() = Some(Instant::now());
    }

    pub fn took_control_since(&self, then: Instant) -> bool {
        *self.taken_at.lock() >= Some(then)
    }

    /// The fence of an agent's call that `began` while nobody had control.
    pub fn fence(&self, began: Instant, lease: Fence) -> Fence {
        let taken_at = self.taken_at.clone();
        Arc::new(move || if *taken_at.lock() >= Some(began) { Err(Error::human_in_control()) } else { lease() })
    }

    pub fn begin_agent_action(&self, touched: TouchFlag) -> AgentAction<'_> {
        self.action.send_replace(Some(touched));
        AgentAction(self)
    }

    /// Waits for input that the agent has begun to send, and not for an action that is itself only waiting.
    pub async fn let_agent_finish(&self) {
        let mut action = self.action.subscribe();
        let _ = timeout(GESTURE_PATIENCE, action.wait_for(|it| !it.as_ref().is_some_and(TouchFlag::is_set))).await;
    }
}

impl Drop for AgentAction<'_> {
    fn drop(&mut self) {
        self.0.action.send_replace(None);
    }
}
