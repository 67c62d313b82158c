//! Which tools a model is offered: all, or the few that most jobs need.

use std::sync::LazyLock;

use axum::{extract::Query, http::Uri};
use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::catalogue::{FUNCTIONS, Function};
use crate::{
    contract::{Error, Result, quote},
    tools::short_name,
};

/// Each tool with its fields. One with `*` is required here, and one with a dot is a command's.
///
/// Anthropic's strict mode takes 16 fields that may be null in all, and OpenAI's makes each optional field one of those.
const CORE: [(&str, &str); 12] = [
    ("fetch", "url main_content* offset"),
    ("open", "url profile follow_redraws*"),
    ("navigate", "url history"),
    ("snapshot", "offset"),
    ("find", "text*"),
    ("click", "element within"),
    ("type", "element text* press_enter"),
    ("act", "commands .action .element .value .key .y"),
    ("dialog", "accept text"),
    ("screenshot", ""),
    ("select_tab", "tab_id*"),
    ("close", ""),
];
/// Those that the commands' fields above are enough for.
const CORE_ACTIONS: [&str; 8] = ["click", "hover", "fill", "select", "keypress", "scroll", "waitfor", "find"];

static CORE_FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let narrowed =
        |(name, fields)| Some(narrow(FUNCTIONS.iter().find(|it| short_name(&it.name) == name)?.clone(), fields));
    CORE.into_iter().filter_map(narrowed).collect()
});

#[derive(Clone, Copy, Default, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ToolSet {
    #[default]
    All,
    Core,
}

impl ToolSet {
    pub fn asked_in(uri: &Uri) -> Result<Self> {
        #[derive(Deserialize)]
        struct Asked {
            set: Option<String>,
        }
        let Query(Asked { set }) = Query::try_from_uri(uri).map_err(|cause| Error::invalid(cause.body_text()))?;
        let Some(name) = set.as_deref().map(str::trim).filter(|name| !name.is_empty()) else { return Ok(Self::All) };
        Self::from_str(name, true)
            .map_err(|_| Error::invalid(format!("There is no set {}. The sets are: all, core.", quote(name))))
    }

    pub(super) fn functions(self) -> &'static [Function] {
        match self {
            Self::All => &FUNCTIONS,
            Self::Core => &CORE_FUNCTIONS,
        }
    }
}

fn narrow(mut function: Function, fields: &str) -> Function {
    let (of_commands, mut own): (Vec<_>, Vec<_>) = fields.split_ascii_whitespace().partition(|it| it.starts_with('.'));
    own.push("session_id");
    keep(&mut function.input_schema, &own);
    let commands = function.input_schema.get_mut("properties").and_then(|it| it.pointer_mut("/commands/items"));
    if let Some(Value::Object(command)) = commands {
        keep(command, &of_commands);
        command.shift_remove("description");
        command["properties"]["action"]["enum"] = json!(CORE_ACTIONS);
        command["properties"]["value"] =
            json!({ "type": "string", "description": "fill: the text. select: an option." });
    }
    function
}

fn keep(schema: &mut Map<String, Value>, fields: &[&str]) {
    if let Some(Value::Object(all)) = schema.get_mut("properties") {
        all.retain(|name, _| fields.iter().any(|it| it.trim_matches(['.', '*']) == name));
        // Such as "Default: the active tab", which is not so any more.
        for name in fields.iter().filter_map(|it| it.strip_suffix('*')) {
            all.get_mut(name).and_then(Value::as_object_mut).map(|field| field.shift_remove("description"));
        }
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.extend(fields.iter().filter_map(|it| it.strip_suffix('*')).map(Value::from));
    }
}
