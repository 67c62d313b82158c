use super::*;

#[tokio::test]
async fn the_address_needs_its_scope_ends_with_the_session_and_is_never_logged() {
    let (service, site) = (Service::builder().env("TABYARD_LOG", "trace").start().await, desk().await);
    let (client, url) = (scripter(&service), site.url("/me"));
    let asked = json!({ "url": url, "cdp": true, "secrets": ["shop"] });
    client.with_scopes(&[]).post("/v1/sessions", asked.clone()).await.refused("forbidden");
    client.post("/v1/sessions", asked).await.refused("secret_not_allowed");
    assert!(client.open(&url).await.opened["cdp_url"].is_null());

    let session = open_for_scripts(&client, &url, json!({ "record": "full" })).await;
    let cdp_url = session.opened.str("cdp_url");
    assert_eq!(cdp_url, address(&session, &service));
    assert_eq!(Wire::connect(&format!("{cdp_url}0")).await.err(), Some(401));
    Reply::of(http().get(cdp_url.replacen("ws", "http", 1))).await.refused("invalid_request");
    let mut wires = Vec::new();
    for _ in 0..4 {
        wires.push(Wire::connect(cdp_url).await.unwrap());
    }
    assert_eq!(Wire::connect(cdp_url).await.err(), Some(429));
    session.close().await;
    assert!(wires[0].closed().await.starts_with("session_closed"));
    assert_eq!(Wire::connect(cdp_url).await.err(), Some(410));

    let token = cdp_url.rsplit('/').next().unwrap();
    let timeline = client.get(&format!("{}/timeline", session.path())).await.ok().text();
    let row = service.database().value("select string_agg(sessions::text, '') from sessions").await;
    for kept in [service.logs(), timeline, row, client.get(&session.path()).await.text()] {
        assert!(!kept.contains(token), "{kept}");
    }
}

#[tokio::test]
async fn a_connected_client_keeps_its_session_awake() {
    let (service, site) = (shared_service().await, desk().await);
    let (client, url) = (scripter(service), site.url("/me"));
    let session = open_for_scripts(&client, &url, json!({ "idle_timeout_s": 6, "park_after_s": 5 })).await;
    let (mut wire, page) = Wire::to_page(&address(&session, service)).await;
    let unattended = client.open_with(json!({ "url": url, "idle_timeout_s": 7 })).await;
    until("the other to expire", async || client.get(&unattended.path()).await["status"] == "closed").await;
    assert_eq!(session.activity().await, "active");
    assert_eq!(wire.evaluate(&page, "new Promise((done) => requestAnimationFrame(() => done(1)))").await, 1);
    drop(wire);
    until("it to expire", async || client.get(&session.path()).await["close_reason"] == "idle_timeout").await;
}

#[tokio::test]
async fn the_address_wakes_a_parked_session_and_follows_it_to_another_node() {
    let (mut first, site) = (Service::builder().env("TABYARD_WARM_CONTEXTS", "0").start().await, desk().await);
    let second = Service::builder().database(first.database()).env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let session = open_for_scripts(&scripter(&first), &site.url("/me"), json!({})).await;
    let (mut wire, page) = Wire::to_page(&address(&session, &second)).await;
    wire.evaluate(&page, "document.cookie = 'user=ada'").await;
    session.park().await;
    assert!(wire.closed().await.starts_with("connection_failed"));

    let (mut wire, page) = Wire::to_page(&address(&session, &first)).await;
    assert_eq!(wire.evaluate(&page, "document.body.innerText").await, "You are ada");
    assert!(first.stop().await.success());
    wire.closed().await;
    let (mut wire, page) = Wire::to_page(&address(&session, &second)).await;
    assert_eq!(wire.evaluate(&page, "document.body.innerText").await, "You are ada");
}

#[tokio::test]
async fn messages_are_bounded_and_a_bad_one_costs_only_its_connection() {
    let (service, site) = (shared_service().await, desk().await);
    let session = open_for_scripts(&scripter(service), &site.url("/me"), json!({})).await;
    let url = address(&session, service);
    for (text, reason) in [("not JSON".to_owned(), "invalid_request"), (" ".repeat(73 << 20), "")] {
        let mut wire = Wire::connect(&url).await.unwrap();
        wire.send_text(text).await;
        assert!(wire.closed().await.starts_with(reason));
    }

    // It asks for 300 MB, and reads none.
    let (mut wire, page) = Wire::to_page(&url).await;
    for _ in 0..30 {
        wire.send(&page, "Runtime.evaluate", json!({ "expression": "'x'.repeat(1e7)" })).await;
    }
    let departures = async || {
        let timeline = session.client.get(&format!("{}/timeline", session.path())).await;
        timeline.list("steps").iter().filter(|step| step["tool"] == "disconnect").count()
    };
    until("the client to be dropped", async || departures().await == 3).await;
    session.call("snapshot", json!({ "timeout_ms": 60_000 })).await.ok().shows("You are nobody");
}
