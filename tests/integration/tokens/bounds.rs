use super::*;

#[tokio::test]
async fn an_open_inherits_its_task_s_bounds_and_cannot_widen_them() {
    let (site, outside, backend) = (form_site().await, form_site().await, fresh_client().await);
    for name in ["shop", "bank"] {
        put_secret(&backend, name, &site).await;
    }
    backend.open_with(json!({ "url": site.url("/"), "profile": "bank" })).await.close().await;
    let host = format!("127.0.0.1:{}", site.port);
    let bounds = json!({ "allowed_domains": [host], "profiles": ["shop"], "secrets": ["shop"], "ttl_s": 600 });
    let holder = task(&backend.with_scopes(&["cdp", "internal"]), bounds).await;
    for (field, value) in [
        ("allowed_domains", json!(["127.0.0.1"])),
        ("allowed_domains", json!([host, "localhost"])),
        ("profile", json!("bank")),
        ("secrets", json!(["bank"])),
        ("secrets", json!(["missing"])),
        ("proxy", json!({ "server": outside.url("") })),
        ("headers", json!({ site.url(""): { "X-HTTP-Method-Override": "DELETE" } })),
        (
            "storage_state",
            json!({ "origins": [{ "origin": site.url(""), "localStorage": [{ "name": "a", "value": "b" }] }] }),
        ),
        ("cdp", json!(true)),
        ("lifetime_s", json!(601)),
    ] {
        let body = json!({ "url": site.url("/"), field: value });
        holder.post("/v1/sessions", body.clone()).await.refused("forbidden");
        assert!(text_of(&holder.call_over_mcp("browser_open", body).await["result"]).starts_with("error: forbidden"));
    }
    holder.post("/v1/sessions", json!({ "url": outside.url("/") })).await.refused("egress_blocked");

    let session = holder.open_with(json!({ "url": site.url("/"), "allowed_domains": null })).await;
    assert_eq!(session.opened["secrets"][0]["name"], "shop");
    session.call("type", json!({ "element": "Password", "secret": "shop.password" })).await.ok();
    session.call("type", json!({ "element": "Password", "secret": "bank.password" })).await.refused("forbidden");
    let profiles = holder.get("/v1/profiles").await.ok();
    assert_eq!(profiles.list("profiles").iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["shop"]);

    session.park().await;
    let refusal = session.call("navigate", json!({ "url": outside.url("/") })).await.refused("egress_blocked");
    assert!(refusal.str("detail").ends_with("is outside this session's allowed_domains"), "{refusal:?}");
    assert!(outside.requests().is_empty());
}

#[tokio::test]
async fn without_a_list_a_task_has_no_profile_and_no_secret() {
    let (site, backend) = (form_site().await, fresh_client().await);
    put_secret(&backend, "shop", &site).await;
    let holder = task(&backend, json!({})).await;
    for (field, value) in [("profile", json!("new")), ("secrets", json!(["shop"]))] {
        holder.post("/v1/sessions", json!({ "url": site.url("/"), field: value })).await.refused("forbidden");
    }
    assert!(backend.get("/v1/profiles").await.list("profiles").is_empty());
    let refusal = holder.post("/v1/sessions", json!({ "url": "/ui/sample.html" })).await.refused("forbidden");
    assert!(refusal.str("detail").ends_with("is the local service"), "{refusal:?}");
}

#[tokio::test]
async fn a_tool_that_a_task_lacks_is_not_reached_through_another() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let holder = task(&backend, json!({ "tools": ["browser_snapshot", "act", "type"] })).await;
    let session = holder.open(&site.url("/")).await;
    let fill = json!({ "action": "fill", "element": "Name", "value": "Ada" });
    for (tool, body) in [
        ("click", json!({ "element": "Go" })),
        ("snapshot", json!({ "include_screenshot": true })),
        ("act", json!({ "commands": [fill, { "action": "click", "element": "Go" }] })),
        ("act", json!({ "commands": [{ "action": "{{a}}", "element": "Go" }], "variables": { "a": "click" } })),
        ("act", act(json!({ "action": "navigate", "url": site.url("/other") }))),
    ] {
        refused_at_every_door(&holder, &session.id, tool, body, "forbidden").await;
    }
    session.call("snapshot", json!({ "include_screenshot": false })).await.ok().lacks("Done").lacks("Ada");
    session.call("act", act(fill)).await.ok().shows("Ada");
}
