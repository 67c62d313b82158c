//! The tools as a model sees them. It pays for these characters in every request.

use std::{collections::HashSet, sync::LazyLock};

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::tools::{TOOLS, open, registry::Definition};

const PREFIX: &str = "browser_";
/// Not offered to a model: the host sets them, or they cost more characters than they are worth.
const UNLISTED: [&str; 13] = [
    "record",
    "variables",
    "exact",
    "position",
    "onto",
    "storage_state",
    "since",
    "throttle_ms",
    "lifetime_s",
    "rest_after_ms",
    "park_after_s",
    "include_refs",
    "inline",
];
/// Most tools take these, so only the first one describes them.
const COMMON: [&str; 7] = ["tab_id", "timeout_ms", "settle_ms", "max_chars", "snapshot_mode", "boxes", "within"];
/// A model seldom nears a bound, and is told of it by the refusal.
const UNLISTED_KEYWORDS: [&str; 7] = ["title", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

#[derive(Serialize, ToSchema)]
pub struct Function {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    #[schema(value_type = HashMap<String, Value>)]
    pub input_schema: Map<String, Value>,
    #[serde(skip)]
    pub is_read_only: bool,
}

pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let no_input = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    let mut functions = vec![Function::new("open", &open::INTERFACE.description, open::INTERFACE.input.clone(), false)];
    functions.extend(TOOLS.iter().filter(|tool| tool.is_for_models()).map(Function::of));
    functions.push(Function::new("close", "Close a session.", with_session_id(&no_input), false));
    functions.push(Function::new("list_browsers", "List the browsers that browser_open can pick.", no_input, true));
    describe_common_fields_once(&mut functions);
    functions
});

impl Function {
    fn of(tool: &Definition) -> Self {
        let mut description = tool.interface.description.clone();
        description.extend(tool.scope.map(|scope| format!(" Needs the {scope} scope.")));
        Self::new(tool.name, &description, with_session_id(&tool.interface.input), !tool.may_change_page())
    }

    fn new(name: &str, description: &str, mut input: Value, is_read_only: bool) -> Self {
        trim(&mut input);
        let input_schema = input.as_object().cloned().unwrap_or_default();
        Self { name: format!("{PREFIX}{name}"), description: description.into(), input_schema, is_read_only }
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
        fields.retain(|name, _| !UNLISTED.contains(&name.as_str()));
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

/// A function's name without its prefix, however it was typed.
pub fn short_name(name: &str) -> String {
    let lowered = name.trim().to_lowercase();
    lowered.strip_prefix(PREFIX).unwrap_or(&lowered).to_owned()
}
