use serde::Serialize;
use serde_json::{Map, Value};

use crate::contract::{Code, Error, Event, Result};

/// A tool's output, as it is sent.
#[derive(Serialize)]
pub struct Reply {
    success: bool,
    #[serde(flatten)]
    fields: Map<String, Value>,
    /// None for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) events: Option<Vec<Event>>,
    #[serde(skip)]
    pub(super) failure: Option<Code>,
}

impl Reply {
    pub fn new(output: &impl Serialize, failure: Option<Code>) -> Result<Self> {
        match serde_json::to_value(output).map_err(Error::internal)? {
            Value::Object(fields) => Ok(Self { success: failure.is_none(), fields, events: None, failure }),
            _ => Err(Error::internal("a tool's output is not an object")),
        }
    }
}
