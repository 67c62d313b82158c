//! A tab: its way to the browser, its state, and waits that end when the tab cannot go on.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tokio::sync::watch;
use uuid::Uuid;

use super::{
    arrival::{Arrival, expects_download},
    document::{Document, Element, stale},
    environment::TabEnvironment,
    frame::Loading,
    looks::Looks,
    prompts::OpenDialog,
    state::{End, TabState},
};
use crate::{
    cdp::{
        CdpError, Channel,
        commands::{CloseTarget, GetNavigationHistory},
    },
    contract::{self, Code, Dialog, ElementId, Error, Result, TabId, clip, quote},
    page::{
        action_notes::PageAt,
        deadline::{Deadline, Mark},
    },
    secret::Concealed,
};

const MAX_URL_CHARS: usize = 8_192;

pub struct Tab {
    pub id: TabId,
    /// Also the id of its main frame.
    pub target_id: String,
    pub opener: Option<TabId>,
    pub opened: Mark,
    pub channel: Channel,
    pub(in crate::page) environment: Arc<TabEnvironment>,
    pub(super) picture_turn: tokio::sync::Mutex<()>,
    pub(in crate::page) looks: parking_lot::Mutex<Looks>,
    state: watch::Sender<TabState>,
}

impl Tab {
    pub(super) fn new(
        id: TabId,
        channel: Channel,
        target_id: String,
        opener: Option<TabId>,
        environment: Arc<TabEnvironment>,
    ) -> Self {
        let mut state = TabState::new(target_id.clone());
        state.set_loading(opener.map(|_| Loading::requested()));
        let (opened, picture_turn) = (state.latest_action().began(), tokio::sync::Mutex::default());
        let (looks, state) = (Default::default(), watch::Sender::new(state));
        Self { id, target_id, opener, opened, channel, environment, picture_turn, looks, state }
    }

    pub(in crate::page) fn report(&self, event: contract::Event) {
        if let Some(observer) = self.environment.observer.upgrade() {
            observer.report(event);
        }
    }

    pub(in crate::page) fn concealed(&self) -> Arc<Concealed> {
        self.environment.concealed.lock().clone()
    }

    pub(super) fn end(&self, end: End) {
        self.update(|state| state.note_end(end));
    }

    /// Wakes whatever waits on a tab that has gone.
    pub fn mark_closed(&self) {
        self.end(End::Closed);
    }

    /// Closes the tab without asking the page.
    pub fn close(&self, browser: &Channel) {
        browser.send(CloseTarget { target_id: self.target_id.clone() });
    }

    pub(in crate::page) fn read<T>(&self, read: impl FnOnce(&TabState) -> T) -> T {
        read(&self.state.borrow())
    }

    pub(in crate::page) fn update(&self, change: impl FnOnce(&mut TabState)) {
        self.state.send_modify(change);
    }

    /// For a change that nobody waits for.
    pub(in crate::page) fn update_quietly<T: Default>(&self, change: impl FnOnce(&mut TabState) -> T) -> T {
        let mut result = T::default();
        self.state.send_if_modified(|state| {
            result = change(state);
            false
        });
        result
    }

    /// Wakes those who wait only if `change` returns true, and returns the same.
    pub(in crate::page) fn update_if(&self, change: impl FnOnce(&mut TabState) -> bool) -> bool {
        self.state.send_if_modified(change)
    }

    /// Waits until `read` gives a value. It has no deadline of its own, so it belongs in a race.
    pub(in crate::page) async fn until<T>(&self, read: impl Fn(&TabState) -> Option<T>) -> T {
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
    pub(in crate::page) async fn race<T>(&self, deadline: Deadline, work: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            interruption = self.until(|state| self.interruption(state)) => Err(interruption),
            () = tokio::time::sleep_until(deadline.at) => Err(Code::Timeout.because(format!(
                "The page did not answer within {} ms; a script may be keeping it busy. \
                 Take a snapshot to see whether it is free again, or navigate away, or close the tab.",
                deadline.span.as_millis()
            ))),
        }
    }

    /// Lets time pass, unless a dialog opens or the tab ends.
    pub(in crate::page) async fn keep_still(&self, span: Duration) -> Result<()> {
        if span.is_zero() {
            return Ok(());
        }
        match self.race(Deadline::after(span), std::future::pending()).await {
            Err(error) if error.code == Code::Timeout => Ok(()),
            interrupted => interrupted,
        }
    }

    /// Waits for the reply to a protocol call.
    pub(in crate::page) async fn finish<T>(
        &self,
        deadline: Deadline,
        call: impl Future<Output = Result<T, CdpError>>,
    ) -> Result<T> {
        self.race(deadline.for_answer(), call).await?.map_err(|cause| self.explain(cause))
    }

    pub(in crate::page) fn explain(&self, cause: CdpError) -> Error {
        match cause {
            CdpError::Closed => self.ended(End::BrowserGone),
            CdpError::Detached => self.ended(End::Closed),
            CdpError::Unanswered => Code::Timeout.because("The browser did not answer. Try again."),
            CdpError::Refused(_) | CdpError::Unreadable(_) => self.check_usable().err().unwrap_or_else(|| {
                Code::InvalidResponse.because(format!("The browser could not do it: {cause}. Try again."))
            }),
        }
    }

