use super::*;

#[tokio::test]
async fn a_task_token_has_only_listed_scopes_that_its_maker_has() {
    let backend = fresh_client().await.with_scopes(&["evaluate", "approve", "secrets", "webhooks"]);
    let operator = shared_service().await.client("operator").with_scopes(&["admin"]);
    for scope in ["approve", "secrets", "webhooks", "storage", "internal", "cdp", "network"] {
        backend.post("/v1/tokens", json!({ "scopes": [scope] })).await.refused("forbidden");
    }
    operator.post("/v1/tokens", json!({ "scopes": ["admin"] })).await.refused("forbidden");

    let (site, sum) = (form_site().await, json!({ "expression": "1 + 1" }));
    let plain = task(&backend, json!({})).await.open(&site.url("/")).await;
    refused_at_every_door(&plain.client, &plain.id, "evaluate", sum, "forbidden").await;
    let scoped = task(&backend, json!({ "scopes": ["evaluate"] })).await.open(&site.url("/")).await;
    assert_eq!(scoped.evaluate("1 + 1").await, 2);
}

#[tokio::test]
async fn bounds_that_cannot_be_kept_are_refused_by_name() {
    let backend = fresh_client().await.with_scopes(&["cdp"]);
    for (bounds, named) in [
        (json!({ "domains": ["a.test"] }), "domains"),
        (json!({ "allowed_domains": [] }), "allowed_domains"),
        (json!({ "allowed_domains": ["a b"] }), "allowed_domains"),
        (json!({ "allowed_domains": [format!("a.test/{}", "x".repeat(70_000))] }), "bytes"),
        (json!({ "ttl_s": 0 }), "ttl_s"),
        (json!({ "max_calls": 0 }), "max_calls"),
        (json!({ "max_sessions": 1e12 }), "max_sessions"),
        (json!({ "scopes": ["root"] }), "scopes"),
        (json!({ "tools": ["take_control"] }), "take_control"),
        (json!({ "profiles": [" "] }), "profiles"),
        (json!({ "label": "a\u{0}b" }), "label"),
        (json!({ "scopes": ["cdp"], "max_calls": 5 }), "cdp"),
    ] {
        let refusal = backend.post("/v1/tokens", bounds).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(named), "{refusal:?}");
    }
    backend.post("/v1/tokens", json!({ "secrets": ["missing"] })).await.refused("not_found");
    backend.with_token("task_0123").get("/v1/sessions").await.refused("unauthorized");
}

#[tokio::test]
async fn a_task_token_is_kept_only_as_a_hash() {
    let (service, holder) = (shared_service().await, task(&fresh_client().await, json!({})).await);
    holder.get("/v1/sessions").await.ok();
    let rows = format!("select t::text from task_tokens t where tenant = '{}'", holder.tenant);
    let random_part = holder.token.trim_start_matches("task_");
    assert!(!service.database().value(&rows).await.contains(random_part) && !service.logs().contains(random_part));
}
