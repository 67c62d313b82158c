//! What came of a call, and of each command of a batch.

use std::fmt;

use crate::{
    contract::{Code, CommandResult, Effect, Error, Event, JsonObject, quote},
    page::ActionNotes,
    session::drafts::Entry,
};

/// What came of a call.
pub struct Outcome {
    pub error: Option<Code>,
    pub effect: Effect,
    pub detail: Option<String>,
    pub events: Vec<Event>,
    /// What the caller was shown.
    pub shown: Option<String>,
}

impl From<&Error> for Outcome {
    fn from(Error { code, detail, effect, more }: &Error) -> Self {
        let (events, shown) = more.page.as_ref().map(|page| (page.events.clone(), page.state.snapshot.clone())).unzip();
        Self {
            error: Some(*code),
            effect: *effect,
            detail: Some(detail.clone()),
            events: events.unwrap_or_default(),
            shown,
        }
    }
}

#[derive(Clone)]
pub struct CommandOutcome {
    /// As the caller gets it.
    pub result: CommandResult,
    /// The parts of that result's `detail`.
    pub detail: Option<Detail>,
    pub notes: ActionNotes,
    /// It was optional, and its target was not there.
    pub is_skipped: bool,
    /// The commands that a `put_back` consisted of.
    pub parts: Vec<PutBack>,
}

/// The command that entered an unsent value again.
#[derive(Clone)]
pub struct PutBack {
    pub entry: Entry,
    pub fields: JsonObject,
    pub outcome: CommandOutcome,
}

/// The cause of a failure, or a remark on a success. It prints as the caller reads it.
#[derive(Clone)]
pub struct Detail {
    pub message: String,
    /// What the field holds now. It is apart from the message because the record treats it as typed text.
    pub field_value: Option<String>,
}

impl From<String> for Detail {
    fn from(message: String) -> Self {
        Self { message, field_value: None }
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.field_value.iter().try_for_each(|value| write!(f, " It holds {}.", quote(value)))
    }
}