    /// Fails if the tab has ended, or a dialog or an approval holds it.
    pub fn check_usable(&self) -> Result<()> {
        self.read(|state| self.interruption(state)).map_or(Ok(()), Err)
    }

    fn interruption(&self, state: &TabState) -> Option<Error> {
        let held = state.prompts().dialog().map(|OpenDialog { shown, .. }| {
            let (kind, message) = (shown.kind, quote(&shown.message));
            Code::DialogOpen.because(format!("A {kind} dialog is open: {message}. Answer it with the dialog tool."))
        });
        let unapproved = state.prompts().approval().map(|_| {
            Code::ApprovalPending.because(
                "The page's request waits for a person's approval, and the page cannot be read or used until then. \
                 The act command wait ends at the answer. Navigating gives the request up.",
            )
        });
        state.end().map(|end| self.ended(end)).or(held).or(unapproved)
    }

    pub fn hold_for_approval(&self, id: Uuid) {
        self.update(|state| state.prompts_mut().set_approval(Some(id)));
    }

    /// Does nothing if the page has sent another form since.
    pub fn release_from_approval(&self, id: Uuid) {
        self.update(|state| {
            let other = state.prompts().approval().filter(|held| *held != id);
            state.prompts_mut().set_approval(other);
        });
    }

    pub fn awaits_approval(&self) -> bool {
        self.read(|state| state.prompts().approval().is_some())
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
    pub(in crate::page) async fn document(&self, deadline: Deadline) -> Result<Arc<Document>> {
        self.race(deadline.for_answer(), self.until(TabState::document)).await
    }

    pub(in crate::page) fn element(&self, id: ElementId) -> Result<Element> {
        let owned_by =
            |document: &Arc<Document>| Some(Element { local: document.local(id)?, document: document.clone() });
        self.read(|state| state.documents().find_map(owned_by)).ok_or_else(|| {
            if (1..self.environment.next_element_id.load(Ordering::Relaxed)).contains(&id.0) {
                return stale(id);
            }
            Code::ElementNotFound.because(format!("No element has had the id {id}. Use one from the snapshot."))
        })
    }

    pub fn login_origin(&self) -> Option<String> {
        self.read(|state| state.location().login_origin())
    }

    /// Says whose action comes next. An agent's action closes the picker that a person has left open.
    pub fn note_actor(&self, is_person: bool) {
        self.update_quietly(|state| {
            state.latest_action_mut().note_actor(is_person);
            if !is_person {
                state.prompts_mut().set_picker(None);
            }
        });
    }

    pub fn url(&self) -> String {
        self.read(|state| clip(state.location().url(), MAX_URL_CHARS))
    }

    pub fn repeatable_url(&self) -> Option<String> {
        self.read(|state| state.location().repeatable_url().map(str::to_owned))
    }

    pub fn document_id(&self) -> String {
        self.read(|state| state.location().document_id())
    }

    pub fn page(&self) -> PageAt {
        let is_repeatable = self.read(|state| state.location().shown_request().is_none_or(|visit| visit.is_get));
        PageAt { tab: self.id, document: self.document_id(), url: self.url(), is_repeatable }
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.read(|state| state.prompts().dialog().map(|dialog| dialog.shown.clone()))
    }

    /// Whether another page is on its way.
    pub fn is_loading(&self) -> bool {
        self.read(|state| state.loading().is_some())
    }

    pub fn is_resting(&self) -> bool {
        self.read(TabState::is_resting)
    }

    pub fn has_frame(&self, frame_id: &str) -> bool {
        self.read(|state| state.frames().get(frame_id).is_some())
    }

    pub fn requested_popup_since(&self, mark: Mark) -> bool {
        self.read(|state| state.latest_action().requested_popup_since(mark))
    }

    pub fn opened_external_link_since(&self, mark: Mark) -> bool {
        self.read(|state| state.latest_action().opened_external_link_since(mark))
    }

    pub fn requested_download_since(&self, mark: Mark) -> bool {
        self.read(|state| expects_download(state, mark))
    }

    pub fn arrival(&self, since: Mark) -> Arrival {
        self.read(|state| Arrival::of(state, since))
    }

    /// Whether the browser's own error page stands in for a page that gave no reply.
    pub fn shows_load_failure(&self) -> bool {
        self.read(|state| state.location().shown_request().is_some_and(|it| it.status.is_none() && it.error.is_some()))
    }

    /// The title as of the latest look at the page.
    pub fn known_title(&self) -> String {
        self.read(|state| state.location().title().to_owned())
    }

    /// The title as the browser knows it, which works while the page is busy or held by a dialog. It counts as a look.
    pub async fn title(&self) -> String {
        let document = self.document_id();
        // A target's own title would be the address, passwords and all, for a page that has none.
        let asked = tokio::time::timeout(Duration::from_secs(1), self.channel.call(GetNavigationHistory {})).await;
        let history = asked.ok().and_then(Result::ok);
        let entry = history.and_then(|history| history.entries.into_iter().nth(history.current_index));
        if let Some(entry) = entry.filter(|entry| !entry.title.is_empty()) {
            // A secret must go before the text is cut, or a part of it would stay.
            let title = clip(&self.concealed().redactor().apply(&entry.title), 500);
            self.update_quietly(|state| {
                if state.location().document_id() == document {
                    state.note_title(&title);
                }
            });
        }
        self.known_title()
    }
}
