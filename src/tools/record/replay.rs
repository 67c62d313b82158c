//! Writes what was done as commands that would do it again.

use serde_json::{Value, json};

use super::deed::Deed;
use crate::{
    contract::{Effect, Fields, ScriptLine, TabId},
    page::{Description, ExactTarget},
    session::Recorder,
};

/// Those that name a target as the caller saw it.
const TARGET_FIELDS: [&str; 7] = ["ref", "selector", "element", "text", "within", "exact", "position"];
/// Roles whose names a page does not make from what was typed, unless they say more than that.
const FIXED_NAMES: [&str; 4] = ["button", "textbox", "searchbox", "combobox"];
const PRESSED_ROLES: [&str; 8] = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"];
const BY_PERSON: &str = "A person acted here.";

pub struct Replay<'a> {
    recorder: Recorder<'a>,
    pub lines: Vec<ScriptLine>,
}

impl<'a> Replay<'a> {
    pub fn new(recorder: Recorder<'a>) -> Self {
        Self { recorder, lines: Vec::new() }
    }

    pub fn add_persons(&mut self, deed: &Deed) {
        if deed.effect == Effect::Started && deed.name != "open" {
            self.leave_out(BY_PERSON, true);
        }
    }

    pub fn add_call(&mut self, deed: &Deed) {
        let field = |name: &str| deed.fields.get(name).cloned();
        let is_set = |name: &str| field(name) == Some(true.into());
        let (action, fields) = match &*deed.name {
            "click" => ("click", json!({ "element": "" })),
            "type" if field("clear_first") == Some(false.into()) => ("type", json!({ "element": "" })),
            "type" => ("fill", json!({ "element": "", "secret": field("secret").filter(|it| it != "") })),
            "dialog" => ("dialog", json!({ "accept": field("accept") })),
            "navigate" | "open_tab" => (&*deed.name, json!({ "url": field("url"), "history": field("history") })),
            "follow_link" => ("navigate", json!({ "url": deed.trail.destination })),
            "close_tab" | "select_tab" => (&*deed.name, json!({})),
            "evaluate" if deed.effect == Effect::Started => return self.leave_out("A script was run here.", false),
            "find" | "read" if is_set("scroll") => return self.leave_out("A list was scrolled through here.", false),
            _ => return,
        };
        let mut fields = if let Value::Object(fields) = fields { fields } else { Fields::new() };
        fields.extend(field("timeout_ms").map(|ms| ("timeout_ms".into(), ms)));
        fields.retain(|_, value| !value.is_null());
        self.add(action, fields, deed);
        if is_set("press_enter") && deed.error.is_none() && !deed.trail.is_entered {
            self.add_enter();
        }
    }

    pub fn add_command(&mut self, deed: &Deed) {
        if deed.name != "clearconsole" {
            self.add(&deed.name, deed.fields.clone(), deed);
        }
    }

    fn add(&mut self, action: &str, fields: Fields, deed: &Deed) {
        if deed.error.is_some() {
            if deed.effect == Effect::Started {
                self.leave_out(&format!("A {action} failed here, after it had touched the page."), false);
            }
            return;
        }
        let Some(mut command) = self.with_lasting_targets(action, fields, deed) else {
            return self.leave_out(&format!("The target of a {action} here has no description that lasts."), true);
        };
        if let Some((field, text)) = deed.typed.as_ref().filter(|_| !command.contains_key("secret")) {
            let is_kept = *field == "key" && !deed.is_password && self.recorder.is_full();
            let value = if is_kept { text.clone() } else { self.variable(deed, text) };
            command.insert(if *field == "key" { "key" } else { "value" }.into(), value.into());
        }
        let (tab, next_tab) = deed.trail.tabs.map_or((None, None), |(tab, next)| (Some(tab), next));
        self.lines.push(ScriptLine::Command { tab: first_tab(action, tab, &mut command), next_tab, fields: command });
    }

