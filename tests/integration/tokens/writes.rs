use super::*;

const ACCOUNT: &str = "<button onclick='fetch(`/search`, {method: `POST`})'>Search</button>
    <button onclick='fetch(`/close`, {method: `POST`})'>Close account</button>";

#[tokio::test]
async fn a_task_s_write_rule_is_inherited_and_can_only_be_narrowed() {
    let (site, backend) = (Site::with_pages(&[("/", ACCOUNT)]).await, fresh_client().await);
    let [search, close] = ["/search", "/close"].map(|path| format!("POST {}", site.url(path)));
    backend.post("/v1/tokens", json!({ "allowed_writes": [search] })).await.refused("invalid_request");
    backend.post("/v1/tokens", json!({ "writes": "deny", "allowed_writes": ["?"] })).await.refused("invalid_request");
    let holder = task(&backend, json!({ "writes": "deny", "allowed_writes": [search] })).await;
    for (field, value) in [("writes", json!("allow")), ("writes", json!("ask")), ("allowed_writes", json!([close]))] {
        holder.post("/v1/sessions", json!({ "url": site.url("/"), field: value })).await.refused("forbidden");
    }

    let session = holder.open(&site.url("/")).await;
    assert_eq!(session.click("Close account").await["writes"][0]["error"], "write_blocked");
    session.click("Search").await;
    site.wait_for("/search").await;
    let narrower = holder.open_with(json!({ "url": site.url("/"), "allowed_writes": [] })).await;
    assert_eq!(narrower.click("Search").await["writes"][0]["error"], "write_blocked");
    assert!(site.requests_to("/close").is_empty());

    let free = backend.open(&site.url("/")).await;
    backend.post("/v1/tokens", json!({ "session_id": free.id, "writes": "deny" })).await.refused("invalid_request");
    backend.post("/v1/tokens", json!({ "session_id": narrower.id, "writes": "deny" })).await.ok();
}

#[tokio::test]
async fn a_task_s_holder_cannot_approve_its_own_write() {
    let site = Site::with_pages(&[("/", ACCOUNT)]).await;
    let backend = fresh_client().await.with_scopes(&["approve"]);
    let session = task(&backend, json!({ "writes": "ask" })).await.open(&site.url("/")).await;
    session.click("Close account").await;
    let held = async || backend.get("/v1/approvals").await["approvals"][0]["approval_id"].as_str().map(str::to_owned);
    let (path, yes) = (format!("/v1/approvals/{}", eventually("the write", held).await), json!({ "approve": true }));
    session.client.post(&path, yes.clone()).await.refused("forbidden");
    assert!(site.requests_to("/close").is_empty());
    backend.post(&path, yes).await.ok();
    site.wait_for("/close").await;
}
