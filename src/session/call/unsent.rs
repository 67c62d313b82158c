//! A session's drafts, as a call needs them.

use super::core::Call;
use crate::{
    contract::TabId,
    page::{HeldValue, locator},
    session::drafts::Entry,
};

/// Enough of a text to tell that a field still has it.
const COMPARED_CHARS: usize = 20;

/// What the tab lost at a restore, and has not been given again.
pub fn of_tab(call: &Call, tab: TabId) -> Vec<Entry> {
    call.session.drafts.lock().unsent().filter(|entry| entry.tab == tab).cloned().collect()
}

/// Forgets what belongs to pages that have been left.
pub(in crate::session) fn keep_to_open_pages(call: &Call) {
    let shown: Vec<_> = call.tabs().list().open.iter().map(|tab| tab.page()).collect();
    // A browser that quits closes its tabs first.
    if !call.context.has_crashed() && !shown.is_empty() {
        call.session.drafts.lock().keep_to(&shown);
    }
}

/// Also forgets the values that a page has taken out of their fields, as it does once it has sent them.
pub(super) async fn review(call: &Call) {
    keep_to_open_pages(call);
    let entries = {
        let mut drafts = call.session.drafts.lock();
        if !std::mem::take(&mut drafts.needs_review) {
            return;
        }
        // Many pages empty a file input while its file still waits to be attached.
        let held = drafts.entries.iter().filter(|it| it.document.is_some() && it.action() != Some("upload"));
        held.cloned().collect::<Vec<_>>()
    };
    for tab in call.tabs().list().open {
        let own = entries.iter().filter(|entry| entry.tab == tab.id);
        let (ids, values): (Vec<_>, Vec<_>) = own.filter_map(|entry| Some((entry.id, held_value(entry)?))).unzip();
        let Ok(are_held) = locator::are_held(&tab, &values, call.progress.element_deadline()).await else {
            call.session.drafts.lock().needs_review = true;
            continue;
        };
        let gone: Vec<_> = ids.into_iter().zip(are_held).filter_map(|(id, is_held)| (!is_held).then_some(id)).collect();
        call.session.drafts.lock().entries.retain(|entry| !gone.contains(&entry.id));
    }
}

fn held_value(entry: &Entry) -> Option<HeldValue> {
    let shown = entry.value.as_deref();
    let checked = (entry.action() == Some("check")).then_some(shown == Some("checked"));
    // A scripted select shows its choice beside its control.
    let text = shown.filter(|_| !matches!(entry.action(), Some("check" | "select")));
    let text = text.map(|text| text.trim().lines().next().unwrap_or_default().chars().take(COMPARED_CHARS).collect());
    Some(HeldValue { target: entry.target.clone()?, text, checked })
}