    /// Enter may be what opened a window, so the typing before it stays in its tab.
    fn add_enter(&mut self) {
        let Some(ScriptLine::Command { tab, next_tab, .. }) = self.lines.last_mut() else { return };
        let (tab, next_tab) = (*tab, std::mem::replace(next_tab, *tab));
        let fields = Fields::from_iter([("action".into(), "keypress".into()), ("key".into(), "Enter".into())]);
        self.lines.push(ScriptLine::Command { fields, tab, next_tab });
    }

    /// An empty text, which only clears a field, needs no variable.
    fn variable(&mut self, deed: &Deed, text: &str) -> String {
        // To the focus, a line break or a tab at the end is a key.
        let is_to_focus = deed.name == "type" && deed.trail.element(0).is_none();
        let own = if is_to_focus { text.trim_end_matches(['\n', '\t']) } else { text };
        if own.is_empty() {
            return text.into();
        }
        let keepable = deed.keepable_text().map(|_| own);
        let key = self.recorder.variables().add(keepable);
        let label = match &*deed.name {
            "dialog" => "answer",
            "keypress" => "key",
            _ => deed.trail.element(0).map_or("", |field| &field.name),
        };
        let recorded = keepable.filter(|_| self.recorder.is_full()).map(str::to_owned);
        self.lines.push(ScriptLine::Variable { key: key.clone(), label: label.into(), text: recorded });
        format!("{{{{#{key}}}}}{}", &text[own.len()..])
    }

    fn with_lasting_targets(&self, action: &str, mut fields: Fields, deed: &Deed) -> Option<Fields> {
        let mut command = Fields::from_iter([("action".into(), action.into())]);
        let has_target = TARGET_FIELDS.iter().any(|name| fields.contains_key(*name));
        if action == "waitfor" {
            return self.waiting(command, fields);
        }
        let element = deed.trail.element(0);
        // A point on a control means that control. On a canvas or a map, the place is the point.
        let hit = element.filter(|it| it.is_control && PRESSED_ROLES.contains(&&*it.role));
        if has_target || (matches!(action, "click" | "hover") && hit.is_some()) {
            fields.retain(|name, _| !TARGET_FIELDS.contains(&name.as_str()) && (has_target || name != "at"));
            command.extend(self.target_fields(element?)?);
            command.insert("exact".into(), true.into());
        }
        if let Some(option) = element.and_then(|it| it.option.clone()).filter(|_| action == "click") {
            command.extend([("action".into(), "select".into()), ("value".into(), option.into())]);
        }
        if fields.shift_remove("target").or(fields.shift_remove("onto")).is_some() {
            command.insert("onto".into(), self.target_fields(deed.trail.element(1)?)?.into());
        }
        command.extend(fields);
        Some(command)
    }

    /// What is waited for need not be there, so it stays as the caller named it.
    fn waiting(&self, mut command: Fields, fields: Fields) -> Option<Fields> {
        for (name, value) in fields {
            let text = value.as_str().filter(|_| TARGET_FIELDS.contains(&name.as_str()));
            if text.is_some_and(|text| text.trim_start_matches([' ', '[']).starts_with("el_")) {
                return None;
            }
            command.insert(name, text.map_or(value.clone(), |text| self.recorder.variables().mark_in(text).into()));
        }
        Some(command)
    }

    fn target_fields(&self, Description { lasting, role, name, .. }: &Description) -> Option<Fields> {
        let (lasting, variables) = (lasting.clone()?, self.recorder.variables());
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
        self.lines.push(ScriptLine::LeftOut { reason: reason.into(), stops });
    }
}

/// The tab that a command must run in. One that selects or closes a tab is given that tab's id.
fn first_tab(action: &str, tab: Option<TabId>, command: &mut Fields) -> Option<TabId> {
    if matches!(action, "select_tab" | "close_tab") {
        command.insert("tab".into(), json!(tab));
    }
    tab.filter(|_| !matches!(action, "select_tab" | "open_tab"))
}
