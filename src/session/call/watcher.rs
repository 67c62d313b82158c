//! A session as an onlooker has it.

use std::{sync::Arc, time::Duration};

use super::{
    request::{CallOptions, Requester},
    secrets,
};
use crate::{
    budget::Grant,
    context::Context,
    contract::{Result, TabId, TabSummary},
    page::{ConsoleMessage, Deadline, NetworkRequest, WatchedTab},
    session::{core::Session, record::RunningCall, resting, restore::context_out_of_turn, users::InUse},
    store::Attendance,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// It holds no turn, leaves no step and does not keep the session alive. Nothing that it hands out can send input,
/// stop a load, or move what the session's callers have seen.
pub struct Watcher {
    pub tab: WatchedTab,
    pub requester: Requester,
    session: Arc<Session>,
    context: Arc<Context>,
    timeout: Duration,
    _room: [Grant; 2],
    _use: InUse,
}

impl Watcher {
    /// Wakes resting pages, and restores a session that has no context. Its agent is told of that as if nobody had looked.
    pub async fn begin(session: &Arc<Session>, options: &CallOptions, requester: Requester) -> Result<Self> {
        let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let place = session.watchers.take_within(1, DEFAULT_TIMEOUT.max(timeout)).await?;
        session.check_present()?;
        let in_use = session.users.add();
        secrets::conceal_latest(session).await?;
        let context = context_out_of_turn(session).await?;
        let memory = session.host.workspace.memory(session.tenant(), session.terms.viewport_bytes()).await?;
        resting::wake(session, &context, &in_use).await;
        session.users.expect_another_look();
        let tab = WatchedTab::new(context.tabs.get(options.tab_id)?);
        Ok(Self { tab, requester, session: session.clone(), context, timeout, _room: [place, memory], _use: in_use })
    }

    pub fn deadline(&self) -> Deadline {
        Deadline::after(self.timeout)
    }

    /// Keeps the watcher's control from lapsing, if they have it. The last part says whether they do.
    pub async fn attend(&self) -> Result<(Attendance, bool)> {
        let person = self.requester.person_id();
        let attendance = self.session.store().attend(self.session.id(), person).await?;
        let is_holder = attendance.holder.as_deref() == Some(person);
        Ok((attendance, is_holder))
    }

    pub fn running_calls(&self) -> Vec<RunningCall> {
        self.session.running.list()
    }

    pub async fn tabs(&self) -> Vec<TabSummary> {
        self.context.tabs.summaries().await
    }

    /// The active tab, if a person's live input has opened it.
    pub fn persons_popup(&self) -> Option<TabId> {
        let popup = self.session.state().persons_popup;
        popup.filter(|_| popup == self.context.tabs.list().active)
    }

    /// The tab's latest console messages and requests.
    pub fn logs(&self, limit: usize) -> (Vec<ConsoleMessage>, Vec<NetworkRequest>) {
        let (logs, tab) = (self.session.journal.logs.lock(), self.tab.id());
        (logs.console(tab, limit, |_| true), logs.network(tab, limit, |_| true))
    }

    pub fn blocked_writes(&self) -> u64 {
        self.session.journal.logs.lock().blocked_writes
    }

    /// Keeps the ids that the watcher is about to see from being issued again after a recovery.
    pub async fn commit_ids(&self) -> Result<()> {
        self.session.store().record_ids(self.session.id(), self.context.next_element_id()).await
    }
}
