//! A session as a tool has it.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;
use url::Url;
use uuid::Uuid;

use super::request::{CallOptions, Requester};
use crate::{
    context::{Context, Storage, StorageCheck, StorageState, Tabs, navigation_error},
    contract::{Code, CommandResult, Effect, Error, Result, TabId},
    page::{Driver, Loads, Logs, Progress, Screen, Tab, Trail},
    redact::Redactor,
    session::{caller_view::Shown, core::Session, recorder::Recorder, state::Actor},
};

pub struct Call {
    pub options: CallOptions,
    pub progress: Progress,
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
    pub results: Option<Vec<CommandResult>>,
    /// One for each of those.
    pub trails: Vec<Trail>,
    pub step_id: Option<i64>,
}

impl Call {
    pub(super) fn new(
        session: Arc<Session>,
        context: Arc<Context>,
        actor: Actor,
        options: CallOptions,
        requester: Requester,
        began: Instant,
    ) -> Self {
        let lease = session.host.fence.clone();
        let fence = if actor == Actor::Agent { session.people.fence(began, lease) } else { lease };
        let progress = Progress::new(options.timeout, options.settle, fence).until(requester.cancellation.clone());
        let draft = Mutex::new(Draft { shown_tab: options.tab_id, ..Draft::default() });
        Self { options, progress, session, context, actor, requester, draft }
    }

    pub fn tabs(&self) -> &Tabs {
        &self.context.tabs
    }

    /// The tab that the caller named, or the active one, whatever it is doing.
    pub fn tab(&self) -> Result<Arc<Tab>> {
        self.tabs().get(self.options.tab_id)
    }

    /// That tab, once it can take input.
    pub async fn ready_tab(&self) -> Result<Arc<Tab>> {
        let tab = self.tab()?;
        Loads(self.drive(&tab)).ready().await?;
        Ok(tab)
    }

    pub fn drive<'a>(&'a self, tab: &'a Tab) -> Driver<'a> {
        Driver { tab, progress: &self.progress }
    }

    /// The width and height of the tab that the caller named, or of the active one.
    pub async fn viewport(&self) -> Result<(u32, u32)> {
        let Ok(tab) = self.tab() else { return Ok(self.session.terms.options.emulation.viewport()) };
        let screen = Screen(&tab);
        if tab.check_usable().is_err() {
            return Ok(screen.nominal_size());
        }
        screen.size(self.progress.element_deadline()).await
    }

    /// Removes the values of the session's secrets.
    pub fn redactor(&self) -> Redactor {
        self.session.redactor()
    }

    pub fn logs(&self) -> MutexGuard<'_, Logs> {
        self.session.journal.logs.lock()
    }

    pub async fn export_storage(&self) -> Result<StorageState> {
        StorageCheck(&self.context).all_origins().await;
        Storage(&self.context).export().await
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

    /// Whatever error the call ends in from here on also says what its commands did.
    pub fn keep_results(&self, results: &[CommandResult], trails: Vec<Trail>) {
        let mut draft = self.draft.lock();
        (draft.results, draft.trails) = (Some(results.to_vec()), trails);
    }

    /// What its commands did, and to what.
    pub fn kept_results(&self) -> Vec<(CommandResult, Trail)> {
        let draft = self.draft.lock();
        draft.results.iter().flatten().cloned().zip(draft.trails.iter().cloned()).collect()
    }

    pub fn recorder(&self) -> Recorder<'_> {
        Recorder(&self.session)
    }

    /// Counts `work` as a phase of the `Server-Timing` header.
    pub async fn timed<T>(&self, phase: &'static str, work: impl Future<Output = T>) -> T {
        self.requester.timing.phase(phase, work).await
    }
}
