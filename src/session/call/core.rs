//! A session as every tool has it. What a tool can reach from here sends no input.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;
use url::Url;
use uuid::Uuid;

use super::request::{CallOptions, Requester};
use crate::{
    auth::TaskToken,
    context::{Context, StorageState, Tabs, navigation_error, read_back, transfer},
    contract::{Code, Effect, Error, NavigationSource, Receipt, Result, SessionId, TabId, TabSummary},
    page::{Deadline, Driver, Logs, Progress, Reader, SnapshotMode, Tab, loads, screen},
    redact::Redactor,
    session::{
        caller_view::Shown,
        core::Session,
        queue::TurnGuard,
        record::{self, CommandOutcome},
        state::Actor,
    },
};

pub struct Call {
    pub options: CallOptions,
    pub(in crate::session) progress: Progress,
    pub(super) session: Arc<Session>,
    pub(in crate::session) context: Arc<Context>,
    pub(super) actor: Actor,
    pub(super) requester: Requester,
    pub(super) draft: Mutex<Draft>,
}

/// What the call's reply and its step on the timeline will hold.
#[derive(Default)]
pub(super) struct Draft {
    pub shown: Shown,
    pub shown_tab: Option<TabId>,
    pub screenshot_id: Option<Uuid>,
    /// Of a batch's commands that were tried.
    pub commands: Vec<CommandOutcome>,
    pub step_id: Option<i64>,
    /// For a person's action: its place among theirs, and who had control as it began.
    pub input_turn: Option<TurnGuard>,
    pub holder: Option<String>,
    /// The agent has made a call that is meant for people.
    pub is_agents_own: bool,
}

impl Call {
    pub(super) fn new(
        session: Arc<Session>,
        context: Arc<Context>,
        actor: Actor,
        mut options: CallOptions,
        requester: Requester,
        began: Instant,
    ) -> Self {
        if requester.is_model && options.is_mode_open {
            options.snapshot.mode = SnapshotMode::Folded;
        }
        let lease = session.host.fence.clone();
        let fence = if actor == Actor::Agent { session.people.fence(began, lease) } else { lease };
        let mut progress = Progress::new(options.timeout, options.settle, fence).until(requester.cancellation.clone());
        progress.follows_redraws = session.terms.options.follows_redraws;
        let draft = Mutex::new(Draft { shown_tab: options.tab_id, ..Draft::default() });
        Self { options, progress, session, context, actor, requester, draft }
    }

    pub fn session_id(&self) -> SessionId {
        self.session.id()
    }

    pub(in crate::session) fn tabs(&self) -> &Tabs {
        &self.context.tabs
    }

    /// The tab that the caller named, or the active one, whatever it is doing.
    pub fn tab(&self) -> Result<Arc<Tab>> {
        self.tabs().get(self.options.tab_id)
    }

    pub fn tab_with_id(&self, id: TabId) -> Result<Arc<Tab>> {
        self.tabs().get(Some(id))
    }

    pub async fn tab_summaries(&self) -> Vec<TabSummary> {
        self.tabs().summaries().await
    }

    /// The receipt of the link that was followed from there.
    pub fn receipt_from(&self, source: &NavigationSource) -> Option<Receipt> {
        self.tabs().receipt_from(source)
    }

    /// The same tab as [`Self::tab`], once it has finished loading and no dialog holds it.
    pub async fn ready_tab(&self) -> Result<Arc<Tab>> {
        let tab = self.tab()?;
        loads::wait_until_ready(self.drive(&tab)).await?;
        Ok(tab)
    }

    pub(super) fn drive<'a>(&'a self, tab: &'a Tab) -> Driver<'a> {
        Driver { tab, progress: &self.progress }
    }

    pub fn reader<'a>(&'a self, tab: &'a Tab) -> Reader<'a> {
        Reader::new(self.drive(tab))
    }

    /// For reading a page, or waiting for one.
    pub fn page_deadline(&self) -> Deadline {
        self.progress.navigation_deadline()
    }

    /// The width and height of the tab that the caller named, or of the active one.
    pub async fn viewport(&self) -> Result<(u32, u32)> {
        let Ok(tab) = self.tab() else { return Ok(self.session.terms.options.emulation.viewport()) };
        if tab.check_usable().is_err() {
            return Ok(screen::nominal_size(&tab));
        }
        screen::size(&tab, self.progress.element_deadline()).await
    }

    /// Removes the values of the session's secrets, and the passwords that people typed.
    pub fn redactor(&self) -> Redactor {
        self.session.redactor()
    }

    /// Also removes the passwords that the agent typed.
    pub fn strict_redactor(&self) -> Redactor {
        record::redactor(&self.session)
    }

    /// The task token that the call came with.
    pub fn task(&self) -> Option<&TaskToken> {
        self.requester.task.as_deref()
    }

    pub fn logs(&self) -> MutexGuard<'_, Logs> {
        self.session.journal.logs.lock()
    }

    pub async fn export_storage(&self) -> Result<StorageState> {
        read_back::all_origins(&self.context).await;
        transfer::export_storage(&self.context).await
    }

    /// Reads a URL as the caller wrote it.
    pub fn resolve(&self, url: &str) -> Result<Url> {
        self.session.host.resolve(url)
    }

    /// Refuses a URL that the session may not reach, while the page is still untouched.
    pub async fn check_url(&self, url: &Url) -> Result<()> {
        self.session.host.egress.check(&self.session.terms.policy, url).await.map_err(navigation_error)
    }

    /// Refuses the first action on a page that the caller has not seen since it was restored.
    pub fn check_seen(&self) -> Result<()> {
        if self.session.state().untold_restore(self.actor).is_none() {
            return Ok(());
        }
        Err(Code::SessionRestored
            .because("The session was restored after a crash, a restart or a parking, and nothing was done. Check the fresh snapshot, then act again."))
    }

    /// Whether the browser died under this call before the call did anything, so that it can simply be made again.
    pub fn can_start_over(&self) -> bool {
        self.context.has_crashed() && self.progress.effect() == Effect::None
    }

    /// When the session has ended, that is the cause of whatever failed.
    pub fn root_cause(&self, error: Error) -> Error {
        self.session.check_present().err().unwrap_or(error)
    }

    pub(in crate::session) fn command_outcomes(&self) -> Vec<CommandOutcome> {
        self.draft.lock().commands.clone()
    }

    /// Counts `work` as a phase of the `Server-Timing` header.
    pub async fn timed<T>(&self, phase: &'static str, work: impl Future<Output = T>) -> T {
        self.requester.timing.phase(phase, work).await
    }
}
