//! Who a caller is, and that it gets nothing of another's.

mod browser;
mod provider;
mod routes;
mod rows;

use crate::support::{Client, Reply, Session, Site, eventually, json};
use crate::walls::{target::page, upload};

/// One of everything that a tenant can own.
struct Belongings {
    session: Session,
    file_id: String,
    screenshot_id: String,
    profile: String,
    token_id: String,
    approval_id: String,
}

impl Belongings {
    /// `mark` is in the page, the labels, the names of the profile and the secret, and the file.
    async fn of(client: &Client, site: &Site, mark: &str) -> Self {
        let url = site.url(&page(&format!("<title>{mark}</title><h1>{mark}</h1><input type=file aria-label=File>")));
        let body = json!({ "url": url, "profile": mark, "thread_id": mark, "bot_id": mark });
        let session = client.open_with(body).await;
        session.call("share", json!({})).await.ok();
        let secret = json!({ "origins": [site.url("")], "fields": { "key": "unused" } });
        client.with_scopes(&["secrets"]).put(&format!("/v1/secrets/{mark}"), secret).await.ok();
        // Its receiver refuses the event, which so stays in the outbox.
        client.with_scopes(&["webhooks"]).put("/v1/webhook", json!({ "url": site.url("/status?code=500") })).await.ok();
        session.call("ask_human", json!({ "message": mark })).await.ok();
        let request = client.request(reqwest::Method::POST, &format!("{}/screenshot", session.path()));
        let shot = Reply::of(request.header("idempotency-key", mark)).await.ok();
        let writing = site.url(&page("<script>fetch('/keep', { method: 'POST' })</script>"));
        client.open_with(json!({ "url": writing, "writes": "ask", "settle_ms": 0 })).await;
        let held =
            async || client.with_scopes(&["approve"]).get("/v1/approvals").await.list("approvals").first().cloned();
        Self {
            approval_id: eventually("a held write", held).await["approval_id"].as_str().unwrap().to_owned(),
            session,
            file_id: upload(client, mark, mark.into()).await.ok().str("file_id").to_owned(),
            screenshot_id: shot.str("screenshot_path").rsplit('/').next().unwrap().to_owned(),
            profile: mark.to_owned(),
            token_id: client.post("/v1/tokens", json!({})).await.ok().str("token_id").to_owned(),
        }
    }
}
