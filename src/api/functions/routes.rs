use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, State},
    http::{HeaderValue, Uri, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{catalogue::Function, offered::offered, run::call, sets::ToolSet};
use crate::{
    api::{
        answer::{Answer, success},
        app::App,
        call::Sender,
        middleware::AskedAsText,
    },
    auth::Caller,
    contract::Result,
    tools::registry::JsonBody,
};

pub const SUCCESS_HEADER: &str = "tabyard-success";
pub const PICTURE_HEADER: &str = "tabyard-picture";

#[derive(Serialize, ToSchema)]
struct FunctionList<'a> {
    #[schema(value_type = Vec<Function>)]
    tools: &'a [Function],
}

/// List the tools for function calling
///
/// Each has a name, a description and a JSON Schema, ready to give to a model's API. A task token gets only what it may use.
#[utoipa::path(get, path = "/v1/tools", tag = "Function calling",
    params(("set" = Option<String>, Query, description = "`core` gives the few tools and fields that most jobs need. Default `all`.")),
    responses((status = 200, body = FunctionList)))]
pub async fn list_tools(uri: Uri, Extension(caller): Extension<Caller>) -> Result<Answer> {
    Ok(success(FunctionList { tools: &offered(ToolSet::asked_in(&uri)?, &caller) }))
}

/// Run a model's tool call
///
/// The body is the call's arguments, as they came. The reply is that of the tool's own route, or with
/// `Accept: text/plain` the shorter text that MCP gives, errors included. The header `Tabyard-Success` then says whether
/// the call worked, and `Tabyard-Picture` gives the path of a picture that goes with the text.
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
    body: JsonBody,
) -> Response {
    // Some HTTP libraries list text/plain after JSON by default, so only a first choice counts.
    let wants_text = sender.headers.get(header::ACCEPT).is_some_and(|it| it.as_bytes().starts_with(b"text/plain"));
    let outcome = call(&app, if wants_text { sender.wanting_text() } else { sender }, name, body).await;
    if !wants_text {
        return outcome.answer.into_response();
    }
    let transcript = outcome.transcript();
    let mut answer = Answer { body: transcript.to_string().into(), ..outcome.answer };
    answer
        .headers
        .insert(SUCCESS_HEADER, HeaderValue::from_static(if transcript.is_success { "true" } else { "false" }));
    if let Some(path) = transcript.picture.and_then(|path| HeaderValue::try_from(path).ok()) {
        answer.headers.insert(PICTURE_HEADER, path);
    }
    answer.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    (Extension(AskedAsText), answer).into_response()
}
