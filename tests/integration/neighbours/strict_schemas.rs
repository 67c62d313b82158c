//! Hosts that hold a model to a tool's schema.

use crate::support::*;

/// What such a host sends for a field that the model has no use for.
fn blank(schema: &Value) -> Value {
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        Some("integer" | "number") => json!(0),
        Some("boolean") => json!(false),
        Some("array") => json!([]),
        Some("object") => filled(schema, &json!({})),
        _ => json!(""),
    }
}

fn filled(schema: &Value, given: &Value) -> Value {
    let fill = |(name, field): (&String, &Value)| {
        let value = match &given[name] {
            Value::Null => blank(field),
            Value::Array(commands) if name == "commands" => {
                commands.iter().map(|it| filled(&field["items"], it)).collect()
            }
            value => value.clone(),
        };
        (name.clone(), value)
    };
    schema["properties"].as_object().unwrap().iter().map(fill).collect()
}

#[tokio::test]
async fn a_call_whose_unused_fields_are_blank_does_what_was_meant() {
    let page = "<form action=/sent><input aria-label=Name name=name value=old><input aria-label=Note name=note value=old>
        <select aria-label=Size name=size><option>S<option>L</select><button>Send</button></form><div style='height: 3000px'>";
    let (site, client) = (Site::with_pages(&[("/", page), ("/sent", "Thanks")]).await, common_client().await);
    for set in ["all", "core"] {
        let listed = client.get(&format!("/v1/tools?set={set}")).await.ok();
        let call = async |name: &str, given: Value| {
            let tool = listed.list("tools").iter().find(|it| it["name"] == format!("browser_{name}")).unwrap();
            client.post(&format!("/v1/tools/browser_{name}"), filled(&tool["input_schema"], &given)).await.ok()
        };
        let id = call("open", json!({ "url": site.url("/") })).await.shows("Send")["session_id"].clone();
        call("type", json!({ "session_id": id, "element": "Name", "text": set, "clear_first": true })).await;
        let commands = json!([
            { "action": "fill", "element": "Note", "value": "" },
            { "action": "select", "element": "Size", "value": "L" },
            { "action": "scroll", "y": 500 },
            { "action": "click", "element": "Send" },
        ]);
        call("act", json!({ "session_id": id, "commands": commands })).await.shows("Thanks");
        assert_eq!(site.wait_for("/sent").await.query, format!("name={set}&note=&size=L"));
        call("navigate", json!({ "session_id": id, "history": "back" })).await.shows("Send");
        call("navigate", json!({ "session_id": id, "url": site.url("/sent?again") })).await.shows("Thanks");
        call("navigate", json!({ "session_id": id, "url": site.url("/") })).await;
        call("click", json!({ "session_id": id, "element": "Send" })).await.shows("Thanks");
        assert_eq!(call("find", json!({ "session_id": id, "text": "Thanks" })).await["total"], 1);
        let reading = ["snapshot", "screenshot", "read", "pdf", "console", "network", "list_tabs", "close"];
        for name in
            reading.into_iter().filter(|name| set == "all" || ["snapshot", "screenshot", "close"].contains(name))
        {
            call(name, json!({ "session_id": id })).await;
        }
    }
    let nothing_allowed = json!({ "url": site.url("/"), "allowed_domains": [] });
    client.post("/v1/sessions", nothing_allowed).await.refused("invalid_request");
}

/// The optional fields of a schema that keeps to what both strict modes take.
fn optional_fields(schema: &Value) -> usize {
    assert!(schema["type"].is_string() && schema["anyOf"].is_null(), "{schema}");
    let Some(fields) = schema["properties"].as_object() else { return schema.get("items").map_or(0, optional_fields) };
    assert_eq!(schema["additionalProperties"], false);
    let required = schema["required"].as_array().unwrap();
    assert!(required.iter().all(|name| fields.contains_key(name.as_str().unwrap())), "{schema}");
    fields.len() - required.len() + fields.values().map(optional_fields).sum::<usize>()
}

#[tokio::test]
async fn the_lists_keep_within_their_sizes_and_the_core_within_the_strict_limits() {
    let client = common_client().await;
    for (query, most_chars) in [("", 18_000), ("?set=Core", 5_500)] {
        let request = client.request(reqwest::Method::POST, &format!("/mcp{query}"));
        let request = request.header("accept", "application/json, text/event-stream");
        let over_mcp =
            Reply::of(request.json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }))).await.ok();
        let for_functions = client.get(&format!("/v1/tools{query}")).await.ok();
        assert_eq!(over_mcp["result"]["tools"].as_array().unwrap().len(), for_functions.list("tools").len());
        let sizes = [over_mcp.text().len(), for_functions.text().len()];
        assert!(sizes.iter().all(|size| *size < most_chars), "{sizes:?}");
    }
    let core = client.get("/v1/tools?set=core").await.ok();
    assert_eq!(core.list("tools").len(), 12);
    assert!(core.list("tools").iter().map(|tool| optional_fields(&tool["input_schema"])).sum::<usize>() <= 16);
    client.get("/v1/tools?set=some").await.refused("invalid_request");
}
