//! What comes of a person's live input after its reply.

use std::sync::Arc;

use tokio::sync::Notify;

use super::*;
use crate::recovery::{lean_node, through};

const START: &str = r#"<title>Start</title><style>body > * { position: absolute; left: 0; width: 200px; height: 40px }</style>
    <a style="top: 0" href="/next?after=300&password=Sencha+99">Next</a>
    <button style="top: 50px" onclick="fetch('/held').then(() => window.open(location.search ? '/status' + location.search : '/next'))">Pay</button>
    <a style="top: 100px" href="/untitled?password=Sencha%2099">Untitled</a>"#;
const NEXT: &str = "<title>Next</title>Arrived";

async fn until_at(session: &Session, url: &str, title: &str) {
    until(url, async || {
        let record = record(session).await;
        (record.str("url"), record.str("title")) == (url, title)
    })
    .await;
}

#[tokio::test]
async fn the_record_follows_a_persons_navigation_and_a_restore_tells_of_no_other_page() {
    let (site, database) = tokio::join!(Site::with_pages(&[("/", START), ("/next", NEXT)]), Database::create());
    let mut service = lean_node(&database).start().await;
    let session = service.client("acme").open(&site.url("/")).await;
    session.call("input", click_at(20)).await.ok();
    until_at(&session, &site.url("/next?after=300&password=[redacted]"), "Next").await;

    service.stop().await;
    service.start_again().await;
    let restored = through(&session, &service).snapshot().await.shows("Arrived");
    let detail = restored.event("restored")["detail"].as_str().unwrap();
    assert!(!detail.contains("got as far as"), "{detail}");
}

#[tokio::test]
async fn a_page_without_a_title_does_not_get_its_address_for_one() {
    let site = Site::with_pages(&[("/", START), ("/untitled", "Plain")]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.call("input", json!({ "kind": "click", "x": 100, "y": 120 })).await.ok();
    until_at(&session, &site.url("/untitled?password=[redacted]"), "").await;
    assert_eq!(session.call("watch", json!({})).await["title"], "");
}

#[tokio::test]
async fn a_late_popup_becomes_active_unless_the_agent_has_gone_on() {
    let gate = Arc::new(Notify::new());
    let opened = gate.clone();
    let held = axum::Router::new().route("/held", axum::routing::get(async move || opened.notified().await));
    let site = Site::builder().page("/", START).page("/next", NEXT).routes(held).start().await;
    let client = common_client().await;

    let followed = client.open(&site.url("/")).await;
    followed.call("take_control", json!({})).await.ok();
    followed.call("input", click_at(70)).await.ok();
    followed.call("list_tabs", json!({})).await.ok();
    gate.notify_one();
    until_at(&followed, &site.url("/next"), "Next").await;
    assert_eq!(followed.call("watch", json!({ "tab_id": "tab_1" })).await["popup_tab_id"], "tab_2");

    let left = client.open(&site.url("/?code=500")).await;
    left.call("take_control", json!({})).await.ok();
    left.call("input", click_at(70)).await.ok();
    left.call("hand_back", json!({})).await.ok();
    left.call("list_tabs", json!({})).await.ok();
    gate.notify_one();
    // The step for the popup's error page shows that the popup has been judged.
    until("the popup's step", async || record(&left).await["failed_steps"] == 1).await;
    assert_eq!(left.snapshot().await["tab_id"], "tab_1");
}
