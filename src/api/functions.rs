//! The tools as a model sees and calls them.

use std::sync::{Arc, LazyLock};

use axum::extract::{Path, State};
use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::{
    App,
    answer::{Answer, success},
    browsers,
    dispatch::{Operation, Sender, dispatch},
    input::{JsonBody, session_id},
};
use crate::{
    auth::Caller,
    contract::{Code, Error, Result, SessionId, quote},
    tools::{TOOLS, open, registry::Definition},
};

const PREFIX: &str = "browser_";
/// Not offered to a model: the host sets them, or they cost more characters than they are worth.
const UNLISTED: [&str; 5] = ["storage_state", "since", "throttle_ms", "include_refs", "inline"];

#[derive(Serialize, ToSchema)]
pub struct Function {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    #[schema(value_type = Object)]
    pub input_schema: Map<String, Value>,
    #[serde(skip)]
    pub tool: Option<&'static Definition>,
}

static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let no_input = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    let tools = TOOLS.iter().filter(|tool| tool.is_for_models).map(|tool| {
        let input = with_session_id(&tool.interface.input);
        Function { tool: Some(tool), ..Function::new(tool.name, &tool.interface.description, input) }
    });
    let open = Function::new("open", &open::INTERFACE.description, open::INTERFACE.input.clone());
    let close = Function::new("close", "Close a session.", with_session_id(&no_input));
    let list_browsers = Function::new("list_browsers", "List the browsers that browser_open can pick.", no_input);
    [open].into_iter().chain(tools).chain([close, list_browsers]).collect()
});

impl Function {
    fn new(name: &str, description: &str, mut input: Value) -> Self {
        if let Some(properties) = input["properties"].as_object_mut() {
            properties.retain(|name, _| !UNLISTED.contains(&name.as_str()));
        }
        let input_schema = input.as_object().cloned().unwrap_or_default();
        Self { name: format!("{PREFIX}{name}"), description: description.into(), input_schema, tool: None }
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

pub fn all() -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter()
}

#[derive(Serialize, ToSchema)]
struct FunctionList {
    #[schema(value_type = Vec<Function>)]
    tools: Vec<&'static Function>,
}

/// List the tools for function calling
#[utoipa::path(get, path = "/v1/tools", tag = "Function calling", responses((status = 200, body = FunctionList)))]
pub async fn list_tools() -> Answer {
    success(FunctionList { tools: all().collect() })
}

/// Run a model's tool call
///
/// The body is the call's arguments, as they came. The reply is that of the tool's own route.
#[utoipa::path(post, path = "/v1/tools/{name}", tag = "Function calling",
    params(("name" = String, Path, example = "browser_open")),
    request_body(content = Object, example = json!({ "url": "/docs" })),
    responses((status = 200, body = Object), (status = 201, body = Object)))]
pub async fn call_tool(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    sender: Sender,
    JsonBody(body): JsonBody,
) -> Result<Answer> {
    call(&app, sender, &name, body).await
}

pub async fn call(app: &Arc<App>, sender: Sender, name: &str, arguments: Value) -> Result<Answer> {
    // Some model APIs give the arguments as a string of JSON.
    let mut arguments = arguments.as_str().and_then(|text| text.parse().ok()).unwrap_or(arguments);
    let lowered = name.trim().to_lowercase();
    let operation = match lowered.strip_prefix(PREFIX).unwrap_or(&lowered) {
        "open" => Operation::Open,
        "list_browsers" => return list_browsers(app, &sender.caller, &arguments).await,
        "close" => {
            let id = take_session_id(&mut arguments)?;
            refuse_leftovers(&arguments).map(|()| Operation::Close(id))?
        }
        short => {
            let unknown =
                || Code::NotFound.because(format!("There is no tool {}. GET /v1/tools lists them.", quote(name)));
            let tool = Definition::named(short).filter(|tool| tool.is_for_models).ok_or_else(unknown)?;
            Operation::Run(take_session_id(&mut arguments)?, tool)
        }
    };
    dispatch(app, sender, operation, arguments).await
}

async fn list_browsers(app: &App, caller: &Caller, arguments: &Value) -> Result<Answer> {
    refuse_leftovers(arguments)?;
    Ok(browsers::describe(app, caller).await)
}

fn take_session_id(arguments: &mut Value) -> Result<SessionId> {
    match arguments.as_object_mut().and_then(|fields| fields.shift_remove("session_id")) {
        Some(Value::String(id)) => session_id(&id),
        _ => Err(Error::invalid("session_id is missing. Pass the one that browser_open returned.")),
    }
}

fn refuse_leftovers(arguments: &Value) -> Result<()> {
    let leftover = arguments.as_object().into_iter().flatten().find(|(_, value)| !value.is_null());
    leftover.map_or(Ok(()), |(name, _)| Err(Error::invalid(format!("Unknown field {}.", quote(name)))))
}
