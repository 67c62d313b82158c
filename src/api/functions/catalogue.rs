//! The tools as a model sees them. It pays for these characters in every request.

use std::{collections::HashSet, sync::LazyLock};

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::tools::{PREFIX, TOOLS, fetch, open, registry::Definition, short_name};

/// Not offered to a model: the host sets them, or they cost more characters than they are worth.
const UNLISTED: &str = "record variables expect exact position onto storage_state since throttle_ms lifetime_s rest_after_ms \
    park_after_s include_refs inline settle_ms cdp proxy http_credentials headers device_scale_factor is_mobile has_touch \
    color_scheme geolocation permissions block thread_id bot_id idle_timeout_s user_agent writes allowed_writes \
    approval_timeout_s region";
/// Fields that these tools take, but that a model has next to no use for there.
const NEEDLESS: [(&str, &[&str]); 9] = [
    ("scope", &["ask_human", "dialog", "open_tab", "navigate", "open"]),
    ("timeout_ms", &["list_tabs", "select_tab", "close_tab", "console", "network", "storage_state", "read_file"]),
    ("tab_id", &["list_tabs", "storage_state"]),
    ("boxes", &["ask_human", "dialog", "open_tab", "open", "navigate", "type"]),
    ("snapshot_mode", &["ask_human", "open_tab", "open", "dialog", "navigate"]),
    ("max_chars", &["ask_human", "dialog", "open_tab"]),
    ("scale", &["pdf"]),
    ("margin_mm", &["pdf"]),
    ("print_background", &["pdf"]),
];
/// It takes most of an open's options too.
const LISTED_FOR_FETCH: [&str; 7] = ["url", "profile", "formats", "main_content", "page", "offset", "max_chars"];
/// Most tools take these, so only the first one describes them.
const COMMON: [&str; 12] = [
    "scope",
    "url",
    "profile",
    "offset",
    "main_content",
    "page",
    "tab_id",
    "timeout_ms",
    "max_chars",
    "snapshot_mode",
    "boxes",
    "within",
];
/// A model seldom nears a bound, and is told of it by the refusal.
const UNLISTED_KEYWORDS: [&str; 7] = ["title", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

#[derive(Clone, Serialize, ToSchema)]
pub struct Function {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    #[schema(value_type = HashMap<String, Value>)]
    pub input_schema: Map<String, Value>,
    #[serde(skip)]
    pub hints: Hints,
}

/// What a host goes by when it decides whether to ask its user first.
#[derive(Clone, Copy)]
pub struct Hints {
    pub is_read_only: bool,
    pub is_destructive: bool,
    /// It deals with the web, and not only with the service.
    pub is_open_world: bool,
}

impl Hints {
    const READS: Self = Self { is_read_only: true, is_destructive: false, is_open_world: true };
    const VISITS: Self = Self { is_read_only: false, ..Self::READS };
    /// A click can delete or pay.
    const ACTS: Self = Self { is_destructive: true, ..Self::VISITS };
    const CLOSES: Self = Self { is_open_world: false, ..Self::ACTS };
    const LISTS: Self = Self { is_open_world: false, ..Self::READS };

    fn of(tool: &Definition) -> Self {
        match tool.name {
            "close_tab" => Self::CLOSES,
            _ if tool.acts_on_page() => Self::ACTS,
            _ if tool.may_change_page() => Self::VISITS,
            _ => Self::READS,
        }
    }
}

pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let mut functions: Vec<_> = complete_functions().into_iter().map(Function::shortened).collect();
    describe_common_fields_once(&mut functions);
    functions
});

/// With every field that they take.
pub fn complete_functions() -> Vec<Function> {
    let no_input = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    let mut functions =
        vec![Function::new("open", &open::INTERFACE.description, open::INTERFACE.input.clone(), Hints::VISITS)];
    functions.extend(TOOLS.iter().filter(|tool| tool.is_for_models()).map(Function::of));
    functions.push(Function::new("fetch", &fetch::INTERFACE.description, fetch::INTERFACE.input.clone(), Hints::READS));
    functions.push(Function::new("close", "Close a session.", with_session_id(&no_input), Hints::CLOSES));
    functions.push(Function::new("list_browsers", "List the values of browser_id.", no_input, Hints::LISTS));
    functions
}

impl Function {
    fn of(tool: &Definition) -> Self {
        let mut description = tool.interface.description.clone();
        description.extend(tool.scope.map(|scope| format!(" Needs the {scope} scope.")));
        Self::new(tool.name, &description, with_session_id(&tool.interface.input), Hints::of(tool))
    }

    fn new(name: &str, description: &str, input: Value, hints: Hints) -> Self {
        let input_schema = if let Value::Object(schema) = input { schema } else { Map::new() };
        Self { name: format!("{PREFIX}{name}"), description: description.into(), input_schema, hints }
    }

    fn shortened(self) -> Self {
        let (name, mut input) = (short_name(&self.name), Value::from(self.input_schema));
        let is_needless = |own: &str| NEEDLESS.iter().any(|(field, tools)| *field == own && tools.contains(&&*name));
        if let Some(fields) = input["properties"].as_object_mut() {
            fields.retain(|own, _| !is_needless(own) && (name != "fetch" || LISTED_FOR_FETCH.contains(&own.as_str())));
        }
        trim(&mut input);
        Self::new(&name, &self.description, input, self.hints)
    }
}

fn with_session_id(input: &Value) -> Value {
    let mut input = input.clone();
    let own = input["properties"].as_object().cloned().unwrap_or_default();
    input["properties"] = [("session_id".into(), json!({ "type": "string" }))].into_iter().chain(own).collect();
    let required = input["required"].as_array().cloned().unwrap_or_default();
    input["required"] = [json!("session_id")].into_iter().chain(required).collect();
    input
}

fn trim(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.retain(|keyword, _| !UNLISTED_KEYWORDS.contains(&keyword.as_str()));
    if let Some(Value::Object(fields)) = keywords.get_mut("properties") {
        fields.retain(|name, _| !UNLISTED.split_ascii_whitespace().any(|it| it == name));
        fields.values_mut().for_each(trim);
    }
    keywords.get_mut("items").into_iter().for_each(trim);
}

fn describe_common_fields_once(functions: &mut [Function]) {
    let mut described = HashSet::new();
    let fields = functions.iter_mut().filter_map(|it| it.input_schema.get_mut("properties")?.as_object_mut());
    for (name, field) in fields.flatten().filter(|(name, _)| COMMON.contains(&name.as_str())) {
        if let (false, Value::Object(field)) = (described.insert(name), field) {
            field.shift_remove("description");
        }
    }
}
