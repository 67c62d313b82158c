//! Makes the page state of a reply, and notes what it shows the caller.

use super::{actions::Landing, core::Call};
use crate::{
    contract::{Code, ElementId, Error, PageState, Result},
    page::{AddressNumber, Loads, Ref, Snapshot, SnapshotRequest, Tab},
};

#[derive(Clone, Copy)]
pub struct Viewer<'a>(pub &'a Call);

impl Viewer<'_> {
    /// The page where an action ended.
    pub async fn page_state<T>(self, landing: &Landing<T>) -> Result<PageState> {
        let (tabs, request) = (self.0.tabs(), &self.0.options.snapshot);
        let tab = landing.tab.clone().map_or_else(|| tabs.get(None), Ok)?;
        let (state, _) = match self.snapshot(&tab, request, landing.settled).await {
            // A popup can close itself at any moment.
            Err(error) if error.code == Code::TabNotFound => self.snapshot(&*tabs.get(None)?, request, false).await?,
            taken => taken?,
        };
        Ok(PageState { http_status: landing.http_status(), ..state })
    }

    /// For a reply that must go out even if the page cannot be read. Its snapshot then says why.
    pub async fn page_state_or_reason<T>(self, landing: &Landing<T>) -> Result<PageState> {
        let error = match self.page_state(landing).await {
            Ok(state) => return Ok(state),
            Err(error) => error,
        };
        self.0.session.check_present()?;
        let tab = landing.tab.clone().or_else(|| self.0.tabs().get(None).ok());
        let Some(tab) = tab.filter(|_| !self.0.can_start_over()) else { return Err(error) };
        let Error { code, detail, .. } = error;
        let text = format!("(The page could not be read: {}. {detail})", code.name());
        Ok(self.describe(
            &tab,
            Snapshot { text, title: tab.known_title(), truncated: true, ..Snapshot::default() },
            false,
        ))
    }

    pub async fn snapshot(self, tab: &Tab, request: &SnapshotRequest, settled: bool) -> Result<(PageState, Vec<Ref>)> {
        let call = self.0;
        let previous = call.session.state().view(call.actor).baseline(tab.id);
        let deadline = call.progress.navigation_deadline();
        let taken = call.timed("snapshot", Snapshot::take(tab, request, previous, deadline)).await;
        let mut snapshot = taken.map_err(|error| Loads(call.drive(tab)).stop_if_late(error, deadline))?;
        let refs = std::mem::take(&mut snapshot.refs);
        Ok((self.describe(tab, snapshot, settled), refs))
    }

    /// Where a link led when the caller was last shown it.
    pub fn seen_address(self, link: ElementId) -> AddressNumber {
        self.0.session.state().view(self.0.actor).address_of(link)
    }

    /// Notes the links whose URLs the reply gives.
    pub fn show_links(self, links: impl IntoIterator<Item = (ElementId, AddressNumber)>) {
        self.0.draft.lock().shown.spelled_out.extend(links);
    }

    /// Notes the elements of a reply that has lines of the snapshot, but is no base for a diff.
    pub fn show_elements(self, elements: Vec<(ElementId, AddressNumber)>) {
        self.0.draft.lock().shown.elements = elements;
    }

    /// Notes that the reply says that this link has changed.
    pub fn show_changed_link(self, link: ElementId) {
        self.0.draft.lock().shown.changed_link = Some(link);
    }

    fn describe(self, tab: &Tab, snapshot: Snapshot, settled: bool) -> PageState {
        let (dialog, snapshot_id) = (tab.dialog(), snapshot.baseline.as_ref().map(|baseline| baseline.id.clone()));
        let mut draft = self.0.draft.lock();
        draft.shown_tab = Some(tab.id);
        draft.shown.baseline = snapshot.baseline.map(|baseline| (tab.id, baseline));
        draft.shown.elements = snapshot.addresses;
        PageState {
            session_id: self.0.session.id(),
            tab_id: tab.id,
            document_id: tab.document_id(),
            url: tab.url(),
            title: snapshot.title,
            http_status: None,
            snapshot: snapshot.text,
            snapshot_id,
            diff: snapshot.is_diff,
            element_count: snapshot.element_count,
            truncated: snapshot.truncated,
            next_offset: snapshot.next_offset,
            settled: settled && dialog.is_none(),
            dialog,
        }
    }
}
