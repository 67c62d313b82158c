//! Function calling: lists the tools for a model, and runs its calls.

mod arguments;
mod catalogue;
mod transcript;

use std::sync::Arc;

use arguments::Arguments;
use axum::{
    Extension,
    extract::{Path, State},
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
pub use catalogue::FUNCTIONS;
use catalogue::{Function, PREFIX};
use serde::Serialize;
use serde_json::Value;
pub use transcript::transcript;
use utoipa::ToSchema;

use super::{
    App,
    answer::{Answer, success},
    browsers,
    dispatch::{Operation, Sender, dispatch},
    input::JsonBody,
    problem::AskedAsText,
};
use crate::{
    contract::{Code, Error, Result, quote},
    tools::{self, open},
};

#[derive(Serialize, ToSchema)]
struct FunctionList {
    #[schema(value_type = Vec<Function>)]
    tools: &'static [Function],
}

/// List the tools for function calling
///
/// Each has a name, a description and a JSON Schema, ready to give to a model's API.
#[utoipa::path(get, path = "/v1/tools", tag = "Function calling", responses((status = 200, body = FunctionList)))]
pub async fn list_tools() -> Answer {
    success(FunctionList { tools: &FUNCTIONS })
}

/// Run a model's tool call
///
/// The body is the call's arguments, as they came. The reply is that of the tool's own route, or with
/// `Accept: text/plain` the shorter text that MCP gives, errors included.
#[utoipa::path(post, path = "/v1/tools/{name}", tag = "Function calling",
    params(("name" = String, Path, example = "browser_open")),
    request_body(content = HashMap<String, Value>, example = json!({ "url": "/docs" })),
    responses(
        (status = 200, content((HashMap<String, Value> = "application/json"), (String = "text/plain"))),
        (status = 201, content((HashMap<String, Value> = "application/json"), (String = "text/plain"))),
    ))]
pub async fn call_tool(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    sender: Sender,
    JsonBody(body): JsonBody,
) -> Response {
    // Some HTTP libraries list text/plain after JSON by default, so only a first choice counts.
    let wants_text = sender.headers.get(header::ACCEPT).is_some_and(|it| it.as_bytes().starts_with(b"text/plain"));
    let mut answer = call(&app, sender, &name, body).await.unwrap_or_else(Answer::from);
    if !wants_text {
        return answer.into_response();
    }
    answer.body = transcript(&serde_json::from_slice(&answer.body).unwrap_or_default()).into();
    answer.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    (Extension(AskedAsText), answer).into_response()
}

pub async fn call(app: &Arc<App>, sender: Sender, name: &str, arguments: Value) -> Result<Answer> {
    let mut arguments = Arguments::new(arguments)?;
    let lowered = name.trim().to_lowercase();
    let (operation, body) = match lowered.strip_prefix(PREFIX).unwrap_or(&lowered) {
        "open" => (Operation::Open, arguments.into_body(&open::INTERFACE)),
        "close" => (Operation::Close(arguments.take_session_id()?), arguments.into_empty_body()?),
        "list_browsers" => {
            arguments.into_empty_body()?;
            return Ok(browsers::describe(app, &sender.caller).await);
        }
        short => {
            let tool = tools::named(short).filter(|tool| tool.is_for_models()).ok_or_else(|| unknown(name))?;
            (Operation::Run(arguments.take_session_id()?, tool), arguments.into_body(&tool.interface))
        }
    };
    dispatch(app, sender, operation, body).await
}

fn unknown(name: &str) -> Error {
    let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name.as_str()).collect();
    Code::NotFound.because(format!("There is no tool {}. The tools are: {}.", quote(name), names.join(", ")))
}
