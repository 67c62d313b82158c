//! Keeps a session's drafts up to date with what its actions have entered, and where they have led.

use serde_json::{Value, json};

use super::{action::ActionRecord, deed::Deed};
use crate::{
    contract::{ActionName, Effect, object_of},
    session::{
        core::Session,
        drafts::{Entry, SinceReview, Unkept, name_of_field},
    },
};

/// `variable` is the key that the deed's text has in the script.
pub(super) fn note(session: &Session, record: &ActionRecord, deed: Option<&Deed>, variable: Option<String>) {
    let Some((from, to)) = &record.notes.pages else { return };
    let entry = deed.filter(|_| record.is_done() && from.document == to.document).and_then(entry_of);
    let is_navigation = deed.is_some_and(|deed| deed.action == ActionName::Navigate);
    let mut drafts = session.drafts.lock();
    if record.effect == Effect::Started && !is_navigation {
        drafts.touch(from);
        // Such text may be a terminal's command or its password, so it is only named.
        if deed.is_some_and(|deed| deed.action == ActionName::Type && !deed.has_target) {
            drafts.note_unkept(from.tab, Unkept::ToFocus);
        }
        if record.is_by_person {
            drafts.note_unkept(from.tab, Unkept::ByPerson);
        }
        // An entry has just been checked, but ticking one box may untick another.
        if entry.as_ref().is_none_or(|entry| entry.action == ActionName::Check) {
            drafts.since_review = drafts.since_review.max(SinceReview::Input);
        }
    }
    if !record.notes.own_writes.is_empty() {
        drafts.since_review = SinceReview::Write;
    }
    let is_entry = entry.is_some();
    if let Some(entry) = entry {
        let (id, variable) = record.repeats.as_ref().map_or((entry.id, variable), |it| (it.id, it.variable.clone()));
        // A page may show a password by moving it to a plain field.
        let is_password = entry.value.as_ref().is_some_and(|text| session.journal.passwords.is_in(text));
        let (value, input) = if is_password { (None, None) } else { (entry.value, entry.input) };
        drafts.add(Entry { id, variable, value, input, ..entry });
    }
    let asked = record.fields.get("url").and_then(Value::as_str).filter(|_| is_navigation);
    if from.url != to.url && record.is_done() {
        drafts.follow(to, |page| match asked {
            Some(asked) => page.ends_with(asked),
            None => page != from.url || is_entry || record.fields.get("history").is_some_and(|to| to == "reload"),
        });
    }
}

fn entry_of(deed: &Deed) -> Option<Entry> {
    let (record, (page, _)) = (deed.record, deed.record.notes.pages.as_ref()?);
    let (field, mut input) = (deed.element()?, deed.input());
    input.retain(|name, _| !name.starts_with("timeout"));
    // A click on a radio button that is chosen already changes nothing, but is the caller's choice all the same.
    let action =
        if deed.action == ActionName::Click && field.group.is_some() { ActionName::Check } else { deed.action };
    let (value, input) = match (deed.action, deed.typed(), record.notes.held.clone()) {
        _ if record.notes.is_sent_as_typed => return None,
        (ActionName::Fill, None, _) => (None, Some(input)),
        (ActionName::Fill | ActionName::Type, Some(_), _) if record.is_text_private => (None, None),
        (ActionName::Fill | ActionName::Type, Some((_, text)), held) => {
            input.insert("value".into(), text.clone().into());
            (Some(held.unwrap_or_else(|| text.clone())), Some(input))
        }
        // A select that shows no choice is a menu, and has done its work.
        (ActionName::Select | ActionName::Check, _, held) => (Some(held?), Some(input)),
        (ActionName::Upload, _, held) => (Some(held.unwrap_or_else(|| "(files)".into())), Some(input)),
        _ if action == ActionName::Check => {
            (Some("checked".into()), Some(object_of(json!({ "action": action, "checked": true }))))
        }
        _ => return None,
    };
    let target = deed.target();
    let within = target.as_ref().and_then(|target| target.within.as_deref());
    Some(Entry {
        id: rand::random(),
        tab: page.tab,
        url: page.url.clone(),
        document: Some(page.document.clone()),
        element: name_of_field(&field.role, &field.name, within),
        value,
        target,
        field: record.notes.target().map(|hit| hit.id),
        group: field.group.clone(),
        action,
        input,
        variable: None,
    })
}
