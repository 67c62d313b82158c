//! A session's drafts, as a call needs them.

use std::collections::HashMap;

use super::core::Call;
use crate::{
    contract::{ActionName, TabId},
    page::{HeldValue, PageAt, fields},
    session::drafts::{Entry, SinceReview, Unkept, name_of},
};

/// What the tab lost at a restore, and has not been given again.
pub fn of_tab(call: &Call, tab: TabId) -> Vec<Entry> {
    call.session.drafts.lock().unsent().filter(|entry| entry.tab == tab).cloned().collect()
}

/// Forgets what belongs to pages that have been left.
fn keep_to_open_pages(call: &Call) {
    let shown: Vec<_> = call.tabs().list().open.iter().map(|tab| tab.page()).collect();
    // A browser that quits closes its tabs first.
    if !call.context.has_crashed() && !shown.is_empty() {
        call.session.drafts.lock().keep_to(&shown);
    }
}

/// Also compares the entries with their fields, if anything may have changed those.
pub(in crate::session) async fn review(call: &Call) {
    keep_to_open_pages(call);
    let since = std::mem::take(&mut call.session.drafts.lock().since_review);
    for tab in call.tabs().list().open {
        let page = tab.page();
        call.session.drafts.lock().note_asking(tab.id, tab.dialog().is_some());
        let values = values_to_review(&call.session.drafts.lock().entries, &page, since);
        if values.is_empty() {
            continue;
        }
        let holdings = fields::holding_of(&tab, &values, call.progress.element_deadline()).await;
        let mut drafts = call.session.drafts.lock();
        match holdings {
            Ok(holdings) => {
                // Where text was added to a field, its last entry says what it holds.
                let found = values.iter().zip(holdings).filter_map(|(value, it)| Some((value.element?, it)));
                drafts.take_review(&page, &found.collect::<HashMap<_, _>>(), since);
            }
            Err(_) if tab.dialog().is_some() => drafts.since_review = since,
            // A page that gives no answer keeps its values.
            Err(_) => {}
        }
    }
}

/// Names the controls that have changed although no command entered a value, as by a click in a calendar.
pub(in crate::session) async fn note_other_changes(call: &Call) {
    for tab in call.tabs().list().open {
        let Some(known) = call.session.drafts.lock().known_fields(tab.id) else { continue };
        for field in fields::changed_besides(&tab, &known, call.progress.element_deadline()).await.unwrap_or_default() {
            call.session.drafts.lock().note_unkept(tab.id, Unkept::Edit(name_of(&field)));
        }
    }
}

fn values_to_review(entries: &[Entry], page: &PageAt, since: SinceReview) -> Vec<HeldValue> {
    let own = entries.iter().filter(|entry| entry.document.as_ref() == Some(&page.document));
    let due = own.filter(|entry| since != SinceReview::Nothing || entry.url != page.url);
    let value = |entry: &Entry| {
        let is_check = entry.action == ActionName::Check;
        // A search costs a walk of the page, and matters only where a missing field would be forgotten.
        let is_searched = since == SinceReview::Write || entry.url != page.url;
        HeldValue {
            element: entry.field,
            target: entry.target.clone().filter(|_| is_searched),
            text: entry.value.clone().filter(|_| !is_check),
            checked: is_check.then_some(entry.value.as_deref() == Some("checked")),
            is_choice: matches!(entry.action, ActionName::Select | ActionName::Upload),
        }
    };
    due.map(value).collect()
}
