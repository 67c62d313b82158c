//! One call on a session: its turn, the page state that it replies with, and its step on the timeline.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::OwnedMutexGuard, time::Instant};
use uuid::Uuid;

use super::{Landing, Node, Session, Timing, browsing::Browsing, caller_view::Shown};
use crate::{
    contract::{Code, Effect, Error, Event, FreshPage, PageState, Result, TabId, clip},
    page::{
        AddressNumber, Driver, Loads, Progress, Ref, STORAGE_PATH, Snapshot, SnapshotMode, SnapshotRequest, Tab,
        TabObserver, WatchedTab,
    },
    store::{FileKind, MAX_FILE_BYTES, NewStep, StoredFile},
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
    /// Looks on from outside: takes no turn, no events and no step, and does not keep the session alive.
    Watch,
}

#[derive(Clone, Default)]
pub struct CallOptions {
    pub tab_id: Option<TabId>,
    pub timeout: Option<Duration>,
    pub settle: Option<Duration>,
    pub view: SnapshotRequest,
}

pub struct Call {
    pub node: Arc<Node>,
    pub session: Arc<Session>,
    pub browsing: Arc<Browsing>,
    pub options: CallOptions,
    pub progress: Progress,
    pub timing: Arc<Timing>,
    screenshot_id: Mutex<Option<Uuid>>,
    shown_tab: Mutex<Option<TabId>>,
    /// They go back to the session if the reply that carries them cannot be sent.
    taken_events: Mutex<Vec<Event>>,
    shown: Mutex<Shown>,
    started: Instant,
    _turn: Option<OwnedMutexGuard<()>>,
}

impl Node {
    pub(super) fn progress(&self, timeout: Option<Duration>, settle: Option<Duration>) -> Progress {
        let lease = self.lease.clone();
        Progress::new(timeout, settle, Arc::new(move || lease.check()))
    }

    /// Waits for the session's turn, and restores its browser if need be.
    pub async fn begin(
        self: &Arc<Self>,
        session: &Arc<Session>,
        access: Access,
        options: CallOptions,
        timing: Arc<Timing>,
    ) -> Result<Call> {
        let running = session.browsing().filter(|browsing| !browsing.has_crashed());
        if let Some(browsing) = running.filter(|_| access == Access::Watch) {
            return Ok(Call::new(self.clone(), session.clone(), browsing, options, timing, None));
        }
        let turn = timing.phase("queue", session.take_turn()).await?;
        if matches!(access, Access::Act | Access::Steer) {
            // An action whose step could not be recorded must not begin.
            let found = timing.phase("db", self.store.tenant(&session.tenant).ownership(session.id)).await?;
            if found.node_id != self.id() || found.close_reason.is_some() {
                self.dismiss(session, found.close_reason);
                session.check_present()?;
            }
        }
        let browsing = self.ensure_browsing(session).await?;
        Ok(Call::new(self.clone(), session.clone(), browsing, options, timing, Some(turn)))
    }

    /// Puts a call that never began on the timeline.
    pub async fn record_refusal(&self, session: &Session, tool: &str, error: &Error) {
        if error.code != Code::DatabaseUnavailable && session.check_present().is_ok() {
            session.mark_used();
            let _ = self.store.tenant(&session.tenant).record_step(self.step(session, tool, Some(error.code))).await;
        }
    }

    fn step<'a>(&self, session: &Session, tool: &'a str, error: Option<Code>) -> NewStep<'a> {
        let (session_id, node_id, duration) = (session.id, self.id(), Duration::ZERO);
        NewStep {
            session_id,
            node_id,
            tool,
            duration,
            url: None,
            error,
            screenshot_id: None,
            place: None,
            next_element_id: 0,
        }
    }
}

impl Call {
    pub(super) fn new(
        node: Arc<Node>,
        session: Arc<Session>,
        browsing: Arc<Browsing>,
        options: CallOptions,
        timing: Arc<Timing>,
        turn: Option<OwnedMutexGuard<()>>,
    ) -> Self {
        Self {
            progress: node.progress(options.timeout, options.settle),
            shown_tab: Mutex::new(options.tab_id),
            screenshot_id: Mutex::default(),
            taken_events: Mutex::default(),
            shown: Mutex::default(),
            started: Instant::now(),
            _turn: turn,
            node,
            session,
            browsing,
            options,
            timing,
        }
    }

    /// The tab that the caller named, or the active one, whatever it is doing.
    pub fn tab(&self) -> Result<Arc<Tab>> {
        self.browsing.tab(self.options.tab_id)
    }

