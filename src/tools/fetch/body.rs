//! What a caller may ask of a fetch: its own fields, and those of an open.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::reply::Fetched;
use crate::{
    auth::{Caller, Scope, TaskToken},
    contract::{JsonObject, Result},
    tools::{
        open::{self, OpenBody},
        read::DEFAULT_MAX_CHARS,
        registry::{Interface, JsonBody, Takes, parse},
    },
};

const OWN_FIELDS: [&str; 5] = ["formats", "main_content", "page", "offset", "max_chars"];
/// Those of an open that mean nothing for one call.
const NOT_TAKEN: &str = "cdp idle_timeout_s lifetime_s rest_after_ms park_after_s throttle_ms approval_timeout_s \
    max_chars snapshot_mode since boxes";
/// Two fetches that differ only in these are for the same text.
const NOT_OF_THE_TEXT: [&str; 5] = ["formats", "offset", "max_chars", "timeout_ms", "settle_ms"];

pub static INTERFACE: LazyLock<Interface> = LazyLock::new(|| {
    let mut interface = Interface::of::<Fetch, Fetched>(Takes::Loading, r#"{"url": "/ui/sample.html"}"#);
    let mut fields = open::INTERFACE.input["properties"].as_object().cloned().unwrap_or_default();
    fields.retain(|name, _| !NOT_TAKEN.split_ascii_whitespace().any(|it| it == name));
    fields.extend(interface.input["properties"].as_object().cloned().unwrap_or_default());
    (interface.input["properties"], interface.input["required"]) = (fields.into(), json!(["url"]));
    interface
});

/// Get a page or file as Markdown, with no session.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Fetch {
    /// Default markdown.
    #[schema(max_items = 10)]
    formats: Option<Vec<FetchFormat>>,
    /// Only the article.
    pub main_content: Option<bool>,
    /// Only this page of a PDF, with its picture.
    #[schema(minimum = 1)]
    pub page: Option<usize>,
    /// A next_offset.
    offset: Option<usize>,
    /// Default 20000.
    #[schema(minimum = 1, maximum = 2_000_000)]
    max_chars: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum FetchFormat {
    Markdown,
    Html,
    Links,
    Screenshot,
    Pdf,
}

pub struct FetchBody {
    pub fetch: Fetch,
    pub open: OpenBody,
    /// The same for each part of one text, and only for a caller who may see all that the first could.
    pub subject: Vec<u8>,
}

impl FetchBody {
    pub fn read(body: &JsonBody, caller: &Caller) -> Result<Self> {
        let (open, own) = OpenBody::read(&INTERFACE, body, caller.task.as_deref(), &OWN_FIELDS)?;
        let fetch: Fetch = parse(&INTERFACE.input, own.into())?;
        caller.task.iter().try_for_each(|task| fetch.authorize(task))?;
        let (tree, large_state) = body.tree_beside("storage_state")?;
        let mut given: JsonObject = serde_json::from_value(tree).unwrap_or_default();
        given.retain(|name, value| {
            !NOT_OF_THE_TEXT.contains(&name.as_str()) && !matches!(value, Value::Null | Value::Bool(false))
        });
        let mut subject = json!([given, large_state, caller.has(Scope::Internal), caller.task_token_id()]);
        subject.sort_all_objects();
        Ok(Self { fetch, open, subject: subject.to_string().into() })
    }
}

impl Fetch {
    pub fn wants(&self, format: FetchFormat) -> bool {
        let given = self.formats.as_deref().filter(|formats| !formats.is_empty());
        given.unwrap_or(&[FetchFormat::Markdown]).contains(&format)
    }

    pub fn wants_more_than_text(&self) -> bool {
        self.formats.iter().flatten().any(|format| *format != FetchFormat::Markdown)
    }

    pub fn offset(&self) -> usize {
        self.offset.unwrap_or(0)
    }

    pub fn max_chars(&self) -> usize {
        self.max_chars.unwrap_or(DEFAULT_MAX_CHARS)
    }

    /// The offset just past the part that is asked for.
    pub fn end(&self) -> usize {
        self.offset().saturating_add(self.max_chars())
    }

    fn authorize(&self, task: &TaskToken) -> Result<()> {
        let has_picture = self.wants(FetchFormat::Screenshot) || self.page.is_some();
        let tools = [("fetch", true), ("screenshot", has_picture), ("pdf", self.wants(FetchFormat::Pdf))];
        tools.iter().filter(|(_, is_used)| *is_used).try_for_each(|(tool, _)| task.require_tool(tool))
    }
}
