use nix::sys::signal::Signal;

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
async fn a_session_for_scripts_can_start_blank() {
    let (service, site) = (shared_service().await, desk().await);
    let client = scripter(service);
    client.post("/v1/sessions", json!({ "url": "about:blank" })).await.refused("unsupported_scheme");
    let without_origin =
        json!({ "url": "about:blank", "cdp": true, "http_credentials": { "username": "a", "password": "b" } });
    client.post("/v1/sessions", without_origin).await.refused("invalid_request");
    let session = open_for_scripts(&client, "about:blank", json!({})).await;
    assert_eq!(session.opened["url"], "about:blank");
    session.park().await;
    let (mut wire, page) = Wire::to_page(&address(&session, service)).await;
    wire.call(&page, "Page.navigate", json!({ "url": site.url("/me") })).await.unwrap();
    session.snapshot().await.shows("You are nobody");
}

#[tokio::test]
async fn a_retry_gets_the_address_only_with_the_scope() {
    let (client, site) = (scripter(shared_service().await), desk().await);
    let body = json!({ "url": site.url("/me"), "cdp": true, "timeout_ms": 60_000 });
    let open = async |client: &Client| {
        let request = client.request(reqwest::Method::POST, "/v1/sessions");
        Reply::of(request.header("idempotency-key", "first").json(&body)).await
    };
    let opened = open(&client).await.ok();
    assert_eq!(open(&client).await["cdp_url"], opened.str("cdp_url"));
    open(&client.with_scopes(&[])).await.refused("idempotency_key_reused");
    client.delete(&format!("/v1/sessions/{}", opened.str("session_id"))).await.ok();
}

#[tokio::test]
async fn a_script_sends_no_input_while_a_person_has_control() {
    let (service, site) = (shared_service().await, desk().await);
    let session = open_for_scripts(&scripter(service), &site.url("/index.html"), json!({})).await;
    let (mut wire, page) = Wire::to_page(&address(&session, service)).await;
    let typing = |text: &str| json!({ "text": text });
    wire.evaluate(&page, "document.forms[0].user.focus()").await;
    wire.call(&page, "Input.insertText", typing("a")).await.unwrap();
    session.call("take_control", json!({})).await.ok();
    for (method, params) in [("Input.insertText", typing("b")), ("Page.navigate", json!({ "url": site.url("/me") }))] {
        assert!(wire.call(&page, method, params).await.unwrap_err().starts_with("human_in_control"));
    }
    assert_eq!(wire.evaluate(&page, "document.forms[0].user.value").await, "a");
    session.call("hand_back", json!({})).await.ok();
    wire.call(&page, "Input.insertText", typing("c")).await.unwrap();
    assert_eq!(wire.evaluate(&page, "document.forms[0].user.value").await, "ac");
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
    let first = Service::builder().env("TABYARD_WARM_CONTEXTS", "0").env("TABYARD_DRAIN_TIMEOUT", "5m");
    let (mut first, site) = (first.start().await, desk().await);
    let second = Service::builder().database(first.database()).env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let session = open_for_scripts(&scripter(&first), &site.url("/me"), json!({})).await;
    let (mut wire, page) = Wire::to_page(&address(&session, &second)).await;
    wire.evaluate(&page, "document.cookie = 'user=ada'").await;
    session.park().await;
    assert!(wire.closed().await.starts_with("connection_failed"));

    let (mut wire, page) = Wire::to_page(&address(&session, &first)).await;
    assert_eq!(wire.evaluate(&page, "document.body.innerText").await, "You are ada");
    // A shutdown gives a script time to finish, as it gives a call.
    let _bystander = first.fresh_client().open(&site.url("/me")).await;
    first.signal(Signal::SIGTERM);
    let owners = "select count(*)::text from sessions join nodes on nodes.id = node_id";
    until("the other to be handed over", async || second.database().value(owners).await == "1").await;
    assert_eq!(wire.evaluate(&page, "1 + 1").await, 2);
    drop(wire);
    assert!(first.wait().await.success());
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

    let (mut wire, page) = Wire::to_page(&url).await;
    // Its frames are cut inside characters.
    assert_eq!(wire.evaluate(&page, "'€'.repeat(3e5)").await, "€".repeat(300_000));
    // It asks for 300 MB, and reads none.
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
