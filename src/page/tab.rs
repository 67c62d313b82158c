use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{
    Deadline, Mark, Progress, Shared, Source,
    diff::Baseline,
    document::Document,
    setup,
    state::{End, Loading, OpenDialog, State},
};
use crate::{
    cdp::{
        CdpError, Channel, Event,
        commands::{
            CaptureScreenshot, CloseTarget, GetTargetInfo, HandleJavaScriptDialog, Picture, RunIfWaitingForDebugger,
        },
        events::DialogOpened,
    },
    contract::{self, Code, Dialog, DialogKind, Error, Result, TabId, clip, quote},
};

const MAX_DIALOG_CHARS: usize = 2_000;
const MAX_URL_CHARS: usize = 8_192;

pub struct Tab {
    pub id: TabId,
    /// Also the id of its main frame.
    pub target_id: String,
    pub opener: Option<TabId>,
    pub opened: Mark,
    pub channel: Channel,
    pub(super) shared: Arc<Shared>,
    pub(super) state: watch::Sender<State>,
    pub(super) baseline: Mutex<Baseline>,
    latest_action: Mutex<Mark>,
    camera: tokio::sync::Mutex<()>,
}

impl Tab {
    /// Takes over a new target, and lets it run.
    pub fn attach(
        id: TabId,
        channel: Channel,
        target_id: String,
        opener: Option<TabId>,
        shared: Arc<Shared>,
    ) -> Arc<Self> {
        let mut state = State::new(target_id.clone());
        state.set_loading(opener.map(|_| Loading::requested()));
        let (state, opened) = (watch::Sender::new(state), Mark::now());
        let (baseline, latest_action) = (Mutex::default(), Mutex::new(opened));
        let camera = tokio::sync::Mutex::default();
        let tab =
            Arc::new(Self { id, target_id, opener, opened, channel, shared, state, baseline, latest_action, camera });
        setup::prepare_window(&tab.channel, &tab.shared);
        tab.watch_frames(tab.channel.clone());
        tab
    }

    fn watch_frames(self: &Arc<Self>, channel: Channel) {
        let (tab, own): (Weak<Self>, _) = (Arc::downgrade(self), channel.clone());
        channel.listen(Arc::new(move |event| {
            if let Some(tab) = tab.upgrade() {
                tab.handle(&own, event);
            }
        }));
        setup::prepare_frames(&channel, &self.shared);
        channel.send(RunIfWaitingForDebugger(None));
    }

