use crate::support::*;

async fn close_reason(session: &Session) -> String {
    let reason = async || session.client.get(&session.path()).await.json["close_reason"].as_str().map(str::to_owned);
    eventually("the session to end", reason).await
}

#[tokio::test]
async fn an_idle_session_ends_and_says_why() {
    let site = Site::start().await;
    let session =
        common_client().await.open_with(json!({ "url": site.url("/arrival.html"), "idle_timeout_s": 1 })).await;
    assert_eq!(close_reason(&session).await, "idle_timeout");
    assert_eq!(session.call("snapshot", json!({})).await.refused("session_closed").str("close_reason"), "idle_timeout");
}

#[tokio::test]
async fn a_full_node_refuses_and_a_caller_who_hangs_up_frees_its_place() {
    let builder = Service::builder().env("TABYARD_MAX_SESSIONS", "1");
    let (site, service) = (Site::start().await, builder.start().await);
    let (client, page) = (service.fresh_client(), json!({ "url": site.url("/arrival.html") }));
    tokio::select! {
        reply = client.post("/v1/sessions", json!({ "url": site.url("/hang"), "timeout_ms": 120_000 })) => panic!("{}", reply.text()),
        () = async {
            site.wait_for("/hang").await;
            let full = service.fresh_client().post("/v1/sessions", page.clone()).await.refused("at_capacity");
            assert!(full.header("retry-after").is_some());
        } => {}
    }
    until("the abandoned open to be undone", async || client.post("/v1/sessions", page.clone()).await.status == 201)
        .await;
    assert_eq!(client.get("/v1/sessions?status=closed").await.list("sessions")[0]["close_reason"], "open_failed");
}

#[tokio::test]
async fn a_session_ends_at_its_lifetime() {
    let (site, service) = (Site::start().await, Service::builder().env("TABYARD_SESSION_LIFETIME", "2s").start().await);
    let client = service.fresh_client();
    // On a slow machine the lifetime can end during the open.
    client.post("/v1/sessions", json!({ "url": site.url("/arrival.html") })).await;
    let ended = async || client.get("/v1/sessions?status=closed").await.list("sessions").first().cloned();
    assert_eq!(eventually("the session to end", ended).await["close_reason"], "lifetime_exceeded");
}
