//! `GET /v1/tools` and `POST /v1/tools/{name}`.

use reqwest::Method;

use super::shop;
use crate::support::*;

/// What the function calling of Anthropic, OpenAI and Gemini all take. Unions are taken only below the top.
const KEYWORDS: [&str; 8] =
    ["type", "description", "properties", "required", "additionalProperties", "items", "enum", "anyOf"];

fn is_identifier(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
}

fn check_schema(schema: &Value, place: &str) {
    for keyword in schema.as_object().unwrap().keys() {
        assert!(KEYWORDS.contains(&keyword.as_str()), "{place} uses {keyword}");
    }
    assert!(schema["type"].is_string() != schema["anyOf"].is_array(), "{place} needs one type or a union");
    assert_eq!(schema["type"] == "array", schema["items"].is_object(), "{place}");
    assert_eq!(schema["type"] == "object", schema["properties"].is_object(), "{place}");
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(schema["properties"][name.as_str().unwrap()].is_object(), "{place} requires the unknown {name}");
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        assert!(is_identifier(name), "{place}.{name}");
        check_schema(field, &format!("{place}.{name}"));
    }
    for inner in schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")) {
        check_schema(inner, place);
    }
}

#[tokio::test]
async fn the_schemas_keep_to_what_model_apis_take() {
    let listed = common_client().await.get("/v1/tools").await.ok();
    assert!(listed.list("tools").len() > 3);
    for tool in listed.list("tools") {
        let name = tool["name"].as_str().unwrap();
        assert!(is_identifier(name), "{name}");
        assert!((1..=1024).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        assert_eq!(tool["input_schema"]["type"], "object", "{name}");
        check_schema(&tool["input_schema"], name);
    }
}

#[tokio::test]
async fn the_documented_sizes_are_current() {
    let listed = common_client().await.get("/v1/tools").await.ok();
    let tools = listed.list("tools");
    let core = common_client().await.get("/v1/tools?set=core").await.ok();
    let page = std::fs::read_to_string(project_path("docs/agents.md")).unwrap();
    for (what, text) in [
        ("all the tools, with their schemas", listed["tools"].to_string()),
        ("their descriptions alone", tools.iter().filter_map(|tool| tool["description"].as_str()).collect()),
        ("the core set", core["tools"].to_string()),
    ] {
        let claim = format!("{what} | under {},000 |", text.chars().count() / 1000 + 1);
        assert!(page.contains(&claim), "docs/agents.md should say: {claim}");
    }
}

#[tokio::test]
async fn a_models_calls_run_as_they_came() {
    let (client, site) = (common_client().await, shop().await);
    let call = async |name: &str, arguments: Value| client.post(&format!("/v1/tools/{name}"), arguments).await;
    let opened = call("browser_open", json!({ "url": site.url("/index.html"), "profile": null })).await.ok();
    let id = opened.str("session_id");

    let as_string = json!({ "session_id": id, "element": opened.id_of("User"), "text": "clerk" }).to_string();
    call("browser_type", as_string.into()).await.ok().shows(r#"value="clerk""#);
    let commands = json!([{ "action": "fill", "element": "User", "value": "007", "timeout_ms": "60000" }]).to_string();
    let quoted = json!({ "session_id": id, "commands": commands, "continue_on_error": "false" });
    call("browser_act", quoted).await.ok().shows(r#"value="007""#);
    let refusal = call("browser_snapshot", json!({ "session_id": id, "max_chars": "few" })).await;
    assert_eq!(refusal["detail"], "max_chars must be a whole number.");
    call("browser_list_browsers", json!("")).await.ok();
    call("browser_snapshot", json!({})).await.refused("invalid_request");
    call("browser_list_browsers", json!([1])).await.refused("invalid_request");
    call("browser_close", json!({ "session_id": id, "force": true })).await.refused("invalid_request");
    call("browser_input", json!({ "session_id": id, "kind": "key", "key": "a" })).await.refused("not_found");

    let as_text = async |name: &str| {
        let request = client.request(Method::POST, &format!("/v1/tools/{name}")).header("accept", "text/plain");
        Reply::of(request.json(&json!({ "session_id": id }))).await
    };
    let page = as_text("browser_snapshot").await.ok().text();
    assert!(page.starts_with("tab_id: tab_1\n") && page.contains(r#"textbox "User" value="007""#), "{page}");
    assert_eq!(call("browser_close", json!({ "session_id": id })).await.ok()["status"], "closed");
    let refusal = as_text("browser_snapshot").await;
    assert!(refusal.status == 410 && refusal.text().starts_with("error: session_closed\n"), "{refusal:?}");
}
