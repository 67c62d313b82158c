//! A whole HTTP reply, and what tests assert of one. `reply["field"]` indexes its JSON.

use std::fmt;
use std::ops::Index;

use bytes::Bytes;
use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value;

const SHOWN_CHARS: usize = 6000;

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
    /// Null when the body is not JSON.
    pub json: Value,
}

impl Reply {
    pub async fn of(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = response.bytes().await.unwrap();
        Self { status, headers, json: serde_json::from_slice(&body).unwrap_or_default(), body }
    }

    /// Asserts a 2xx status, and that the body does not say `success: false`.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!((200..300).contains(&self.status) && self["success"] != false, "expected success, got {self:?}");
        self
    }

    /// Asserts that the call, or the first failed command of an `act`, was refused with this code.
    #[track_caller]
    pub fn refused(self, code: &str) -> Self {
        assert!(self.error() == Some(code), "expected {code}, got {self:?}");
        self
    }

    /// Asserts that the snapshot holds this text, whatever its spacing.
    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(self.has(text), "{text:?} is missing from:\n{}", self.snapshot());
        self
    }

    /// Asserts that the snapshot does not hold this text.
    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} should not be in:\n{}", self.snapshot());
        self
    }

    #[track_caller]
    pub fn has(&self, text: &str) -> bool {
        self.snapshot().split_whitespace().collect::<Vec<_>>().join(" ").contains(text)
    }

    /// The code of the refusal, or of the first failed command of an `act`.
    pub fn error(&self) -> Option<&str> {
        let failed = self["results"].as_array().into_iter().flatten().find(|result| result["success"] == false);
        failed.unwrap_or(&self.json)["error"].as_str()
    }

    /// The snapshot of a reply, or of the page state in a refusal.
    #[track_caller]
    pub fn snapshot(&self) -> &str {
        let Some(text) = self["snapshot"].as_str().or(self["page"]["snapshot"].as_str()) else {
            panic!("no snapshot in {self:?}")
        };
        text
    }

    /// The id of the snapshot's first element with exactly this name.
    #[track_caller]
    pub fn id_of(&self, name: &str) -> String {
        let quoted = Value::from(name).to_string();
        let found = self.snapshot().split("[el_").skip(1).find_map(|element| {
            let (number, role_and_name) = element.split_once("] ")?;
            role_and_name.split_once(' ')?.1.starts_with(&quoted).then(|| format!("el_{number}"))
        });
        let Some(id) = found else { panic!("no element named {quoted} in:\n{}", self.snapshot()) };
        id
    }

    /// The first event of this type.
    #[track_caller]
    pub fn event(&self, kind: &str) -> &Value {
        let found = self.list("events").iter().find(|event| event["type"] == kind);
        let Some(event) = found else { panic!("no {kind} event in {self:?}") };
        event
    }

    #[track_caller]
    pub fn str(&self, field: &str) -> &str {
        let Some(text) = self[field].as_str() else { panic!("no string {field} in {self:?}") };
        text
    }

    #[track_caller]
    pub fn list(&self, field: &str) -> &[Value] {
        let Some(items) = self[field].as_array() else { panic!("no list {field} in {self:?}") };
        items
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }
}

impl Index<&str> for Reply {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.json[field]
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {:.SHOWN_CHARS$}", self.status, self.text())
    }
}
