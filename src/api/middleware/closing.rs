//! Tells a request that closes a session, by any of the ways to ask for that.

use axum::http::{Method, request::Parts};
use serde::Deserialize;

use crate::tools::short_name;

#[derive(Deserialize)]
struct McpCall {
    method: String,
    params: McpParams,
}

#[derive(Deserialize)]
struct McpParams {
    name: String,
}

/// `body` is empty for a large one.
pub fn is_close(request: &Parts, body: &[u8]) -> bool {
    let path = request.uri.path();
    if let Some(name) = path.strip_prefix("/v1/tools/") {
        return short_name(name) == "close";
    }
    let is_close = |call: McpCall| call.method == "tools/call" && short_name(&call.params.name) == "close";
    request.method == Method::DELETE && path.starts_with("/v1/sessions/")
        || path.starts_with("/mcp") && serde_json::from_slice(body).is_ok_and(is_close)
}
