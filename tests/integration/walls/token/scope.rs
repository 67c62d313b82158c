//! The `internal` scope.

use super::{Stage, has_token};
use crate::support::{Service, json};
use crate::walls::target::{self, SUBRESOURCES, aim, page, redirect};

#[tokio::test]
async fn without_the_scope_the_local_service_cannot_be_reached_or_read() {
    let stage = Stage::start().await;
    let (local, plain) = (&stage.local, stage.client.with_scopes(&["evaluate"]));
    // The same tenant, and so the same browser process.
    let privileged = stage.client.open(&page("Private")).await;
    let shot = privileged.call("screenshot", json!({})).await.ok();

    for url in ["/hit/a/open".to_owned(), local.url("/hit/a/open"), local.cross_site_url("/hit/a/open")] {
        let refusal = plain.post("/v1/sessions", json!({ "url": url })).await.refused("forbidden");
        assert!(refusal.str("detail").contains("`internal` scope"));
    }
    let session = plain.open(&stage.foreign.url(&aim(&[SUBRESOURCES], &local.url(""), "a"))).await;
    assert_eq!(session.opened.event("request_blocked")["host"], format!("127.0.0.1:{}", local.port));
    for tool in ["navigate", "open_tab"] {
        session.call(tool, json!({ "url": "/hit/a/tool" })).await.refused("forbidden");
        // It is the session that lacks the scope.
        stage.client.call(&session.id, tool, json!({ "url": "/hit/a/tool" })).await.refused("forbidden");
    }
    let bounce = stage.foreign.url(&redirect(&local.url("/hit/a/redirect")));
    session.call("navigate", json!({ "url": bounce })).await.refused("egress_blocked");
    assert!(local.requests().iter().all(|seen| !seen.path.starts_with("/hit")));

    plain.call(&privileged.id, "snapshot", json!({})).await.refused("forbidden");
    for path in [privileged.path(), privileged.path() + "/timeline", shot.str("screenshot_path").to_owned()] {
        plain.get(&path).await.refused("forbidden");
    }
    assert!(!plain.get("/v1/sessions").await.ok().text().contains(&privileged.id));
    stage.finish();
}

#[tokio::test]
async fn each_tenant_is_named_to_the_local_service_under_the_configured_header() {
    let local = target::site().start().await;
    let service = Service::builder()
        .without("TABYARD_EGRESS_ALLOW")
        .env("TABYARD_INTERNAL_ORIGIN", local.cross_site_url(""))
        .env("TABYARD_INTERNAL_TOKEN", super::TOKEN)
        .env("TABYARD_INTERNAL_HEADER", "X-Own-Header");
    let service = service.start().await;
    for tenant in ["first", "second"] {
        let path = format!("/hit/{tenant}/fetch");
        service
            .client(tenant)
            .with_scopes(&["internal"])
            .open(&page(&format!("<script>fetch('{path}')</script>")))
            .await;
        let mut seen = local.wait_for(&path).await;
        assert_eq!(seen.headers.remove("x-own-header").unwrap(), super::TOKEN);
        assert_eq!(seen.headers.remove("x-tabyard-tenant").unwrap(), tenant);
        assert!(!has_token(&seen));
    }
}
