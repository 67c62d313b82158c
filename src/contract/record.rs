//! What the timeline says of a step. These are stored, so they only gain fields that have defaults.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{code::Code, commands::Write, page::Event, reading::Bounds};

/// A call's fields or a command's, as the caller wrote them.
pub type JsonObject = Map<String, Value>;

/// Any other value has no fields.
pub fn object_of(value: Value) -> JsonObject {
    if let Value::Object(fields) = value { fields } else { JsonObject::new() }
}

/// Who made a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum StepActor {
    Agent,
    Person,
    System,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct StepDetails {
    /// The call's body. Typed text is there only with `record: "full"`, and passwords never.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub input: Option<JsonObject>,
    pub target: Option<RecordedTarget>,
    /// The cause of a failure, or a remark on a success.
    pub detail: Option<String>,
    /// Of the page that the call led to.
    pub http_status: Option<u16>,
    pub events: Vec<Event>,
    /// Those that the call caused, and any of an earlier call that came or ended after its reply.
    pub writes: Vec<Write>,
    /// Those of an `act` that were tried.
    pub commands: Vec<RecordedCommand>,
}

impl StepDetails {
    /// What failed in a step, be it the call itself or something that a successful call reports.
    pub fn failure<'a>(&self, tool: &str, error: Option<&'a str>) -> Option<&'a str> {
        let has_failed_write = self.events.iter().any(|event| matches!(event, Event::WriteFailed { .. }));
        // These only ask the caller to look or click again, in a run that is going well.
        error
            .filter(|error| ![Code::SessionRestored, Code::FocusChanged].map(Code::name).contains(error))
            .or((tool == "crash").then(|| Code::TabCrashed.name()))
            .or((self.http_status >= Some(400)).then_some("http_error"))
            .or(has_failed_write.then(|| Code::WriteFailed.name()))
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct RecordedTarget {
    pub role: String,
    pub name: String,
    /// The row, card or section that tells it from others.
    pub within: Option<String>,
    /// Where it was in the viewport, before the call scrolled to it.
    #[serde(rename = "box")]
    pub bounds: Bounds,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct RecordedCommand {
    pub action: String,
    #[schema(value_type = HashMap<String, Value>)]
    pub input: JsonObject,
    pub target: Option<RecordedTarget>,
    pub success: bool,
    pub error: Option<Code>,
    pub detail: Option<String>,
    pub http_status: Option<u16>,
    #[serde(default)]
    pub writes: Vec<Write>,
}

/// A step's part of the session's script.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplayLine {
    /// A variable stands in its texts as `{{#KEY}}`.
    Command {
        fields: JsonObject,
        tab: Option<super::TabId>,
        next_tab: Option<super::TabId>,
    },
    Variable {
        key: String,
        label: String,
        text: Option<String>,
    },
    /// What cannot be repeated. With `stops`, a replay must not go on past it.
    LeftOut {
        reason: String,
        stops: bool,
    },
}

/// A step's encrypted part.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepRecord {
    pub details: StepDetails,
    pub script: Vec<ReplayLine>,
}
