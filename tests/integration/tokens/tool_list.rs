use super::*;

/// The tools' schemas by their short names. Over MCP the list must be the same.
async fn schemas(holder: &Client) -> serde_json::Map<String, Value> {
    let by_name = |tools: &Value, schema: &str| -> serde_json::Map<_, _> {
        let entry = |tool: &Value| (tool["name"].as_str().unwrap()[8..].to_owned(), tool[schema]["properties"].clone());
        tools.as_array().unwrap().iter().map(entry).collect()
    };
    let functions = by_name(&holder.get("/v1/tools").await.ok()["tools"], "input_schema");
    assert_eq!(functions, by_name(&mcp(holder, "tools/list", json!({})).await["result"]["tools"], "inputSchema"));
    functions
}

async fn instructions(client: &Client) -> String {
    mcp(client, "initialize", hello()).await["result"]["instructions"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_task_s_tool_list_has_only_what_it_may_use() {
    let backend = fresh_client().await.with_scopes(&["evaluate", "network"]);
    let plain = schemas(&task(&backend, json!({})).await).await;
    assert!(["evaluate", "storage_state", "list_browsers"].iter().all(|tool| !plain.contains_key(*tool)));
    for (tool, field) in [("open", "profile"), ("open", "secrets"), ("type", "secret"), ("network", "id")] {
        assert!(plain[tool][field].is_null() && schemas(&backend).await[tool][field].is_object(), "{tool} {field}");
    }
    let scoped = schemas(&task(&backend, json!({ "scopes": ["evaluate", "network"] })).await).await;
    assert!(scoped.contains_key("evaluate") && scoped["network"]["id"].is_object());

    let bounds =
        json!({ "tools": ["snapshot", "act", "navigate"], "profiles": ["a", "b"], "allowed_domains": ["shop.test"] });
    let holder = task(&backend, bounds).await;
    let few = schemas(&holder).await;
    assert_eq!(few.keys().collect::<Vec<_>>(), ["open", "snapshot", "act", "navigate", "close"]);
    assert_eq!(few["open"]["profile"]["enum"], json!(["a", "b"]));
    assert!(few["open"]["allowed_domains"].is_null() && few["snapshot"]["include_screenshot"].is_null());
    let command = &few["act"]["commands"]["items"]["properties"];
    let actions = ["hover", "scrollto", "scroll", "waitfor", "wait", "navigate", "stop"];
    assert_eq!(command["action"]["enum"], json!(actions));
    assert!(command["url"].is_object() && command["key"].is_null() && command["secret"].is_null());

    assert_eq!(holder.get("/v1/tools?set=core").await.list("tools").len(), 5);
    assert!(!holder.post("/v1/tools/browser_fly", json!({})).await.refused("not_found").text().contains("click"));
    let told = instructions(&holder).await;
    assert!(told.contains("shop.test") && !told.contains("click") && instructions(&backend).await.contains("click"));
}

#[tokio::test]
async fn a_token_for_one_session_tells_the_model_its_id() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let session = backend.open(&site.url("/")).await;
    let holder = task(&backend, json!({ "session_id": session.id })).await;
    let tools = schemas(&holder).await;
    assert!(!tools.contains_key("open") && instructions(&holder).await.contains(&session.id));
    assert_eq!(tools["click"]["session_id"]["enum"], json!([session.id]));
}
