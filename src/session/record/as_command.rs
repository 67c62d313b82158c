//! What an action did, as the one command that does it again. The script and the drafts are both made from this.

use serde_json::{Value, json};

use super::{
    action::ActionRecord,
    kind::{CallKind, TextField},
};
use crate::{
    contract::{ActionName, JsonObject, object_of},
    page::{ActionNotes, Description, ExactTarget, Seen},
};

/// The fields of a command that name its target as the caller saw it.
pub(super) const TARGET_FIELDS: [&str; 7] = ["ref", "selector", "element", "text", "within", "exact", "position"];
const PRESSED_ROLES: [&str; 8] = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"];

pub(super) struct AsCommand<'a> {
    pub action: ActionName,
    /// The command's fields, without its action, its targets and any typed text.
    pub fields: JsonObject,
    /// Whether it names an element. A point on a canvas does not, and neither does the focus.
    pub has_target: bool,
    pub has_drop_target: bool,
    pub record: &'a ActionRecord,
}

impl<'a> AsCommand<'a> {
    /// A tool's call, as the command of a batch that does the same.
    pub fn of_call(kind: CallKind, record: &'a ActionRecord) -> Option<Self> {
        let field = |name: &str| record.fields.get(name).cloned();
        let (action, fields) = match kind {
            CallKind::Click => (ActionName::Click, json!({ "element": "" })),
            CallKind::Type { appends: true, .. } => (ActionName::Type, json!({ "element": "" })),
            CallKind::Type { .. } => (ActionName::Fill, json!({ "element": "", "secret": field("secret") })),
            CallKind::AnswerDialog => (ActionName::Dialog, json!({ "accept": field("accept") })),
            CallKind::Navigate => (ActionName::Navigate, json!({ "url": field("url"), "history": field("history") })),
            CallKind::FollowLink => (ActionName::Navigate, json!({ "url": record.notes.destination })),
            CallKind::OpenTab => (ActionName::OpenTab, json!({ "url": field("url") })),
            CallKind::SelectTab => (ActionName::SelectTab, json!({})),
            CallKind::CloseTab => (ActionName::CloseTab, json!({})),
            CallKind::Evaluate | CallKind::ScrollList | CallKind::PersonsInput => return None,
            CallKind::Open | CallKind::Batch | CallKind::Other => return None,
        };
        let mut fields = object_of(fields);
        fields.extend(field("timeout_ms").map(|ms| ("timeout_ms".into(), ms)));
        fields.retain(|_, value| !value.is_null());
        Some(Self::new(action, fields, record))
    }

    pub fn of_command(action: ActionName, record: &'a ActionRecord) -> Self {
        Self::new(action, record.fields.clone(), record)
    }

    fn new(action: ActionName, mut fields: JsonObject, record: &'a ActionRecord) -> Self {
        let is_named = action != ActionName::WaitFor && TARGET_FIELDS.iter().any(|name| fields.contains_key(*name));
        // A point on a control means that control. On a canvas or a map the point itself matters, and is kept.
        let is_on_control = matches!(action, ActionName::Click | ActionName::Hover)
            && record.notes.element().is_some_and(|it| it.is_control && PRESSED_ROLES.contains(&&*it.role));
        let has_target = is_named || is_on_control;
        if has_target {
            fields.retain(|name, _| !TARGET_FIELDS.contains(&name.as_str()) && (is_named || name != "at"));
        }
        let has_drop_target = fields.shift_remove("target").or(fields.shift_remove("onto")).is_some();
        // This run's own observations take their place.
        fields.retain(|name, _| name != "optional" && (name != "expect" || action == ActionName::Wait));
        Self { action, fields, has_target, has_drop_target, record }.by_its_end()
    }

    /// A click on a checkbox means the state that it led to, and text that chose an option means that option.
    fn by_its_end(mut self) -> Self {
        let (notes, element) = (&self.record.notes, self.record.notes.element());
        match (self.action, notes.held.as_deref(), element.and_then(|it| it.option.clone())) {
            (ActionName::Click, _, Some(option)) => {
                self.action = ActionName::Select;
                self.fields.insert("value".into(), option.into());
            }
            (ActionName::Click, Some(state @ ("checked" | "unchecked")), _)
                if !self.fields.contains_key("modifiers") =>
            {
                self.action = ActionName::Check;
                self.fields.retain(|name, _| name == "timeout_ms");
                self.fields.insert("checked".into(), (state == "checked").into());
            }
            (ActionName::Fill, ..) if notes.is_choice && element.is_some_and(|it| !it.role.ends_with("cell")) => {
                self.action = ActionName::Select;
                self.fields.extend(self.record.typed.clone().map(|(_, text)| ("value".into(), text.into())));
            }
            _ => {}
        }
        self
    }

    pub fn element(&self) -> Option<&'a Description> {
        self.record.notes.element().filter(|_| self.has_target)
    }

    pub fn target(&self) -> Option<ExactTarget> {
        let mut target = self.element()?.lasting.clone()?;
        if self.action == ActionName::Select {
            let asked = self.fields.get("value").and_then(Value::as_str).unwrap_or_default();
            let ActionNotes { held, picked, .. } = &self.record.notes;
            let picked = Some(picked.join(", ")).filter(|labels| !labels.is_empty());
            let option = held.clone().or(picked).or(Some(asked.into()));
            target.expect = Some(Seen { option, ..target.expect.unwrap_or_default() });
        }
        Some(target)
    }

    /// The text that the command needs beside its fields, with the name of the field that takes it.
    pub fn typed(&self) -> Option<&'a (TextField, String)> {
        self.record.typed.as_ref().filter(|_| self.action != ActionName::Select && !self.fields.contains_key("secret"))
    }

    /// Its action and its fields.
    pub fn input(&self) -> JsonObject {
        [("action".to_owned(), self.action.to_string().into())].into_iter().chain(self.fields.clone()).collect()
    }
}
