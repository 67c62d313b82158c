//! What a call or a command does, as far as the record needs to know, and which of its fields holds typed text.

use serde_json::Value;

use crate::contract::{ActionName, JsonObject};

#[derive(Clone, Copy, PartialEq)]
pub enum CallKind {
    /// It types nothing, and a replay can do without it.
    Other,
    Open,
    /// Its commands are recorded one by one.
    Batch,
    Click,
    Type {
        appends: bool,
        presses_enter: bool,
    },
    AnswerDialog,
    Navigate,
    FollowLink,
    OpenTab,
    SelectTab,
    CloseTab,
    Evaluate,
    /// A read that scrolls through a list.
    ScrollList,
    /// Mouse or keys from the live view.
    PersonsInput,
}

/// A field of a body whose text the record keeps only with `record: "full"`, and never if it is a password.
#[derive(Clone, Copy)]
pub(super) struct TextField {
    pub name: &'static str,
    pub text_use: TextUse,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextUse {
    /// It replaces what a field holds.
    Fill,
    /// It follows what a field holds, or goes to whatever has the focus.
    Type,
    /// The name of a key that gives one character.
    Key,
    DialogAnswer,
    Expression,
}

impl TextField {
    pub fn of_call(kind: CallKind, body: &JsonObject) -> Option<Self> {
        let (name, text_use) = match kind {
            CallKind::PersonsInput if has_character_key(body) => ("key", TextUse::Key),
            CallKind::PersonsInput | CallKind::Type { appends: true, .. } => ("text", TextUse::Type),
            CallKind::Type { appends: false, .. } => ("text", TextUse::Fill),
            CallKind::AnswerDialog => ("text", TextUse::DialogAnswer),
            CallKind::Evaluate => ("expression", TextUse::Expression),
            _ => return None,
        };
        Some(Self { name, text_use })
    }

    pub fn of_command(action: ActionName, command: &JsonObject) -> Option<Self> {
        let (name, text_use) = match action {
            ActionName::Keypress if has_character_key(command) => ("key", TextUse::Key),
            ActionName::Fill => ("value", TextUse::Fill),
            ActionName::Type => ("value", TextUse::Type),
            ActionName::Dialog => ("value", TextUse::DialogAnswer),
            _ => return None,
        };
        Some(Self { name, text_use })
    }
}

/// Such a key is typed text, where Enter or Control+a is not.
fn has_character_key(fields: &JsonObject) -> bool {
    let key = fields.get("key").and_then(Value::as_str).unwrap_or_default().trim().to_lowercase();
    key.strip_prefix("shift+").unwrap_or(&key).chars().count() == 1
}
