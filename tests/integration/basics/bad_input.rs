use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn a_bad_open_names_its_cause_and_leaves_no_open_session() {
    let (site, client) = (Site::start().await, fresh_client().await);
    let url = site.url("/arrival.html");
    for (body, code, cause) in [
        (json!({}), "invalid_request", "url"),
        (json!([]), "invalid_request", "object"),
        (json!({ "url": 5 }), "invalid_request", "url"),
        (json!({ "url": url, "viewportWidth": 500 }), "invalid_request", "viewportWidth"),
        (json!({ "url": url, "viewport_width": 99 }), "invalid_request", "viewport_width must be 100 to 4096"),
        (json!({ "url": url, "viewport_height": 4097 }), "invalid_request", "viewport_height"),
        (json!({ "url": url, "timeout_ms": 120_001 }), "invalid_request", "timeout_ms"),
        (json!({ "url": url, "thread_id": "a\u{0}b" }), "invalid_request", "thread_id"),
        (json!({ "url": url, "browser_id": "netscape" }), "invalid_request", "netscape"),
        (json!({ "url": "file:///etc/hostname" }), "unsupported_scheme", "file"),
        (json!({ "url": "javascript:alert(1)" }), "unsupported_scheme", "javascript"),
        (json!({ "url": format!("127.0.0.1:{}", free_port()) }), "navigation_failed", "refused"),
        (json!({ "url": site.url("/hang"), "timeout_ms": 300 }), "timeout", "timeout_ms"),
    ] {
        let reply = client.post("/v1/sessions", body).await.refused(code);
        assert!(reply.str("detail").contains(cause), "{}", reply.text());
    }
    assert_eq!(client.get("/v1/sessions?status=open").await.list("sessions"), [] as [Value; 0]);
}

#[tokio::test]
async fn input_as_people_type_it_works() {
    let (site, client) = (Site::with_pages(&[("/", "<button>Go on</button>")]).await, common_client().await);
    let url = format!("  127.0.0.1:{}/ ", site.port);
    let session = client
        .open_with(json!({ "url": url, "viewport_width": 800.0, "bot_id": null, "snapshot_mode": " Full" }))
        .await;
    assert_eq!(session.evaluate("innerWidth").await, 800);
    for element in [" go  ON ".to_owned(), format!("[{}]", session.opened.id_of("Go on").to_uppercase())] {
        session.call("click", json!({ "element": element, "kind": "Action", "tab_id": null })).await.ok();
    }
    Reply::of(client.request(Method::POST, &format!("{}/snapshot", session.path()))).await.ok().shows("Go on");
}

#[tokio::test]
async fn every_refusal_is_a_problem_and_leaves_the_session_usable() {
    let (site, client) = (Site::with_pages(&[("/", "<p>Still here")]).await, common_client().await);
    let session = client.open(&site.url("/")).await;
    let click = format!("{}/click", session.path());
    let send = |method, path: &str, body: &str| Reply::of(client.request(method, path).body(body.to_owned()));
    for (reply, status, code) in [
        (send(Method::POST, &click, "{oops").await, 400, "invalid_request"),
        (send(Method::POST, &click, r#"{"element": " "}"#).await, 400, "invalid_request"),
        (send(Method::POST, &click, r#"{"element": "el_999"}"#).await, 422, "element_not_found"),
        (send(Method::POST, &click, r#"{"element": "x", "tab_id": "tab_9"}"#).await, 404, "tab_not_found"),
        (send(Method::POST, &click, &" ".repeat((10 << 20) + 1)).await, 413, "too_large"),
        (send(Method::PUT, &click, "{}").await, 405, "invalid_request"),
        (send(Method::POST, &format!("{}/dance", session.path()), "{}").await, 404, "not_found"),
        (send(Method::POST, "/v1/sessions/nonsense/snapshot", "{}").await, 404, "session_not_found"),
        (send(Method::GET, &format!("/v1/sessions/{}", uuid::Uuid::new_v4()), "").await, 404, "session_not_found"),
        (send(Method::GET, "/v1/sessions?limit=many", "").await, 400, "invalid_request"),
        (send(Method::GET, "/v1/sessions?colour=red", "").await, 400, "invalid_request"),
        (send(Method::GET, "/nowhere", "").await, 404, "not_found"),
    ] {
        let reply = reply.refused(code);
        assert_eq!(
            (reply.status, reply.header("content-type")),
            (status, Some("application/problem+json")),
            "{}",
            reply.text()
        );
        assert_eq!((&reply.json["status"], reply.str("effect")), (&json!(status), "none"));
    }
    session.snapshot().await.shows("Still here");
}
