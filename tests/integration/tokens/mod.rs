//! Task tokens: what their holders can and cannot do.

mod bounds;
mod budgets;
mod command;
mod ending;
mod making;
mod sight;
mod tool_list;
mod writes;

use reqwest::Method;

use crate::support::*;

const FORM: &str = "<h1>Start</h1><button onclick='this.textContent = `Done`'>Go</button>
    <input aria-label=Name><input type=password aria-label=Password><input type=file aria-label=File>";

async fn form_site() -> Site {
    Site::with_pages(&[("/", FORM)]).await
}

/// The holder of a new token, and the token's id.
async fn task_with_id(backend: &Client, bounds: Value) -> (Client, String) {
    let made = backend.post("/v1/tokens", bounds).await.ok();
    (backend.with_token(made.str("token")), made.str("token_id").to_owned())
}

async fn task(backend: &Client, bounds: Value) -> Client {
    task_with_id(backend, bounds).await.0
}

async fn put_secret(backend: &Client, name: &str, site: &Site) {
    let secret = json!({ "origins": [site.url("")], "fields": { "password": "Oolong+42-kettle" } });
    backend.with_scopes(&["secrets"]).put(&format!("/v1/secrets/{name}"), secret).await.ok();
}

async fn two_nodes() -> (Service, Service) {
    let node = || Service::builder().env("TABYARD_WARM_CONTEXTS", "0");
    let first = node().start().await;
    let second = node().database(first.database()).start().await;
    (first, second)
}

async fn mcp(client: &Client, method: &str, params: Value) -> Reply {
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let request = client.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
    Reply::of(request.json(&message)).await
}

fn hello() -> Value {
    json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } })
}

/// The text of a tool's result over MCP.
fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

/// Asserts that a call on a session is refused alike by its route, as a function and over MCP.
async fn refused_at_every_door(client: &Client, id: &str, tool: &str, mut body: Value, code: &str) {
    client.call(id, tool, body.clone()).await.refused(code);
    body["session_id"] = id.into();
    client.post(&format!("/v1/tools/browser_{tool}"), body.clone()).await.refused(code);
    let reply = client.call_over_mcp(&format!("browser_{tool}"), body).await;
    assert!(text_of(&reply["result"]).starts_with(&format!("error: {code}")), "{reply:?}");
}

fn act(command: Value) -> Value {
    json!({ "commands": [command] })
}
