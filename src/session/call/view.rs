//! Makes the page state of a reply, and notes what it shows the caller.

use super::{actions::Landing, core::Call};
use crate::{
    contract::{Code, ElementId, Error, PageState, PlaceField, Result},
    page::{AddressNumber, Ref, Snapshot, SnapshotMode, SnapshotRequest, Tab, likeness, loads, pending},
    session::{held_writes, state::Actor},
};

/// The page where an action ended.
pub async fn page_state<T>(call: &Call, landing: &Landing<T>) -> Result<PageState> {
    let (tabs, request) = (call.tabs(), &call.options.snapshot);
    let tab = landing.tab.clone().map_or_else(|| tabs.get(None), Ok)?;
    let (state, _) = match take_snapshot(call, &tab, request, landing.settled).await {
        // A popup can close itself at any moment.
        Err(error) if error.code == Code::TabNotFound => take_snapshot(call, &*tabs.get(None)?, request, false).await?,
        taken => taken?,
    };
    Ok(PageState { http_status: landing.http_status(), ..state })
}

/// For a reply that must go out even if the page cannot be read. Its snapshot then says why.
pub async fn page_state_or_reason<T>(call: &Call, landing: &Landing<T>) -> Result<PageState> {
    let error = match page_state(call, landing).await {
        Ok(state) => return Ok(state),
        Err(error) => error,
    };
    call.session.check_present()?;
    let tab = landing.tab.clone().or_else(|| call.tabs().get(None).ok());
    let Some(tab) = tab.filter(|_| !call.can_start_over()) else { return Err(error) };
    let Error { code, detail, .. } = error;
    let text = format!("(The page could not be read: {}. {detail})", code.name());
    Ok(describe(
        call,
        &tab,
        SnapshotMode::Full,
        Snapshot { text, title: tab.known_title(), truncated: true, ..Snapshot::default() },
        vec!["a reading of the page".into()],
    ))
}

pub async fn take_snapshot(
    call: &Call,
    tab: &Tab,
    request: &SnapshotRequest,
    settled: bool,
) -> Result<(PageState, Vec<Ref>)> {
    // It is asked first, so that a page which owes nothing is read after its last work.
    let mut pending = pending::names(tab).await;
    pending.extend(call.context.downloads.is_under_way().then(|| "a download".to_owned()));
    pending.extend(held_writes::names(&call.session));
    if !settled && pending.is_empty() {
        pending.push("changes to the page".into());
    }
    let previous = call.session.state().view(call.actor).baseline(tab.id);
    let deadline = call.progress.navigation_deadline();
    let taken = call.timed("snapshot", Snapshot::take(tab, request, previous, deadline)).await;
    let mut snapshot = taken.map_err(|error| loads::stop_if_late(call.drive(tab), error, deadline))?;
    let refs = std::mem::take(&mut snapshot.refs);
    Ok((describe(call, tab, request.mode, snapshot, pending), refs))
}

/// Before an action, notes what the page has come to show, if the caller's last look left no snapshot of that. It may
/// be what the caller was waiting for.
pub(super) async fn note_last_look(call: &Call) {
    let Ok(tab) = call.tab() else { return };
    if call.actor == Actor::Agent && call.session.state().view(call.actor).has_unknown_look(tab.id) {
        let whole = likeness::whole_snapshot(&tab, call.progress.element_deadline()).await;
        call.session.state().view(call.actor).note_look(whole.ok().flatten().map(|whole| (tab.id, whole)));
    }
}

/// Where a link led when the caller was last shown it.
pub fn seen_address(call: &Call, link: ElementId) -> AddressNumber {
    call.session.state().view(call.actor).address_of(link)
}

/// Notes the links whose URLs the reply gives.
pub fn show_links(call: &Call, links: impl IntoIterator<Item = (ElementId, AddressNumber)>) {
    call.draft.lock().shown.spelled_out.extend(links);
}

/// Notes the elements of a reply that has lines of the snapshot, but is no base for a diff.
pub fn show_elements(call: &Call, elements: Vec<(ElementId, AddressNumber)>) {
    call.draft.lock().shown.elements = elements;
}

/// Notes that the reply says that this link has changed.
pub fn show_changed_link(call: &Call, link: ElementId) {
    call.draft.lock().shown.changed_link = Some(link);
}

fn describe(call: &Call, tab: &Tab, mode: SnapshotMode, snapshot: Snapshot, mut pending: Vec<String>) -> PageState {
    let (dialog, snapshot_id) = (tab.dialog(), snapshot.baseline.as_ref().map(|baseline| baseline.id.clone()));
    if dialog.is_some() {
        pending = vec!["the answer to a dialog".into()];
    }
    let (document_id, url) = (tab.document_id(), tab.url());
    let place = vec![
        (PlaceField::TabId, tab.id.to_string()),
        (PlaceField::DocumentId, document_id.clone()),
        (PlaceField::Url, url.clone()),
        (PlaceField::Title, snapshot.title.clone()),
    ];
    let is_brief = call.requester.is_model && mode != SnapshotMode::Full;
    let unchanged = if is_brief { call.session.state().view(call.actor).unchanged_among(&place) } else { Vec::new() };
    let mut draft = call.draft.lock();
    (draft.shown_tab, draft.shown.place) = (Some(tab.id), Some(place));
    draft.shown.baseline = snapshot.baseline.map(|baseline| (tab.id, baseline));
    draft.shown.elements = snapshot.addresses;
    PageState {
        session_id: call.session.id(),
        tab_id: tab.id,
        document_id,
        url,
        title: snapshot.title,
        http_status: None,
        snapshot: snapshot.text,
        snapshot_id,
        diff: snapshot.is_diff,
        snapshot_note: snapshot.note,
        unchanged,
        element_count: snapshot.element_count,
        truncated: snapshot.truncated,
        next_offset: snapshot.next_offset,
        settled: pending.is_empty(),
        pending,
        dialog,
    }
}
