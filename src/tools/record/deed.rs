//! One thing that a caller asked for: a tool's call, or a command of a batch.

use serde_json::Value;

use crate::{
    contract::{Bounds, Code, Effect, Fields, RecordedTarget, clip, quote},
    page::Trail,
    session::without_passwords,
};

const MAX_KEPT_CHARS: usize = 20_000;

pub struct Deed {
    /// The tool or the action.
    pub name: String,
    /// Without the typed text.
    pub fields: Fields,
    /// The field that held typed text, and that text.
    pub typed: Option<(&'static str, String)>,
    pub is_password: bool,
    pub trail: Trail,
    pub error: Option<Code>,
    pub effect: Effect,
    pub detail: Option<String>,
}

impl Deed {
    pub fn new(name: &str, is_command: bool, mut fields: Fields) -> Self {
        fields.retain(|_, value| !value.is_null());
        for (_, value) in fields.iter_mut().filter(|(name, _)| name.contains("url")) {
            if let Value::String(url) = value {
                *url = without_passwords(url.trim());
            }
        }
        let is_character = fields.get("key").and_then(Value::as_str).is_some_and(is_one_character);
        let typed_field = match (name, is_command) {
            ("keypress" | "input", _) if is_character => Some("key"),
            ("fill" | "type" | "dialog", true) => Some("value"),
            ("type" | "dialog" | "input", false) => Some("text"),
            ("evaluate", _) => Some("expression"),
            _ => None,
        };
        let typed = typed_field.and_then(|field| Some((field, fields.shift_remove(field)?.as_str()?.to_owned())));
        let (name, trail) = (name.to_owned(), Trail::default());
        Self { name, fields, typed, is_password: false, trail, error: None, effect: Effect::None, detail: None }
    }

    /// The typed text, if a record may keep it. A text that found no field may have been meant for a password's.
    pub fn keepable_text(&self) -> Option<&str> {
        let is_placed = self.error.is_none() || self.trail.element(0).is_some() || self.name == "evaluate";
        self.typed.as_ref().filter(|_| is_placed && !self.is_password && self.name != "input").map(|(_, text)| &**text)
    }

    pub fn recorded_input(&self, is_full: bool) -> Fields {
        let mut input = self.fields.clone();
        if let Some(((field, _), text)) = self.typed.as_ref().zip(self.keepable_text()).filter(|_| is_full) {
            input.insert((*field).into(), clip(text, MAX_KEPT_CHARS).into());
        }
        input
    }

    /// A message may quote the text, and what the field made of it.
    pub fn recorded_detail(&self, is_full: bool) -> Option<String> {
        let detail = self.detail.as_deref()?;
        let Some((_, text)) = self.typed.as_ref().filter(|_| !is_full || self.keepable_text().is_none()) else {
            return Some(detail.into());
        };
        let cause = detail.split(" It holds ").next().unwrap_or_default();
        Some(cause.replace(&quote(text), "(typed text)").replace(&quote(text.trim()), "(typed text)"))
    }

    pub fn recorded_target(&self) -> Option<RecordedTarget> {
        let element = self.trail.element(0)?;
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

/// Such a key is typed text, where Enter or Control+a is not.
fn is_one_character(key: &str) -> bool {
    let key = key.trim().to_lowercase();
    key.strip_prefix("shift+").unwrap_or(&key).chars().count() == 1
}
