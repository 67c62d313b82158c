use super::*;

#[track_caller]
fn assert_blocked(write: &Value) {
    assert_eq!((&write["error"], &write["status"]), (&json!("write_blocked"), &Value::Null), "{write}");
}

#[tokio::test]
async fn the_agent_is_told_of_each_write_that_was_not_sent() {
    let (site, client) = (site().await, fresh_client().await);
    let session = open_desk(&client, &site, json!({ "writes": "deny" })).await;
    session.type_into("Title", "Draft").await;
    for button in ["Send", "Trash", "Pay"] {
        assert_blocked(&session.click(button).await.shows("value=\"Draft\"")["writes"][0]);
    }
    let commands = json!([{ "action": "click", "element": "Send" }, { "action": "click", "element": "Pay" }]);
    let batch = session.call("act", json!({ "commands": commands })).await.refused("write_failed");
    assert_eq!(batch.list("results").len(), 1);
    let trash = json!({ "url": site.url("/keep?action=trash&_wpnonce=1") });
    session.call("navigate", trash).await.refused("write_blocked");

    for (button, told) in [("Like", "POST /keep was not sent"), ("Listen", "was not opened")] {
        let mut replies = session.click(button).await.text();
        until(told, async || {
            replies += &session.snapshot().await.text();
            replies.contains(told)
        })
        .await;
    }
    assert!(site.requests_to("/keep").is_empty() && site.requests_to("/live").is_empty());

    // Another session of the tenant is not bound.
    open_desk(&client, &site, json!({})).await.click("Pay").await;
    assert_eq!(site.kept(), [r#"{"amount":1}"#]);
}

#[tokio::test]
async fn a_timeline_lists_what_lets_its_run_through_and_no_more() {
    let (site, client) = (site().await, fresh_client().await);
    let run = async |options| {
        let session = open_desk(&client, &site, options).await;
        for button in ["Pay", "List", "Listen"] {
            session.click(button).await;
        }
        session.call("act", json!({ "commands": [{ "action": "waitfor", "text": "socket closed" }] })).await.ok();
        session
    };
    let first = run(json!({})).await;
    let needed = client.get(&format!("{}/timeline", first.path())).await.ok()["allowed_writes"].clone();
    let (http, ws) = (site.url(""), site.url("").replace("http", "ws"));
    assert_eq!(
        needed,
        json!([format!("POST {http}/keep"), format!("POST {http}/graphql query"), format!("* {ws}/live")])
    );

    let second = run(json!({ "writes": "deny", "allowed_writes": needed })).await;
    assert_blocked(&second.click("Drop").await["writes"][0]);
    assert_eq!(["/keep", "/graphql", "/live"].map(|path| site.requests_to(path).len()), [2, 2, 2]);
}

#[tokio::test]
async fn a_rule_that_would_mislead_is_refused() {
    let (site, client) = (site().await, fresh_client().await);
    for (options, cause) in [
        (json!({ "writes": "deny", "allowed_writes": ["/login"] }), "write a method"),
        (json!({ "allowed_writes": ["POST https://shop.example/"] }), "restricts nothing"),
        (json!({ "writes": "never" }), "deny"),
    ] {
        let mut body = options;
        body["url"] = site.url("/desk.html").into();
        let refusal = client.post("/v1/sessions", body).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(cause), "{refusal:?}");
    }
}

#[tokio::test]
async fn the_local_service_gets_its_token_on_what_passes() {
    let site = site().await;
    let service =
        Service::builder().env("TABYARD_INTERNAL_ORIGIN", site.url("")).env("TABYARD_INTERNAL_TOKEN", "local-token");
    let service = service.env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let client = service.fresh_client().with_scopes(&["internal"]);
    let session = open_desk(&client, &site, json!({ "writes": "ask" })).await;
    session.click("Pay").await;
    let approver = client.with_scopes(&["internal", "approve"]);
    let approval =
        eventually("a write", async || approver.get("/v1/approvals").await.list("approvals").first().cloned()).await;
    assert!(client.with_scopes(&["approve"]).get("/v1/approvals").await.list("approvals").is_empty());
    answer(&client, &approval, true).await.refused("forbidden");
    approver.post(&path_of(&approval), json!({ "approve": true })).await.ok();
    for path in ["/desk.html", "/keep"] {
        assert_eq!(site.wait_for(path).await.header("x-genesis-internal-token"), Some("local-token"));
    }
}
