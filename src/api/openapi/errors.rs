//! The document's error replies, made from the error codes and their doc comments.

use axum::http::StatusCode;
use serde_json::{Map, Value, json};
use strum::{EnumMessage, IntoEnumIterator};

use super::schemas::reference;
use crate::{api::problem::Problem, contract::Code};

/// What any route under `/v1` can answer. A call on a session can fail in every way.
const COMMON_STATUSES: [u16; 8] = [400, 401, 403, 404, 413, 429, 500, 503];

/// One reply for each status, to be shared by the routes.
pub fn responses() -> Map<String, Value> {
    Code::iter().map(|code| (name(code.status()), response(code.status()))).collect()
}

/// The statuses with which a route can fail, each with a reference to its reply.
pub fn of_route(method: &str, path: &str) -> impl Iterator<Item = (u16, Value)> {
    let is_call = method == "post" && (path.starts_with("/v1/sessions") || path.starts_with("/v1/tools"));
    let can_answer = move |status: &u16| match path {
        "/healthz" => false,
        "/readyz" => *status == 503,
        "/v1/sessions/{session_id}" if method == "delete" => *status == 502 || COMMON_STATUSES.contains(status),
        _ => is_call || COMMON_STATUSES.contains(status),
    };
    let statuses = Code::iter().map(Code::status).filter(can_answer);
    statuses.map(|status| (status, json!({ "$ref": format!("#/components/responses/{}", name(status)) })))
}

fn name(status: u16) -> String {
    format!("Problem{status}")
}

fn response(status: u16) -> Value {
    let codes: Vec<_> = Code::iter().filter(|code| code.status() == status).collect();
    let meanings: Vec<_> = codes.iter().map(|&code| format!("- `{}`: {}", code.name(), meaning(code))).collect();
    // Without one, Swagger UI makes up a problem that has every optional member.
    let example = codes.first().zip(StatusCode::from_u16(status).ok());
    let example = example.map(|(&code, status)| Problem::new(status, code.because(meaning(code))));
    let content = json!({ "application/problem+json": { "schema": reference("Problem"), "example": example } });
    let mut response = json!({ "description": meanings.join("\n"), "content": content });
    if matches!(status, 409 | 429 | 502 | 503) {
        let seconds = json!({ "description": "Seconds to wait, when waiting helps.", "schema": { "type": "integer" } });
        response["headers"] = json!({ "Retry-After": seconds });
    }
    response
}

fn meaning(code: Code) -> &'static str {
    code.get_documentation().unwrap_or_default()
}
