//! The OpenAPI document, made from the routes, the tool registry and the error codes.

mod errors;
mod schemas;
mod tools;

use serde_json::{Map, Value, json};

use self::schemas::Schemas;
use super::{described::described_routes, problem::Problem};
use crate::{
    contract::Event,
    tools::{
        TOOLS,
        registry::schema::{Described, referent},
    },
};

const ABOUT: &str = "Server-side browser sessions for backend services and LLM agents. Open a page, read its snapshot, \
    act on `el_*` ids or on visible text, and close.\n\nPress Authorize and paste a token from `tabyard token`. \
    The examples work from top to bottom on one session. Leave its close for last, and give `follow_link` and \
    `read_file` ids from the replies of `read` and `pdf`. \
    In a request, `null` means absent and an unknown field is refused. A failure is an RFC 9457 problem: \
    branch on its `error`, and show its `detail`.";
const ABOUT_TOKENS: &str = "`tabyard token --tenant NAME` prints a token. Add `--scope internal` to run the examples, \
    which open a sample page of this service. The other scopes are `evaluate`, `storage`, `cdp`, `secrets` and `admin`.";
const TAGS: [(&str, &str); 13] = [
    ("Sessions", "A session is one private browser context, with its tabs, cookies and timeline."),
    ("Tools", "Calls on a session. They run in order, and an action replies once the page has settled."),
    ("Shares", "Links that show one session's screen to a person who has no token."),
    ("Approvals", "The writes that sessions with `writes: ask` hold back until a person answers."),
    ("Task tokens", "Short-lived tokens that bound what a model can reach, change and spend."),
    ("Secrets", "Stored logins that a session types by name, so that its model never sees them."),
    ("Files", "Screenshots, PDFs, downloads and uploads."),
    ("Profiles", "Logins that are kept between sessions."),
    ("Browsers", "The browsers that a session can use."),
    ("Function calling", "The same tools for a model's API. They are also served over MCP, at `/mcp`."),
    ("Events", "What happens in a tenant's sessions, as a feed or by a webhook."),
    ("Tenants", "Usage and quotas."),
    ("Health", "Probes, which need no token."),
];

pub fn document() -> Value {
    let mut described = json!(described_routes().into_openapi());
    let mut schemas = described["components"]["schemas"].as_object().cloned().unwrap_or_default();
    schemas.extend(Described::of::<Problem>().schemas.into_iter().chain(Described::of::<Event>().schemas));

    let mut paths = json!({ "/v1/sessions": { "post": tools::open_operation(&mut schemas) } });
    paths["/v1/fetch"] = json!({ "post": tools::fetch_operation(&mut schemas) });
    for (path, item) in described["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            paths[path][method] = operation.take();
        }
    }
    for path in ["/v1/tools/{name}", "/v1/sessions/{session_id}/park"] {
        paths[path]["post"]["parameters"].as_array_mut().into_iter().for_each(|all| all.push(tools::idempotency_key()));
    }
    for tool in TOOLS.iter() {
        paths[format!("/v1/sessions/{{session_id}}/{}", tool.name)]["post"] = tools::operation(tool, &mut schemas);
    }

    schemas::flatten(&mut schemas);
    schemas::name_inlined(&mut schemas);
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
        "tags": TAGS.map(|(name, description)| json!({ "name": name, "description": description })),
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "bearer": { "type": "http", "scheme": "bearer", "bearerFormat": "JWT", "description": ABOUT_TOKENS },
            },
            "responses": errors::responses(),
            "schemas": schemas::only_used(schemas, &paths),
        },
    })
}

/// Adds what the layers around every handler add: `success`, the token, and the errors.
fn complete(path: &str, method: &str, operation: &mut Value, schemas: &mut Schemas) {
    for response in operation["responses"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        response["description"] = "Success.".into();
        if let Some(reply) =
            referent(&response["content"]["application/json"]["schema"]).and_then(|name| schemas.get_mut(name))
        {
            schemas::add_success(reply);
        }
        // Some generators drop a reply whose only types are images.
        if let Some(image) = response["content"].get("image/png").cloned() {
            response["content"]["application/octet-stream"] = image;
        }
    }
    if !path.starts_with("/v1") {
        operation["security"] = json!([]);
    }
    for (status, problem) in errors::of_route(method, path) {
        operation["responses"][status.to_string()] = problem;
    }
}
