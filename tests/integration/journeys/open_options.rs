use super::*;

const WHO: (&str, &str) = (
    "/",
    "<button onclick='window.open(`/`)'>Pop up</button><script>document.write([navigator.language, navigator.userAgent,
    (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone].join(' ~ '))</script>",
);

#[tokio::test]
async fn locale_timezone_and_user_agent_hold_in_every_tab_and_frame() {
    let framed = "<script>document.write(`<iframe src='//localhost:${location.port}/'></iframe>`)</script>";
    let site = Site::with_pages(&[WHO, ("/framed", framed)]).await;
    let client = common_client().await;
    let options = json!({ "url": site.url("/"), "locale": "de-DE", "timezone": "Asia/Tokyo", "user_agent": "Clerk/1" });
    let session = client.open_with(options).await;
    let expected = "de-DE ~ Clerk/1 ~ 1.234,5 ~ Asia/Tokyo";
    session.opened.clone().shows(expected);
    session.call("open_tab", json!({ "url": site.url("/") })).await.ok().shows(expected);
    session.click("Pop up").await.shows(expected);
    go(&session, &site.url("/framed")).await.ok().shows(expected);
    // The frame's process takes the tab over, and the frame's end must not take the locale with it.
    go(&session, &site.cross_site_url("/")).await.ok();
    assert_eq!(session.evaluate("(1234.5).toLocaleString()").await, "1.234,5");
    go(&session, &site.url("/")).await.ok().shows(expected);
    for request in site.requests_to("/") {
        assert_eq!(request.header("user-agent"), Some("Clerk/1"), "{request:?}");
        assert!(request.header("accept-language").unwrap().starts_with("de-DE"), "{request:?}");
    }
    client.open(&site.url("/")).await.opened.clone().lacks("de-DE").lacks("Clerk").lacks("Tokyo").shows("1,234.5");
    assert!(site.requests_to("/").pop().unwrap().header("accept-language").unwrap().starts_with("en-US"));
}

#[tokio::test]
async fn a_bad_option_is_refused_by_name() {
    let site = Site::with_pages(&[WHO]).await;
    let client = common_client().await;
    for (field, value) in [("timezone", "Mars/Olympus"), ("locale", "not a locale"), ("user_agent", "a\nb")] {
        let refused = client.post("/v1/sessions", json!({ "url": site.url("/"), field: value })).await;
        assert!(refused.refused("invalid_request").str("detail").contains(field));
    }
    assert!(site.requests().is_empty());
}

#[tokio::test]
async fn browser_id_picks_any_listed_browser() {
    let site = Site::builder().page("/", "<a href=/report>Export</a>");
    let report = axum::routing::get(([("content-type", "application/pdf")], "%PDF-1.4"));
    let site = site.routes(axum::Router::new().route("/report", report)).start().await;
    let client = fresh_client().await;
    let listed = client.get("/v1/browsers").await.ok();
    assert!(!listed.list("browsers").is_empty());
    for id in column(listed.list("browsers"), "browser_id") {
        let session = client.open_with(json!({ "url": site.url("/"), "browser_id": id, "timeout_ms": 60_000 })).await;
        assert_eq!(with(client.get("/v1/browsers").await.list("browsers"), "browser_id", id)["sessions"], 1);
        session.call("close_tab", json!({})).await.ok();
        session.call("open_tab", json!({ "url": site.url("/") })).await.ok();
        assert_eq!(downloaded(&session, &session.click("Export").await).await.text(), "%PDF-1.4");
        session.call("screenshot", json!({ "annotate": true })).await.ok();
        session.close().await;
    }
    let unknown = client.post("/v1/sessions", json!({ "url": site.url("/"), "browser_id": "netscape" })).await;
    assert!(unknown.status < 500 && unknown.str("detail").contains("netscape"), "{unknown:?}");
}