    fn handle(self: &Arc<Self>, channel: &Channel, event: Event) {
        if let Some(observer) = self.shared.observer.upgrade() {
            observer.saw(&Source { tab: Some(self.id), worker_url: None }, &event);
        }
        if matches!(event, Event::Committed(_)) && self.read(|state| state.had_cross_site_frame) {
            setup::renew_locale(channel, &self.shared);
            setup::wake_worlds(channel);
        }
        match event {
            Event::Attached(child) if child.target_info.r#type == "iframe" => {
                self.state.send_modify(|state| state.had_cross_site_frame = true);
                self.watch_frames(channel.to_target(&child.session_id));
            }
            Event::Attached(child) => {
                let source = Source { tab: Some(self.id), worker_url: Some(child.target_info.url) };
                setup::watch_worker(channel.to_target(&child.session_id), source, self.shared.observer.clone());
            }
            Event::RequestPaused(request) => super::storage::answer_with_empty_page(channel, request),
            Event::DialogOpened(dialog) => self.open_dialog(channel, dialog),
            Event::Crashed(_) if *channel == self.channel => self.end(End::Crashed),
            Event::Crashed(_) => self.state.send_modify(|state| state.drop_documents(|it| it.channel == *channel)),
            Event::Disconnected => self.end(End::BrowserGone),
            event => drop(self.state.send_if_modified(|state| state.apply(channel, event))),
        }
    }

    fn open_dialog(&self, channel: &Channel, opened: DialogOpened) {
        let (kind, message) = (opened.r#type, clip(&opened.message, MAX_DIALOG_CHARS));
        let is_overruled = kind == DialogKind::Beforeunload && self.read(|state| state.leaving);
        if kind == DialogKind::Alert || is_overruled {
            channel.send(HandleJavaScriptDialog { accept: true, prompt_text: None });
        } else {
            let dialog =
                OpenDialog { shown: Dialog { kind, message: message.clone() }, default_text: opened.default_prompt };
            self.state.send_modify(|state| state.dialog = Some(dialog));
        }
        if kind == DialogKind::Alert {
            self.report(contract::Event::Dialog { tab_id: self.id, dialog_type: kind, message });
        }
    }

    pub async fn answer_dialog(&self, accept: bool, text: Option<String>, progress: &Progress) -> Result<()> {
        let open = self.read(|state| state.dialog.as_ref().map(|it| (it.shown.kind, it.default_text.clone())));
        let Some((kind, default_text)) = open else {
            return Err(Error::invalid("No dialog is open in this tab. An alert is accepted without being asked."));
        };
        progress.touch()?;
        self.state.send_modify(|state| {
            state.dialog = None;
            if kind == DialogKind::Beforeunload {
                state.set_loading(accept.then(Loading::requested));
            }
        });
        let answered = self.channel.call(HandleJavaScriptDialog { accept, prompt_text: text.or(default_text) });
        self.finish(progress.element_deadline(), answered).await.map(drop)
    }

    pub(super) fn report(&self, event: contract::Event) {
        if let Some(observer) = self.shared.observer.upgrade() {
            observer.report(event);
        }
    }

    fn end(&self, end: End) {
        self.state.send_modify(|state| {
            state.end = Some(end);
            state.dialog = None;
            state.set_loading(None);
            state.drop_documents(|_| true);
        });
    }

    /// Wakes whatever waits on a tab that has gone.
    pub fn mark_closed(&self) {
        self.end(End::Closed);
    }

    /// Closes the tab without asking the page.
    pub fn close(&self, browser: &Channel) {
        browser.send(CloseTarget { target_id: self.target_id.clone() });
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.state.borrow())
    }

    /// Waits until `read` gives a value. It has no deadline of its own, so it belongs in a race.
    pub(super) async fn until<T>(&self, read: impl Fn(&State) -> Option<T>) -> T {
        let mut changes = self.state.subscribe();
        loop {
            if let Some(value) = read(&changes.borrow_and_update()) {
                return value;
            }
            // The sender is in `self`, so it outlives this wait.
            let _ = changes.changed().await;
        }
    }

    /// Runs `work` until the deadline, or until the tab cannot go on.
    pub(super) async fn race<T>(&self, deadline: Deadline, work: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            interruption = self.until(|state| self.interruption(state)) => Err(interruption),
            () = tokio::time::sleep_until(deadline.at) => Err(Code::Timeout.because(format!(
                "The page did not answer within {} ms; a script may be keeping it busy. \
                 Try again, navigate away, or close the tab.",
                deadline.span.as_millis()
            ))),
        }
    }

    /// Waits for the reply to a protocol call.
    pub(super) async fn finish<T>(
        &self,
        deadline: Deadline,
        call: impl Future<Output = Result<T, CdpError>>,
    ) -> Result<T> {
        self.race(deadline.for_answer(), call).await?.map_err(|cause| self.explain(cause))
    }

    /// The live view takes no turn, and Chromium garbles a picture that overlaps another.
    pub(super) async fn take_picture(&self, capture: CaptureScreenshot) -> Result<Picture, CdpError> {
        let _camera = self.camera.lock().await;
        self.channel.call(capture).await
    }

    pub(super) fn explain(&self, cause: CdpError) -> Error {
        match cause {
            CdpError::Closed => self.ended(End::BrowserGone),
            CdpError::Detached => self.ended(End::Closed),
            CdpError::Unanswered => Code::Timeout.because("The browser did not answer. Try again."),
            CdpError::Refused(_) | CdpError::Unreadable(_) => self.check_usable().err().unwrap_or_else(|| {
                Code::InvalidResponse.because(format!("The browser could not do it: {cause}. Try again."))
            }),
        }
    }

    /// Fails if the tab has ended or a dialog holds it.
    pub fn check_usable(&self) -> Result<()> {
        self.read(|state| self.interruption(state)).map_or(Ok(()), Err)
    }

    fn interruption(&self, state: &State) -> Option<Error> {
        let held = state.dialog.as_ref().map(|OpenDialog { shown, .. }| {
            let (kind, message) = (shown.kind, quote(&shown.message));
            Code::DialogOpen.because(format!("A {kind} dialog is open: {message}. Answer it with the dialog tool."))
        });
        state.end.map(|end| self.ended(end)).or(held)
    }

    fn ended(&self, end: End) -> Error {
        match end {
            End::Closed => Code::TabNotFound.because(format!("{} has closed. list_tabs shows the others.", self.id)),
            End::Crashed => Code::TabCrashed
                .because("The page crashed, perhaps for using too much memory. Navigate or reload, or close the tab."),
            End::BrowserGone => {
                Code::TabCrashed.because("The browser crashed. Take a snapshot: that restores the session.")
            }
        }
    }

    /// The main frame's document, once it has one.
    pub(super) async fn document(&self, deadline: Deadline) -> Result<Arc<Document>> {
        self.race(deadline.for_answer(), self.until(State::document)).await
    }

    /// Resolves when a new tab can take a navigation without delay.
    pub async fn warmed_up(&self, deadline: Deadline) -> Result<()> {
        self.document(deadline).await.map(drop)
    }

    /// Makes a blank tab quick to read its first page.
    pub fn rehearse(&self) {
        if let Some(document) = self.read(State::document) {
            self.tell(&document, "rehearse");
        }
    }

    pub fn url(&self) -> String {
        self.read(|state| clip(&state.url, MAX_URL_CHARS))
    }

    pub fn repeatable_url(&self) -> Option<String> {
        self.read(|state| state.repeatable_url.clone())
    }

    pub fn document_id(&self) -> String {
        self.read(|state| format!("doc_{}", state.loader_id.get(..12).unwrap_or_default().to_ascii_lowercase()))
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.read(|state| state.dialog.as_ref().map(|dialog| dialog.shown.clone()))
    }

    pub fn has_frame(&self, frame_id: &str) -> bool {
        self.read(|state| state.frames.contains_key(frame_id))
    }

    pub fn requested_popup_since(&self, mark: Mark) -> bool {
        self.read(|state| state.popup_requested >= Some(mark.at))
    }

    pub fn requested_download_since(&self, mark: Mark) -> bool {
        self.read(|state| {
            let attempt = state.attempt.as_ref().filter(|attempt| attempt.since >= mark.at);
            let became_one =
                attempt.is_some_and(|it| it.status.is_some_and(super::navigate::has_content) && it.error.is_some());
            became_one || state.download_requested >= Some(mark.at)
        })
    }

    /// When the work of the next action begins. Answering a dialog carries on the action that opened it.
    pub fn begin_action(&self) -> Mark {
        setup::renew_locale(&self.channel, &self.shared);
        let mut latest = self.latest_action.lock();
        if self.dialog().is_none() {
            *latest = Mark::now();
        }
        Mark { at: Mark::now().at, ..*latest }
    }

    /// The title as of the latest look at the page.
    pub fn known_title(&self) -> String {
        self.read(|state| state.title.clone())
    }

    /// The title as the browser knows it, which works while the page is busy or held by a dialog.
    pub async fn title(&self) -> String {
        let asked = tokio::time::timeout(Duration::from_secs(1), self.channel.call(GetTargetInfo {})).await;
        let info = asked.ok().and_then(Result::ok).map(|reply| reply.target_info);
        // For a page without a title, the browser gives its address.
        let title = info.filter(|info| !info.url.trim_end_matches('/').ends_with(info.title.trim_end_matches('/')));
        title.map_or_else(|| self.known_title(), |info| clip(&info.title, 500))
    }
}