    /// The width and height of every tab.
    pub fn viewport(&self) -> (u32, u32) {
        (self.session.options.emulation.width, self.session.options.emulation.height)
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

    pub fn watched_tab(&self) -> Result<WatchedTab> {
        self.tab().map(WatchedTab::new)
    }

    pub fn seen_address(&self, link: crate::contract::ElementId) -> AddressNumber {
        self.session.view.lock().address_of(link)
    }

    pub fn show_links(&self, links: impl IntoIterator<Item = (crate::contract::ElementId, AddressNumber)>) {
        self.shown.lock().spelled_out.extend(links);
    }

    pub fn show_changed_link(&self, link: crate::contract::ElementId) {
        self.shown.lock().changed_link = Some(link);
    }

    /// Refuses the first action on a page that the caller has not seen since it was restored.
    pub fn check_seen(&self) -> Result<()> {
        if !self.session.is_unseen.load(Ordering::Relaxed) {
            return Ok(());
        }
        Err(Code::SessionRestored
            .because("The session was restored after a crash or a restart, and nothing was done. Check the fresh snapshot, then act again."))
    }

    /// Whether the browser died under this call before the call did anything, so that it can simply be made again.
    pub fn can_start_over(&self) -> bool {
        self.browsing.has_crashed() && self.progress.effect() == Effect::None
    }

    pub async fn page_state<T>(&self, landing: &Landing<T>) -> Result<PageState> {
        let tab = landing.tab.clone().map_or_else(|| self.browsing.tab(None), Ok)?;
        let (state, _) = match self.view(&tab, &self.options.view, landing.settled).await {
            // A popup can close itself at any moment.
            Err(error) if error.code == Code::TabNotFound => {
                self.view(&*self.browsing.tab(None)?, &self.options.view, false).await?
            }
            viewed => viewed?,
        };
        Ok(state)
    }

    pub async fn view(&self, tab: &Tab, request: &SnapshotRequest, settled: bool) -> Result<(PageState, Vec<Ref>)> {
        let (previous, deadline) = (self.session.view.lock().baseline(tab.id), self.progress.navigation_deadline());
        let view = self.timing.phase("snapshot", Snapshot::take(tab, request, previous, deadline)).await;
        let view = view.map_err(|error| Loads(self.drive(tab)).stop_if_late(error, deadline))?;
        let snapshot_id = view.baseline.as_ref().map(|baseline| baseline.id.clone());
        self.shown.lock().baseline = view.baseline.map(|baseline| (tab.id, baseline));
        self.shown.lock().elements = view.addresses;
        *self.shown_tab.lock() = Some(tab.id);
        let dialog = tab.dialog();
        let state = PageState {
            session_id: self.session.id,
            tab_id: tab.id,
            document_id: tab.document_id(),
            url: tab.url(),
            title: view.title,
            snapshot: view.text,
            snapshot_id,
            diff: view.is_diff,
            element_count: view.element_count,
            truncated: view.truncated,
            next_offset: view.next_offset,
            settled: settled && dialog.is_none(),
            dialog,
        };
        Ok((state, view.refs))
    }

    /// Returns once the file is committed.
    pub async fn store_file(&self, kind: FileKind, name: &str, bytes: Vec<u8>) -> Result<Uuid> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Code::TooLarge.because("The result is larger than 50 MB. Ask for less of the page."));
        }
        let content_type = mime_guess::from_path(name).first_or_octet_stream().to_string();
        let file = StoredFile { kind, name: clip(name, 255), content_type, internal: self.session.internal, bytes };
        let id = self.timing.phase("db", self.node.store.tenant(&self.session.tenant).insert_file(&file)).await?;
        if kind == FileKind::Screenshot {
            *self.screenshot_id.lock() = Some(id);
        }
        Ok(id)
    }

    /// Completes an error with what only the call knows.
    pub async fn explain(&self, error: Error) -> Error {
        let mut error = self.session.check_present().err().unwrap_or(error).after(self.progress.effect());
        if matches!(error.code, Code::StaleRef | Code::ElementNotFound | Code::SessionRestored) {
            let request = SnapshotRequest { mode: SnapshotMode::Full, ..self.options.view.clone() };
            if let Ok(tab) = self.tab()
                && let Ok((state, _)) = self.view(&tab, &request, true).await
            {
                error.more.page = Some(FreshPage { state, events: self.take_events().await });
            }
        }
        error
    }

    /// What happened since the last reply. They count as told once the call's step is committed.
    pub async fn take_events(&self) -> Vec<Event> {
        self.store_downloads().await;
        let events = self.browsing.take_events();
        self.taken_events.lock().extend(events.iter().cloned());
        events
    }

    /// Keeps the ids that a watcher is about to see from being issued again after a recovery.
    pub async fn record_ids(&self) -> Result<()> {
        let next = self.browsing.shared.next_element_id.load(Ordering::Relaxed);
        self.node.store.tenant(&self.session.tenant).record_ids(self.session.id, next).await
    }

    /// Commits the call's step. A reply goes out only after this has succeeded.
    pub async fn record(&self, tool: &str, error: Option<Code>) -> Result<()> {
        let Self { node, session, browsing, .. } = self;
        session.mark_used();
        session.changed.notify_one();
        let shown_tab = *self.shown_tab.lock();
        let place = browsing.tab(None).ok().map(|tab| (tab.url(), tab.known_title()));
        let is_web_page = |url: &String| url.starts_with("http") && !url.ends_with(STORAGE_PATH);
        let step = NewStep {
            duration: self.started.elapsed(),
            url: browsing.tab(shown_tab).ok().map(|tab| tab.url()).filter(is_web_page),
            screenshot_id: *self.screenshot_id.lock(),
            place: place.filter(|(url, _)| is_web_page(url)),
            next_element_id: browsing.shared.next_element_id.load(Ordering::Relaxed),
            ..node.step(session, tool, error)
        };
        let recorded = self.timing.phase("db", node.store.tenant(&session.tenant).record_step(step)).await;
        let events = std::mem::take(&mut *self.taken_events.lock());
        if recorded.is_err() {
            events.into_iter().for_each(|event| browsing.report(event));
        } else if error == Some(Code::SessionRestored) || events.iter().any(|it| matches!(it, Event::Restored { .. })) {
            session.is_unseen.store(false, Ordering::Relaxed);
        }
        if !recorded.map_err(|error| error.after(self.progress.effect()))? {
            node.dismiss(session, None);
            return session.check_present().map_err(|error| error.after(self.progress.effect()));
        }
        session.view.lock().advance(std::mem::take(&mut *self.shown.lock()));
        Ok(())
    }
}
