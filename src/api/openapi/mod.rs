//! The OpenAPI document, made from the routes, the tool registry and the error codes.

mod schemas;

use serde_json::{Map, Value, json};
use strum::IntoEnumIterator;

use super::problem::Problem;
use crate::{
    contract::{Code, Event},
    tools::{
        TOOLS, open,
        registry::{
            Interface,
            schema::{Described, referent},
        },
    },
};

const ABOUT: &str = "Server-side browser sessions for backend services and LLM agents. Open a page, read its snapshot, \
    act on `el_*` ids or on visible text, and close.\n\nPress Authorize and paste a token from `tabyard token`. \
    In a request, `null` means absent and an unknown field is refused.";
const TAGS: [&str; 8] = ["Sessions", "Tools", "Files", "Profiles", "Browsers", "Function calling", "Tenants", "Health"];
/// What any route under `/v1` can answer. A call on a session can fail in every way.
const COMMON_STATUSES: [u16; 8] = [400, 401, 403, 404, 413, 429, 500, 503];

pub fn document() -> Value {
    let mut described = json!(super::described_routes().into_openapi());
    let mut schemas = described["components"]["schemas"].as_object().cloned().unwrap_or_default();
    schemas.extend(Described::of::<Problem>().schemas.into_iter().chain(Described::of::<Event>().schemas));

    let mut paths =
        json!({ "/v1/sessions": { "post": operation("open_session", "201", &open::INTERFACE, &mut schemas) } });
    paths["/v1/sessions"]["post"]["tags"] = json!(["Sessions"]);
    for (path, item) in described["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            paths[path][method] = operation.take();
        }
    }
    for tool in TOOLS.iter() {
        let mut operation = operation(tool.name, "200", &tool.interface, &mut schemas);
        let session_id = json!({ "name": "session_id", "in": "path", "required": true, "schema": { "type": "string", "format": "uuid" } });
        operation["parameters"] = json!([session_id, operation["parameters"][0]]);
        if let Some(scope) = tool.scope {
            operation["description"] = format!("{} Needs the `{scope}` scope.", tool.interface.description).into();
        }
        paths[format!("/v1/sessions/{{session_id}}/{}", tool.name)] = json!({ "post": operation });
    }

    schemas::flatten(&mut schemas);
    for (path, item) in paths.as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            complete(path, method, operation, &mut schemas);
        }
    }
    schemas.sort_keys();
    json!({
        "openapi": described["openapi"],
        "info": { "title": "tabyard", "version": env!("CARGO_PKG_VERSION"), "description": ABOUT,
                  "license": { "name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE") } },
        "tags": TAGS.map(|name| json!({ "name": name })),
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer", "bearerFormat": "JWT" } },
            "responses": problems(),
            "schemas": schemas::only_used(schemas, &paths),
        },
    })
}

fn operation(id: &str, status: &str, interface: &Interface, schemas: &mut Map<String, Value>) -> Value {
    let request_name =
        id.split('_').flat_map(|word| [word[..1].to_uppercase(), word[1..].into()]).collect::<String>() + "Request";
    schemas.insert(request_name.clone(), interface.input.clone());
    schemas.extend(interface.output.schemas.clone());
    let reply_name = request_name.replace("Request", "Reply");
    let events = json!({ "type": "array", "items": reference("Event"), "description": "What else happened since the last reply." });
    let with_events = json!({ "type": "object", "properties": { "events": events }, "required": ["events"] });
    schemas.insert(reply_name.clone(), json!({ "allOf": [reference(&interface.output.name), with_events] }));
    json!({
        "tags": ["Tools"],
        "operationId": id,
        "summary": interface.description.split(['.', ':']).next(),
        "description": interface.description,
        "parameters": [{
            "name": "Idempotency-Key", "in": "header", "schema": { "type": "string", "minLength": 1, "maxLength": 255 },
            "description": "For 15 minutes, a retry with the same key gets the first reply and does nothing again.",
        }],
        "requestBody": {
            "required": true,
            "content": { "application/json": { "schema": reference(&request_name), "example": interface.example } },
        },
        "responses": { status: { "content": { "application/json": { "schema": reference(&reply_name) } } } },
    })
}

/// Adds what the layers around every handler add: `success`, the token, and the errors.
fn complete(path: &str, method: &str, operation: &mut Value, schemas: &mut Map<String, Value>) {
    for response in operation["responses"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        response["description"] = "Success.".into();
        if let Some(reply) =
            referent(&response["content"]["application/json"]["schema"]).and_then(|name| schemas.get_mut(name))
        {
            schemas::add_success(reply);
        }
    }
    let is_open_to_all = !path.starts_with("/v1");
    let is_call = method != "get" && (path.starts_with("/v1/sessions") || path.starts_with("/v1/tools"));
    if is_open_to_all {
        operation["security"] = json!([]);
    }
    for status in Code::iter().map(Code::status) {
        if if is_open_to_all {
            path == "/readyz" && status == 503
        } else {
            is_call || COMMON_STATUSES.contains(&status)
        } {
            operation["responses"][status.to_string()] =
                json!({ "$ref": format!("#/components/responses/Problem{status}") });
        }
    }
}

fn problems() -> Map<String, Value> {
    let response = |status: u16| {
        let codes: Vec<_> =
            Code::iter().filter(|code| code.status() == status).map(|code| format!("`{}`", code.name())).collect();
        let content = json!({ "application/problem+json": { "schema": reference("Problem") } });
        (format!("Problem{status}"), json!({ "description": codes.join(", "), "content": content }))
    };
    Code::iter().map(Code::status).map(response).collect()
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}
