//! The envelopes of the protocol's messages.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Outgoing<'a, M: ?Sized> {
    pub id: u32,
    pub method: &'a str,
    pub params: &'a M,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<&'a str>,
}

/// A reply, which has an id, or an event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Incoming<'a> {
    pub id: Option<u32>,
    pub session_id: Option<&'a str>,
    pub method: Option<&'a str>,
    #[serde(borrow, alias = "result")]
    pub params: Option<&'a RawValue>,
    pub error: Option<Refusal>,
}

impl Incoming<'_> {
    pub fn body(&self) -> &str {
        self.params.map_or("{}", RawValue::get)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    #[serde(default)]
    code: i64,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<String>,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self { code: -32000, message: message.into(), data: None }
    }

    pub(super) fn with_code(self, code: i64) -> Self {
        Self { code, ..self }
    }
}

/// Shares a browser's pipe with the service. It runs on the reading task, so it must not block.
pub(super) trait Tap: Send + Sync {
    /// Returns whether the message was its own, and so is not the service's.
    fn take(&self, message: &Incoming<'_>) -> bool;
    /// An event of the browser itself, after the service has had it.
    fn overhear(&self, event: &Incoming<'_>);
}
