//! Writes what was done as commands that would do it again.

use serde_json::{Value, json};

use super::{
    action::ActionRecord,
    kind::{CallKind, TextUse},
    write::is_full,
};
use crate::{
    contract::{ActionName, Code, Effect, JsonObject, ReplayLine, TabId},
    page::{Description, ExactTarget},
    session::core::Session,
};

/// The fields of a command that name its target as the caller saw it.
const TARGET_FIELDS: [&str; 7] = ["ref", "selector", "element", "text", "within", "exact", "position"];
/// When the whole name of such a control equals a typed text, that is chance, so it does not become a variable.
const FIXED_NAMES: [&str; 4] = ["button", "textbox", "searchbox", "combobox"];
const PRESSED_ROLES: [&str; 8] = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"];
const UNFINISHED_PATIENCE_MS: u64 = 15_000;
const BY_PERSON: &str = "A person acted here.";

pub(super) struct Replay<'a> {
    session: &'a Session,
    pub lines: Vec<ReplayLine>,
}

impl<'a> Replay<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, lines: Vec::new() }
    }

    pub fn add_persons_call(&mut self, record: &ActionRecord) {
        if record.effect == Effect::Started {
            self.leave_out(BY_PERSON, true);
        }
    }

    /// Writes a tool's call as the command of a batch that does the same.
    pub fn add_call(&mut self, kind: CallKind, record: &ActionRecord) {
        let field = |name: &str| record.fields.get(name).cloned();
        // The empty `element` is replaced by a description of what was found.
        let (action, fields) = match kind {
            CallKind::Click => (ActionName::Click, json!({ "element": "" })),
            CallKind::Type { appends: true, .. } => (ActionName::Type, json!({ "element": "" })),
            CallKind::Type { appends: false, .. } => {
                (ActionName::Fill, json!({ "element": "", "secret": field("secret") }))
            }
            CallKind::AnswerDialog => (ActionName::Dialog, json!({ "accept": field("accept") })),
            CallKind::Navigate => (ActionName::Navigate, json!({ "url": field("url"), "history": field("history") })),
            CallKind::FollowLink => (ActionName::Navigate, json!({ "url": record.notes.destination })),
            CallKind::OpenTab => (ActionName::OpenTab, json!({ "url": field("url") })),
            CallKind::SelectTab => (ActionName::SelectTab, json!({})),
            CallKind::CloseTab => (ActionName::CloseTab, json!({})),
            CallKind::Evaluate if record.effect == Effect::Started => {
                return self.leave_out("A script was run here.", false);
            }
            CallKind::ScrollList => return self.leave_out("A list was scrolled through here.", false),
            CallKind::Evaluate | CallKind::Open | CallKind::Batch | CallKind::PersonsInput | CallKind::Other => return,
        };
        let mut fields = if let Value::Object(fields) = fields { fields } else { JsonObject::new() };
        fields.extend(field("timeout_ms").map(|ms| ("timeout_ms".into(), ms)));
        fields.retain(|_, value| !value.is_null());
        self.add(action, fields, record);
        if matches!(kind, CallKind::Type { presses_enter: true, .. })
            && record.error.is_none()
            && !record.notes.is_entered
        {
            self.add_enter();
        }
        self.add_patience(record);
    }

    pub fn add_command(&mut self, action: ActionName, record: &ActionRecord) {
        if action != ActionName::ClearConsole {
            self.add(action, record.fields.clone(), record);
            self.add_patience(record);
        }
    }

    fn add(&mut self, action: ActionName, fields: JsonObject, record: &ActionRecord) {
        // A command whose work was only slow has been done.
        if record.error.is_some_and(|error| error != Code::NotSettled) {
            if record.effect == Effect::Started {
                self.leave_out(&format!("A {action} failed here, after it had touched the page."), false);
            }
            return;
        }
        let Some(mut command) = self.with_lasting_targets(action, fields, record) else {
            return self.leave_out(&format!("The target of a {action} here has no description that lasts."), true);
        };
        if let Some((field, text)) = record.typed.as_ref().filter(|_| !command.contains_key("secret")) {
            let is_key = field.text_use == TextUse::Key;
            let is_kept = is_key && !record.is_text_private && is_full(self.session);
            let value = if is_kept { text.clone() } else { self.variable(record, field.text_use, text) };
            command.insert(if is_key { "key" } else { "value" }.into(), value.into());
        }
        let (tab, next_tab) = record.notes.tabs.map_or((None, None), |(tab, next)| (Some(tab), next));
        self.lines.push(ReplayLine::Command { tab: first_tab(action, tab, &mut command), next_tab, fields: command });
    }

    /// The caller went on although the page was still working, so a replay gives it time, and then does the same.
    fn add_patience(&mut self, record: &ActionRecord) {
        if let Some(ReplayLine::Command { tab, next_tab, .. }) =
            self.lines.last().filter(|_| record.notes.is_unfinished)
        {
            let tab = next_tab.or(*tab);
            let fields = [("action", json!("wait")), ("ms", json!(0)), ("timeout_ms", json!(UNFINISHED_PATIENCE_MS))];
            let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
            self.lines.push(ReplayLine::Command { fields, tab, next_tab: tab });
        }
    }

    /// Enter may be what opened a window, so the typing before it stays in its tab.
    fn add_enter(&mut self) {
        let Some(ReplayLine::Command { tab, next_tab, .. }) = self.lines.last_mut() else { return };
        let (tab, next_tab) = (*tab, std::mem::replace(next_tab, *tab));
        let fields = JsonObject::from_iter([("action".into(), "keypress".into()), ("key".into(), "Enter".into())]);
        self.lines.push(ReplayLine::Command { fields, tab, next_tab });
    }

    /// An empty text, which only clears a field, needs no variable.
    fn variable(&mut self, record: &ActionRecord, text_use: TextUse, text: &str) -> String {
        // When typed to the focus, a line break or a tab at the end is the key Enter or Tab, and stays outside the variable.
        let is_to_focus = text_use == TextUse::Type && record.notes.element().is_none();
        let own = if is_to_focus { text.trim_end_matches(['\n', '\t']) } else { text };
        if own.is_empty() {
            return text.into();
        }
        let keepable = record.keepable_text().map(|_| own);
        let key = self.session.variables.lock().add(keepable);
        let label = match text_use {
            TextUse::DialogAnswer => "answer",
            TextUse::Key => "key",
            _ => record.notes.element().map_or("", |field| &field.name),
        };
        let recorded = keepable.filter(|_| is_full(self.session)).map(str::to_owned);
        self.lines.push(ReplayLine::Variable { key: key.clone(), label: label.into(), text: recorded });
        format!("{{{{#{key}}}}}{}", &text[own.len()..])
    }

    fn with_lasting_targets(
        &self,
        action: ActionName,
        mut fields: JsonObject,
        record: &ActionRecord,
    ) -> Option<JsonObject> {
        let mut command = JsonObject::from_iter([("action".into(), action.to_string().into())]);
        let has_target = TARGET_FIELDS.iter().any(|name| fields.contains_key(*name));
        if action == ActionName::WaitFor {
            return self.waiting(command, fields);
        }
        let element = record.notes.element();
        // A point on a control means that control. On a canvas or a map the point itself matters, and is kept.
        let hit = element.filter(|it| it.is_control && PRESSED_ROLES.contains(&&*it.role));
        if has_target || (matches!(action, ActionName::Click | ActionName::Hover) && hit.is_some()) {
            fields.retain(|name, _| !TARGET_FIELDS.contains(&name.as_str()) && (has_target || name != "at"));
            command.extend(self.target_fields(element?)?);
            command.insert("exact".into(), true.into());
        }
        if let Some(option) = element.and_then(|it| it.option.clone()).filter(|_| action == ActionName::Click) {
            command.extend([("action".into(), "select".into()), ("value".into(), option.into())]);
        }
        if fields.shift_remove("target").or(fields.shift_remove("onto")).is_some() {
            command.insert("onto".into(), self.target_fields(record.notes.drop_element()?)?.into());
        }
        command.extend(fields);
        Some(command)
    }

    /// What is waited for need not be there, so it stays as the caller named it.
    fn waiting(&self, mut command: JsonObject, fields: JsonObject) -> Option<JsonObject> {
        for (name, value) in fields {
            let text = value.as_str().filter(|_| TARGET_FIELDS.contains(&name.as_str()));
            if text.is_some_and(|text| text.trim_start_matches([' ', '[']).starts_with("el_")) {
                return None;
            }
            command.insert(name, text.map_or(value.clone(), |text| self.session.variables.lock().mark_in(text).into()));
        }
        Some(command)
    }

    fn target_fields(&self, Description { lasting, role, name, .. }: &Description) -> Option<JsonObject> {
        let (lasting, variables) = (lasting.clone()?, self.session.variables.lock());
        let is_only_typed = |marked: String| marked.starts_with("{{#") && marked.find("}}") == Some(marked.len() - 2);
        let is_fixed = FIXED_NAMES.contains(&&**role) && is_only_typed(variables.mark_in(name));
        let mark_name = |element: String| match element.split_once(" \"").filter(|(first, _)| first == role) {
            _ if is_fixed => element,
            Some((role, quoted)) => format!("{role} \"{}", variables.mark_in(quoted)),
            None => variables.mark_in(&element),
        };
        let within = lasting.within.as_deref().map(|within| variables.mark_in(within));
        json!(ExactTarget { element: lasting.element.clone().map(mark_name), within, ..lasting }).as_object().cloned()
    }

    fn leave_out(&mut self, reason: &str, stops: bool) {
        self.lines.push(ReplayLine::LeftOut { reason: reason.into(), stops });
    }
}

/// The tab that a command must run in. One that selects or closes a tab is given that tab's id.
fn first_tab(action: ActionName, tab: Option<TabId>, command: &mut JsonObject) -> Option<TabId> {
    if matches!(action, ActionName::SelectTab | ActionName::CloseTab) {
        command.insert("tab".into(), json!(tab));
    }
    tab.filter(|_| !matches!(action, ActionName::SelectTab | ActionName::OpenTab))
}
