//! What a call comes with.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use super::timing::Timing;
use crate::{
    auth::TaskToken,
    budget::{Budget, BudgetLimits, TenantBudget},
    contract::{Error, Result, TabId},
    page::SnapshotRequest,
    session::state::Actor,
};

/// What a tool does to a session.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Leaves the page as it is, so it can be run again.
    Read,
    /// Goes somewhere that the caller names, whatever the page was.
    Steer,
    /// Relies on the page being the one that the caller last saw.
    Act,
}

#[derive(Clone, Default)]
pub struct CallOptions {
    pub tab_id: Option<TabId>,
    pub timeout: Option<Duration>,
    pub settle: Option<Duration>,
    pub snapshot: SnapshotRequest,
    /// The caller has not said which kind of snapshot it wants.
    pub is_mode_open: bool,
}

/// Ties a call to whoever waits for its reply.
#[derive(Clone)]
pub struct Requester {
    pub timing: Arc<Timing>,
    /// Once this is cancelled, nobody will read the reply.
    pub cancellation: CancellationToken,
    /// Once this is cancelled, a call that has not begun is dropped. That is so after `cancellation` too.
    pub hang_up: CancellationToken,
    /// What the reply will count against until it has been read.
    pub unsent: TenantBudget,
    /// Set when a person makes the call, to a text that tells them from others.
    pub person: Option<String>,
    /// Set for someone who came by a share's link, to whether they may take control.
    pub guest_may_control: Option<bool>,
    /// Set when the holder of a task token makes the call.
    pub task: Option<Arc<TaskToken>>,
    /// The reply goes to a model, as text.
    pub is_model: bool,
    /// Where people's browsers reach the service.
    pub public_origin: String,
}

impl Requester {
    /// For what the service does to a session by itself, and tells nobody of.
    pub fn for_upkeep() -> Self {
        let unsent = Budget::new(BudgetLimits::one_each("replies")).of("");
        let (timing, cancellation, hang_up, person, guest_may_control, public_origin) = Default::default();
        Self {
            timing,
            cancellation,
            hang_up,
            unsent,
            person,
            guest_may_control,
            task: None,
            is_model: false,
            public_origin,
        }
    }

    pub fn actor(&self) -> Actor {
        if self.person.is_some() { Actor::Person } else { Actor::Agent }
    }

    /// For a wait before the call begins, which ends when its caller leaves.
    pub async fn wait_in_queue<T>(&self, wait: impl Future<Output = Result<T>>) -> Result<T> {
        self.timing.phase("queue", self.hang_up.run_until_cancelled(wait)).await.ok_or_else(Error::cancelled)?
    }

    /// All who do not name themselves count as one person.
    pub(super) fn person_id(&self) -> &str {
        self.person.as_deref().unwrap_or_default()
    }
}
