//! One thing that a caller asked for, be it a tool's call or a command of a batch, and what of it may be recorded.

use serde_json::Value;

use super::{
    kind::{TextField, TextUse},
    outcome::Detail,
    passwords::without_passwords,
};
use crate::{
    contract::{Bounds, Code, Effect, JsonObject, RecordedTarget, clip, quote},
    page::ActionNotes,
    session::drafts::Entry,
};

const MAX_KEPT_CHARS: usize = 20_000;

#[derive(Default)]
pub(super) struct ActionRecord {
    /// As the caller wrote them, without the typed text.
    pub fields: JsonObject,
    /// The field that held typed text, and that text.
    pub typed: Option<(TextField, String)>,
    /// Not even a full record keeps that text.
    pub is_text_private: bool,
    pub notes: ActionNotes,
    pub error: Option<Code>,
    pub effect: Effect,
    pub detail: Option<Detail>,
    pub is_by_person: bool,
    /// The unsent value that it enters again.
    pub repeats: Option<Entry>,
}

impl ActionRecord {
    pub fn new(mut fields: JsonObject, text_field: Option<TextField>) -> Self {
        // An empty `secret` names none.
        fields.retain(|name, value| !value.is_null() && (name != "secret" || *value != ""));
        for (_, value) in fields.iter_mut().filter(|(name, _)| name.contains("url")) {
            if let Value::String(url) = value {
                *url = without_passwords(url.trim());
            }
        }
        let typed = text_field.and_then(|field| Some((field, fields.shift_remove(field.name)?.as_str()?.to_owned())));
        Self { fields, typed, ..Self::default() }
    }

    /// A command whose work was only slow has been done.
    pub fn is_done(&self) -> bool {
        self.error.is_none_or(|error| error == Code::NotSettled)
    }

    /// The typed text, if a record may keep it. A text that found no field may have been meant for a password's.
    pub fn keepable_text(&self) -> Option<&str> {
        let (field, text) = self.typed.as_ref()?;
        let is_placed = self.error.is_none() || self.notes.element().is_some() || field.text_use == TextUse::Expression;
        (is_placed && !self.is_text_private).then_some(text)
    }

    pub fn recorded_input(&self, is_full: bool) -> JsonObject {
        let mut input = self.fields.clone();
        // An expectation may repeat typed text.
        input.retain(|name, _| is_full || name != "expect");
        if let Some(((field, _), text)) = self.typed.as_ref().zip(self.keepable_text()).filter(|_| is_full) {
            input.insert(field.name.into(), clip(text, MAX_KEPT_CHARS).into());
        }
        input
    }

    /// Where the typed text is not kept, neither is a quotation of it, nor what the field made of it.
    pub fn recorded_detail(&self, is_full: bool) -> Option<String> {
        let detail = self.detail.as_ref()?;
        // The value may be that of another field, which was typed earlier.
        let Some((_, text)) = self.typed.as_ref().filter(|_| !is_full || self.keepable_text().is_none()) else {
            return Some(if is_full { detail.to_string() } else { detail.message.clone() });
        };
        Some(detail.message.replace(&quote(text), "(typed text)").replace(&quote(text.trim()), "(typed text)"))
    }

    pub fn recorded_target(&self) -> Option<RecordedTarget> {
        let element = self.notes.element()?;
        let [x, y, width, height] =
            [element.r#box.x, element.r#box.y, element.r#box.width, element.r#box.height].map(|it| it.round() as i64);
        let within = element.lasting.as_ref().and_then(|lasting| lasting.within.clone());
        Some(RecordedTarget {
            role: element.role.clone(),
            name: element.name.clone(),
            within,
            bounds: Bounds { x, y, width, height },
        })
    }
}
