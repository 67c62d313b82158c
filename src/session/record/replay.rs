//! Writes what was done as commands that would do it again, each with what it saw.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{
    as_command::{AsCommand, TARGET_FIELDS},
    expected::{Expected, shape_of, write_pattern},
    kind::TextUse,
    variables::{Repeater, mark_of},
    write::is_full,
};
use crate::{
    contract::{ActionName, Effect, JsonObject, ReplayLine, TabId, object_of},
    page::{Description, ExactTarget, PageAt, likeness::Parts},
    session::{core::Session, drafts::Touch, state::Actor},
};

const LABELLED_ROLES: [&str; 4] = ["button", "textbox", "searchbox", "combobox"];
const SENDING: [ActionName; 6] = [
    ActionName::Click,
    ActionName::ClickLink,
    ActionName::Keypress,
    ActionName::Dialog,
    ActionName::Drag,
    ActionName::Upload,
];
const PATIENCE_MS: std::ops::RangeInclusive<u128> = 15_000..=120_000;
const MAX_AWAITED_TEXTS: usize = 3;
pub(super) const FAILED_HALF_WAY: &str = "failed here, after it had touched the page.";

pub(super) struct Replay<'a> {
    session: &'a Session,
    pub lines: Vec<ReplayLine>,
}

impl<'a> Replay<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, lines: Vec::new() }
    }

    /// With `then_enter`, the same call went on to press Enter. Returns the key of the command's variable.
    pub fn add(&mut self, done: &AsCommand, then_enter: bool) -> Option<String> {
        let AsCommand { action, record, .. } = *done;
        if !record.is_done() {
            if record.effect == Effect::Started {
                self.leave_out(&format!("A {action} {FAILED_HALF_WAY}"), false);
            }
            return None;
        }
        // On other data the form might be sent, which the run did not do here.
        let is_blocked = record.notes.is_submit_blocked;
        if is_blocked && matches!(action, ActionName::Click | ActionName::Keypress) {
            self.leave_out("The browser refused to send a form here.", false);
            return None;
        }
        let mut expected = Expected { unshown: record.notes.is_unshown, ..Expected::default() };
        let Some((mut input, target)) = self.with_lasting_targets(done, &mut expected) else {
            self.leave_out(&format!("The target of a {action} here has no description that lasts."), true);
            return None;
        };
        let (tab, next_tab) = record.notes.tabs.map_or((None, None), |(tab, next)| (Some(tab), next));
        if self.lines.is_empty() && !matches!(action, ActionName::Wait | ActionName::WaitFor) {
            self.add_what_was_awaited(tab, done.element());
        }
        let variable = self.put_variable(done, &mut input);
        let first_tab = first_tab(action, tab, &mut input);
        if then_enter && !is_blocked {
            let dialog = target.as_ref().and_then(|field| field.expect.as_ref()?.dialog.clone());
            // Enter may be what opened a window, so the typing before it stays in its tab.
            self.push(expected.command(input, target), tab, tab);
            let enter = object_of(json!({ "action": "keypress", "key": "Enter" }));
            let expected = Expected { dialog, ..self.with_outcome(done, Expected::default()) };
            self.push(expected.command(enter, None), tab, next_tab);
        } else if action == ActionName::Wait {
            self.push(input, first_tab, next_tab);
        } else {
            // What entering a value sends depends on what the field held.
            let may_send = SENDING.contains(&action) || (action == ActionName::Type && !done.has_target);
            let expected = if may_send { self.with_outcome(done, expected) } else { expected };
            self.push(expected.command(input, target), first_tab, next_tab);
        }
        // The caller went on although the page was still working, so a replay gives it time, and then does the same.
        if record.notes.is_unfinished {
            let wait = object_of(json!({ "action": "wait", "ms": 0, "timeout_ms": PATIENCE_MS.start() }));
            self.push(wait, next_tab.or(tab), next_tab.or(tab));
        }
        variable
    }

    pub fn leave_out(&mut self, reason: &str, stops: bool) {
        self.lines.push(ReplayLine::LeftOut { reason: reason.into(), stops });
    }

    fn push(&mut self, fields: JsonObject, tab: Option<TabId>, next_tab: Option<TabId>) {
        self.lines.push(ReplayLine::Command { fields, tab, next_tab });
    }

    fn with_outcome(&self, AsCommand { record, .. }: &AsCommand, mut expected: Expected) -> Expected {
        let (notes, variables) = (&record.notes, self.session.variables.lock());
        for write in notes.own_writes.iter().filter(|write| !notes.writes_before_enter.contains(&write.id)) {
            let pattern = write_pattern(write, |part| variables.is_source_of(part));
            expected.writes.extend(pattern.filter(|pattern| !expected.writes.contains(pattern)));
        }
        expected.dialog = notes.answered.as_deref().map(|message| variables.mark_in(message));
        expected.leaves = notes.pages.as_ref().is_some_and(|(from, to)| from.document != to.document);
        Expected { blocked: Some(notes.is_submit_blocked), ..expected }
    }

    /// What came while the caller only looked is what it was waiting for, unless its target came too.
    fn add_what_was_awaited(&mut self, tab: Option<TabId>, element: Option<&Description>) {
        const CLOCK: &str = r"(?i)\d:\d\d|\bago\b|\bnow\b";
        static CLOCKS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(CLOCK).ok());
        let looks = tab.and_then(|tab| self.session.state().view(Actor::Agent).since_action(tab));
        let Some((before, after, waited)) = looks else { return };
        let before = Parts::of(&before);
        let came = Parts::of(&after).since(&before);
        let target = element.and_then(|it| it.lasting.as_ref()?.element.as_ref());
        if target.is_some_and(|target| came.controls.contains(target) || came.texts.contains(target)) {
            return;
        }
        let is_clock = |text: &str| CLOCKS.as_ref().is_some_and(|clocks| clocks.is_match(text));
        let texts = came.texts.iter().filter(|text| !is_clock(text) && *text != "focused").take(MAX_AWAITED_TEXTS);
        let awaited = |text: &String| {
            let (shape, marked) = (shape_of(text), self.session.variables.lock().mark_in(text));
            // Where only a number has changed, the text's shape would not tell the new from the old.
            let is_new = marked == *text && !before.texts.iter().any(|earlier| shape_of(earlier) == shape);
            if is_new { shape } else { marked }
        };
        let shows: Vec<_> = texts.map(awaited).collect();
        if !shows.is_empty() {
            let patience = (2 * waited.as_millis()).clamp(*PATIENCE_MS.start(), *PATIENCE_MS.end());
            let wait = object_of(json!({ "action": "wait", "ms": 0, "timeout_ms": patience }));
            self.push(Expected { shows, ..Expected::default() }.command(wait, None), tab, tab);
        }
    }

    /// Puts the command's text into the command: as a variable, unless it is a key, only clears a field, or is a part of
    /// an option's label.
    fn put_variable(&mut self, done: &AsCommand, input: &mut JsonObject) -> Option<String> {
        let record = done.record;
        let Some((field, text)) = done.typed() else {
            let asked = input.get("value")?.as_str().filter(|_| done.action == ActionName::Select)?.to_lowercase();
            let is_whole = |label: &&str| label.to_lowercase() == asked || !label.to_lowercase().starts_with(&asked);
            let label = record.notes.held.as_deref().filter(is_whole)?;
            let key = self.variable(done, None, Some(label), Some(label));
            input.insert("value".into(), mark_of(&key).into());
            return Some(key);
        };
        let (is_key, is_full) = (field.text_use == TextUse::Key, is_full(self.session));
        let name = if is_key { "key" } else { "value" };
        // When typed to the focus, a line break or a tab at the end is the key Enter or Tab, and stays outside the variable.
        let is_to_focus = field.text_use == TextUse::Type && !done.has_target;
        let own = if is_to_focus { text.trim_end_matches(['\n', '\t']) } else { text };
        if own.is_empty() || (is_key && is_full && !record.is_text_private) {
            input.insert(name.into(), text.clone().into());
            return None;
        }
        let label = (field.text_use == TextUse::DialogAnswer).then_some("answer").or(is_key.then_some("key"));
        let keepable = record.keepable_text().map(|_| own);
        let key = self.variable(done, label, keepable.filter(|_| !is_key), keepable.filter(|_| is_full));
        input.insert(name.into(), format!("{}{}", mark_of(&key), &text[own.len()..]).into());
        Some(key)
    }

    /// A value that is put back keeps its variable. Later targets may repeat `text`, and the script gives `recorded`.
    fn variable(
        &mut self,
        done: &AsCommand,
        label: Option<&str>,
        text: Option<&str>,
        recorded: Option<&str>,
    ) -> String {
        if let Some(key) = done.record.repeats.as_ref().and_then(|entry| entry.variable.clone()) {
            return key;
        }
        let (field, page) = (done.element(), done.record.notes.pages.as_ref());
        let kind = field.map(|it| format!("{} {}", it.role, it.name)).unwrap_or_default();
        let typed_at = field.zip(page).map(|(field, (page, _))| (page.document.clone(), field.ids_issued));
        let key = self.session.variables.lock().add(text, &kind, typed_at);
        let label = label.or(field.map(|field| &*field.name)).unwrap_or_default().into();
        self.lines.push(ReplayLine::Variable { key: key.clone(), label, text: recorded.map(str::to_owned) });
        key
    }

    fn with_lasting_targets(
        &self,
        done: &AsCommand,
        expected: &mut Expected,
    ) -> Option<(JsonObject, Option<ExactTarget>)> {
        let (mut input, notes) = (done.input(), &done.record.notes);
        let page = notes.pages.as_ref().map(|(page, _)| page);
        // What is waited for need not be there, so it stays as the caller named it.
        for (_, value) in input.iter_mut().filter(|(name, _)| TARGET_FIELDS.contains(&name.as_str())) {
            let Value::String(text) = value else { continue };
            if text.trim_start_matches([' ', '[']).starts_with("el_") {
                return None;
            }
            *text = self.session.variables.lock().mark_in(text);
        }
        if done.has_drop_target {
            let onto = notes.drop_element()?;
            input.insert("onto".into(), json!(self.marked(onto.lasting.clone()?, onto, page, expected)));
        }
        if !done.has_target {
            return Some((input, None));
        }
        Some((input, Some(self.marked(done.target()?, done.element()?, page, expected))))
    }

    /// With variables in the place of the typed texts that it repeats.
    fn marked(
        &self,
        mut target: ExactTarget,
        Description { role, id, .. }: &Description,
        page: Option<&PageAt>,
        Expected { typed, .. }: &mut Expected,
    ) -> ExactTarget {
        let (variables, at) = (self.session.variables.lock(), page.map(|page| (&*page.document, *id)));
        let mut mark = |text: &str, is_label| variables.mark_in_target(text, &Repeater { at, is_label }, typed);
        target.element = target.element.map(|element| {
            match element.strip_prefix(&format!("{role} \"")).and_then(|rest| rest.strip_suffix('"')) {
                Some(name) => format!("{role} \"{}\"", mark(name, LABELLED_ROLES.contains(&&**role))),
                None => mark(&element, false),
            }
        });
        target.within = target.within.map(|within| mark(&within, false));
        if let Some(seen) = &mut target.expect {
            let compared = seen.dialog.iter_mut().chain(seen.beside.iter_mut().flatten());
            compared.for_each(|text| *text = variables.mark_in(text));
        }
        target
    }
}

/// What a restore leaves in the script: pages that had had input were loaded again without it.
pub fn lines_of_restore(touched: &[Touch]) -> Vec<ReplayLine> {
    let line = |Touch { page, is_asking, .. }: &Touch| {
        if *is_asking {
            let reason = "The session was restored here, and lost a dialog that the run had not answered.".into();
            return ReplayLine::LeftOut { reason, stops: true };
        }
        if !page.is_repeatable {
            let reason = "The session was restored here, and lost the page that a sent form had led to.".into();
            return ReplayLine::LeftOut { reason, stops: true };
        }
        let fields = object_of(json!({ "action": "navigate", "history": "reload" }));
        ReplayLine::Command { fields, tab: Some(page.tab), next_tab: Some(page.tab) }
    };
    touched.iter().map(line).collect()
}

/// The tab that a command must run in. One that selects or closes a tab is given that tab's id.
fn first_tab(action: ActionName, tab: Option<TabId>, command: &mut JsonObject) -> Option<TabId> {
    if matches!(action, ActionName::SelectTab | ActionName::CloseTab) {
        command.insert("tab".into(), json!(tab));
    }
    tab.filter(|_| !matches!(action, ActionName::SelectTab | ActionName::OpenTab))
}
