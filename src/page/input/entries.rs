//! Watches the values that were entered, since a page can alter one later, as when its field is left.

use std::{sync::atomic::Ordering, time::Duration};

use crate::{
    contract::{Code, Error, Event, quote},
    page::{
        deadline::Deadline,
        script::{
            Answer,
            verdict::{Change, Review, ReviewEntries},
        },
        tab::{Script, Tab},
    },
};

/// Reports each change as an event. Returns an error if a field lost its value by being left.
pub async fn review(tab: &Tab, review: Review) -> Option<Error> {
    tab.check_usable().ok()?;
    let watched: Vec<_> = tab.read(|state| {
        let watched =
            state.documents().filter(|it| it.has_entries.load(Ordering::Relaxed) && !it.hung.load(Ordering::Relaxed));
        watched.cloned().collect()
    });
    let mut loss = None;
    for document in watched {
        let asked = Script(tab).ask(&document, ReviewEntries { review }, Deadline::after(Duration::ZERO).for_answer());
        let Ok(Answer::Given(reviewed)) = asked.await else { continue };
        document.has_entries.store(reviewed.is_watching, Ordering::Relaxed);
        for change in reviewed.changes {
            loss = loss.or(change.was_left.then(|| lost_by_leaving(&change, "Nothing after this was done.")));
            tab.report(Event::ValueChanged { field: change.field, value: change.value });
        }
    }
    loss
}

pub(super) fn lost_by_leaving(Change { field, value, .. }: &Change, consequence: &str) -> Error {
    let field = if field.is_empty() { "The field that had the focus".into() } else { quote(field) };
    let detail =
        format!("{field} did not keep its value when it was left. {consequence} If it offers options, use select.");
    Code::ValueNotKept.because(detail).with(|more| more.value.clone_from(value))
}
