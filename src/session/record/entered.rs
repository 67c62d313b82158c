//! Keeps a session's drafts up to date with what its actions have entered, and where they have led.

use serde_json::{Value, json};

use super::{action::ActionRecord, as_command::AsCommand};
use crate::{
    contract::{ActionName, Effect, ElementId, JsonObject, object_of},
    page::{Content, Description, EditedField, ExactTarget, PageAt},
    session::{
        core::Session,
        drafts::{Drafts, Entry, SinceReview, Unkept, name_of},
    },
};

/// `variable` is the key that the command's text has in the script.
pub(super) fn note(session: &Session, record: &ActionRecord, done: Option<&AsCommand>, variable: Option<String>) {
    let Some((from, to)) = &record.notes.pages else { return };
    let entry = done.filter(|_| record.is_done() && from.document == to.document).and_then(entry_of);
    let is_navigation = done.is_some_and(|done| done.action == ActionName::Navigate);
    let mut drafts = session.drafts.lock();
    if record.effect == Effect::Started && !is_navigation {
        drafts.touch(from);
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
        add(session, &mut drafts, Entry { id, variable, ..entry });
    }
    if let Some(done) = done.filter(|_| record.effect == Effect::Started && !record.is_by_person) {
        note_keys(session, &mut drafts, done, to);
    }
    let asked = record.fields.get("url").and_then(Value::as_str).filter(|_| is_navigation);
    if from.url != to.url && record.is_done() {
        drafts.follow(to, |page| match asked {
            Some(asked) => page.ends_with(asked),
            None => page != from.url || is_entry || record.fields.get("history").is_some_and(|to| to == "reload"),
        });
    }
}

fn add(session: &Session, drafts: &mut Drafts, mut entry: Entry) {
    // A page may show a password by moving it to a plain field.
    if entry.value.as_ref().is_some_and(|text| session.journal.passwords.is_in(text)) {
        (entry.value, entry.input) = (None, None);
    }
    // A heading that repeats an entered value is lost with that value.
    let values = || drafts.entries.iter().chain([&entry]).filter(|it| it.url == entry.url).flat_map(|it| &it.value);
    let mut target = entry.target.clone();
    if let Some(seen) = target.as_mut().and_then(|target| target.expect.as_mut()) {
        let is_echo = |heading: &str| values().any(|value| !value.trim().is_empty() && heading.contains(value.trim()));
        seen.headings.iter_mut().for_each(|headings| headings.retain(|heading| !is_echo(heading)));
    }
    drafts.add(Entry { target, ..entry });
}

/// Keys name no value, so each field that they changed is taken with what it holds now.
fn note_keys(session: &Session, drafts: &mut Drafts, done: &AsCommand, page: &PageAt) {
    let (notes, is_text) = (&done.record.notes, done.action == ActionName::Type && !done.has_target);
    let mut is_accounted_for = !notes.edited.is_empty();
    for (id, EditedField { field, content }) in &notes.edited {
        let (action, value, mut input) = match content {
            // The page has sent the text, or made something else of it.
            Content::Text(text) if text.is_empty() && (is_text || !notes.own_writes.is_empty()) => {
                is_accounted_for = false;
                continue;
            }
            Content::Unknown => {
                drafts.note_unkept(page.tab, Unkept::Edit(name_of(field)));
                continue;
            }
            Content::Text(text) => (ActionName::Fill, Some(text.clone()), json!({ "value": text })),
            Content::Options(labels) => (ActionName::Select, Some(labels.join(", ")), json!({ "value": labels })),
            Content::Checked(true) => (ActionName::Check, Some("checked".into()), json!({ "checked": true })),
            Content::Checked(false) => (ActionName::Check, Some("unchecked".into()), json!({ "checked": false })),
            Content::Password => (ActionName::Fill, None, json!({})),
        };
        input["action"] = json!(action);
        let input = value.is_some().then(|| object_of(input));
        add(session, drafts, new_entry(page, (Some(*id), field), field.lasting.clone(), action, (value, input)));
    }
    // Such text may be a terminal's command or its password, so it is only named.
    if is_text && !is_accounted_for {
        drafts.note_unkept(page.tab, Unkept::ToFocus);
    }
}

fn entry_of(done: &AsCommand) -> Option<Entry> {
    let (record, (page, _)) = (done.record, done.record.notes.pages.as_ref()?);
    let (field, mut input) = (done.element()?, done.input());
    input.retain(|name, _| !name.starts_with("timeout"));
    // A click on a radio button that is chosen already changes nothing, but is the caller's choice all the same.
    let action =
        if done.action == ActionName::Click && field.group.is_some() { ActionName::Check } else { done.action };
    let (value, input) = match (done.action, done.typed(), record.notes.held.clone()) {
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
    let id = record.notes.target().map(|hit| hit.id);
    Some(new_entry(page, (id, field), done.target(), action, (value, input)))
}

fn new_entry(
    page: &PageAt,
    (id, field): (Option<ElementId>, &Description),
    mut target: Option<ExactTarget>,
    action: ActionName,
    (value, input): (Option<String>, Option<JsonObject>),
) -> Entry {
    if let Some(target) = &mut target {
        target.expect.get_or_insert_default().headings = Some(field.headings.clone());
    }
    Entry {
        id: rand::random(),
        tab: page.tab,
        url: page.url.clone(),
        document: Some(page.document.clone()),
        element: name_of(field),
        value,
        target,
        field: id,
        group: field.group.clone(),
        action,
        input,
        variable: None,
    }
}
