//! A session while it is on this node.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::{Mutex, MutexGuard};
use tokio::{
    sync::{Notify, OwnedSemaphorePermit},
    time::Instant,
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{
    approvals::Approvals,
    checkpoint::{Checkpoint, LatestCheckpoint},
    drafts::Drafts,
    host::Host,
    journal::Journal,
    people::People,
    queue::{CallQueue, TurnGuard},
    record::{Passwords, RunningCalls, Variables},
    state::{Loss, SessionState},
    terms::Terms,
    users::Users,
};
use crate::{
    budget::{Budget, BudgetLimits, TenantBudget},
    contract::{CloseReason, Result, SessionId},
    page::{Progress, open_origins},
    redact::Redactor,
    store::TenantStore,
};

const WATCHERS: BudgetLimits =
    BudgetLimits { what: "watchers of this session", tenant: 4, node: 4, reserve: 0, light: 4 };
pub(super) const DEVTOOLS_CLIENTS: BudgetLimits = BudgetLimits { what: "DevTools clients", ..WATCHERS };
pub(super) const FURTHER_CONTEXTS: BudgetLimits =
    BudgetLimits { what: "contexts", tenant: 10, node: 10, reserve: 0, light: 10 };

pub struct Session {
    pub(super) terms: Terms,
    /// For the gate, which the session's own browser keeps.
    pub(super) own: Weak<Self>,
    pub(super) host: Arc<Host>,
    pub(super) queue: CallQueue,
    pub(super) journal: Arc<Journal>,
    /// Held while the next is written.
    pub(super) latest: tokio::sync::Mutex<LatestCheckpoint>,
    pub(super) watchers: TenantBudget,
    pub(super) devtools_clients: TenantBudget,
    /// Those that its DevTools clients make.
    pub(super) further_contexts: TenantBudget,
    pub(super) storing_downloads: tokio::sync::Mutex<()>,
    pub(super) users: Users,
    pub(super) people: People,
    pub(super) approvals: Approvals,
    pub(super) running: RunningCalls,
    pub(super) variables: Mutex<Variables>,
    pub(super) drafts: Mutex<Drafts>,
    /// Read-held for each step's picture that is on its way.
    pub(super) pictures: Arc<tokio::sync::RwLock<()>>,
    /// Wakes the writer of checkpoints.
    pub(super) changed: Notify,
    /// Wakes the follower of a person's live input.
    pub(super) live_input_sent: Notify,
    /// Wakes whatever waits, once the session has closed or left this node.
    pub(super) ended: CancellationToken,
    state: Mutex<SessionState>,
}

impl Session {
    /// With a loss, the session comes from another node, and its next call restores it.
    pub fn new(
        host: Arc<Host>,
        terms: Terms,
        checkpoint: Checkpoint,
        loss: Option<Loss>,
        capacity: OwnedSemaphorePermit,
    ) -> Arc<Self> {
        let passwords = Passwords::new(terms.concealed.clone(), &checkpoint.passwords);
        Arc::new_cyclic(|own| Self {
            terms,
            own: own.clone(),
            approvals: Approvals::default(),
            host,
            queue: CallQueue::new(),
            journal: Journal::new(passwords).into(),
            variables: checkpoint.variables.clone().into(),
            drafts: checkpoint.drafts().into(),
            latest: LatestCheckpoint::stored(checkpoint).into(),
            watchers: Budget::new(WATCHERS).of(""),
            devtools_clients: Budget::new(DEVTOOLS_CLIENTS).of(""),
            further_contexts: Budget::new(FURTHER_CONTEXTS).of(""),
            storing_downloads: Default::default(),
            users: Users::default(),
            people: People::new(),
            running: RunningCalls::default(),
            pictures: Arc::default(),
            changed: Notify::new(),
            live_input_sent: Notify::new(),
            ended: CancellationToken::new(),
            state: Mutex::new(SessionState::new(loss, capacity)),
        })
    }

    pub fn id(&self) -> SessionId {
        self.terms.id
    }

    pub fn tenant(&self) -> &str {
        &self.terms.policy.tenant
    }

    /// Whether it may reach the local service.
    pub fn is_internal(&self) -> bool {
        self.terms.policy.internal
    }

    /// The task token that opened it.
    pub fn task_token_id(&self) -> Option<Uuid> {
        self.terms.options.task_token_id
    }

    /// Removes the values of its secrets, and the passwords that people typed in it.
    pub fn redactor(&self) -> Redactor {
        self.terms.concealed.redactor()
    }

    /// The same, for text that is only from the pages that are open now.
    pub fn redactor_of_open_pages(&self) -> Redactor {
        let context = self.state().running_context().filter(|_| self.terms.concealed.revision() > 0);
        let Some(context) = context else { return self.redactor() };
        let origins: Vec<_> = context.tabs.list().open.iter().flat_map(|tab| open_origins(tab)).collect();
        self.terms.concealed.redactor_at(&origins)
    }

    pub fn has_ended(&self) -> bool {
        self.ended.is_cancelled()
    }

    /// Whether it has ended here, and lives on elsewhere.
    pub fn has_moved(&self) -> bool {
        self.state().has_moved()
    }

    pub async fn ended(&self) {
        self.ended.cancelled().await;
    }

    /// Frees all that the session holds on this node, and leaves its row alone. Without a reason, it lives on elsewhere.
    pub fn end(&self, reason: Option<CloseReason>) {
        self.state().end(reason);
        self.ended.cancel();
    }

    pub fn restart_idle_time(&self) {
        self.state().idle_since = Instant::now();
    }

    /// Whether someone keeps it from counting as idle, without making calls.
    pub(super) fn is_attended(&self) -> bool {
        self.people.are_awaited() || self.devtools_clients.is_used()
    }

    pub(super) fn state(&self) -> MutexGuard<'_, SessionState> {
        self.state.lock()
    }

    pub(super) fn check_present(&self) -> Result<()> {
        self.state().check_present()
    }

    pub(super) fn store(&self) -> TenantStore<'_> {
        self.host.store.tenant(self.tenant())
    }

    pub(super) async fn take_turn(&self) -> Result<TurnGuard> {
        let turn = self.queue.wait().await;
        self.check_present().and(turn)
    }

    pub(super) fn progress(&self, timeout: Option<Duration>, settle: Option<Duration>) -> Progress {
        Progress::new(timeout, settle, self.host.fence.clone())
    }
}
