//! What the caller has seen moves only with a reply to that caller.

use std::sync::Arc;

use axum::Router;
use axum::response::Html;
use axum::routing::post;
use tokio::sync::Notify;

use super::{fail_every, lean_service, stop_failing};
use crate::support::*;

#[tokio::test]
async fn a_watcher_that_runs_out_of_time_stops_no_load() {
    let release = Arc::new(Notify::new());
    let released = release.clone();
    let pay = post(async move || {
        released.notified().await;
        Html("<h1>Paid</h1>")
    });
    let site = Site::builder().page("/", "<form method=post action=/pay><button>Pay</button></form>");
    let site = site.routes(Router::new().route("/pay", pay)).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    let watching = async {
        site.wait_for("/pay").await;
        for _ in 0..2 {
            session.call("watch", json!({ "include_snapshot": true, "timeout_ms": 100 })).await.ok();
        }
        release.notify_one();
    };
    let (clicked, ()) =
        tokio::join!(session.call("click", json!({ "element": "Pay", "timeout_ms": 60_000 })), watching);
    clicked.ok().shows("# Paid");
    assert_eq!(site.requests_to("/pay").len(), 1);
}

#[tokio::test]
async fn only_a_reply_that_shows_a_link_confirms_its_new_address() {
    let page = format!("<a href=/safe>Next</a><p>{}</p><a href=/other>Last</a>", "Some filler. ".repeat(50));
    let site = Site::with_pages(&[("/", &page), ("/swapped", "Swapped")]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let opened = &session.opened;
    let follow =
        json!({ "element": opened.id_of("Next"), "document_id": opened["document_id"], "expected_url": opened["url"] });
    session.evaluate("void (document.links[0].href = '/swapped')").await;
    for (tool, body) in [
        ("watch", json!({ "include_snapshot": true })),
        ("snapshot", json!({ "snapshot_mode": "none" })),
        ("screenshot", json!({ "annotate": true })),
        ("snapshot", json!({ "scope": opened.id_of("Last") })),
        ("snapshot", json!({ "offset": 100 })),
        ("read", json!({ "mode": "regions" })),
    ] {
        session.call(tool, body).await.ok();
        assert_eq!(
            session.call("follow_link", follow.clone()).await.refused("url_changed")["effect"],
            "none",
            "{tool}"
        );
    }
    assert!(site.requests_to("/swapped").is_empty());
    session.snapshot().await;
    assert_eq!(session.call("follow_link", follow).await.ok()["url"], site.url("/swapped"));
}

#[tokio::test]
async fn a_reply_that_the_database_kept_back_is_made_up_for_by_the_next() {
    let page = r#"<p id=state>Due</p><a href="/download?name=receipt.txt" onclick="state.textContent = 'Paid'; alert('Thanks')">Pay</a>"#;
    let (site, service) = tokio::join!(async { Site::with_pages(&[("/", page)]).await }, lean_service().start());
    let session = service.fresh_client().open(&site.url("/")).await;
    fail_every(service.database(), "insert on steps").await;
    fail_every(service.database(), "insert on files").await;
    let lost = session
        .call("act", json!({ "commands": [{ "action": "click", "text": "Pay" }], "snapshot_mode": "diff" }))
        .await;
    assert_eq!((lost.status, lost.str("error"), lost.str("effect")), (503, "database_unavailable", "started"));
    assert_eq!(lost["results"][0]["success"], true);
    stop_failing(service.database()).await;

    let next = session.call("snapshot", json!({ "snapshot_mode": "diff" })).await.ok().shows("Paid").lacks("no change");
    assert_eq!(next.event("dialog")["message"], "Thanks");
    let receipt = session.client.get(next.event("download")["file_path"].as_str().unwrap()).await.ok();
    assert_eq!((receipt.text().as_str(), next.list("events").len()), ("fixture download\n", 2));
    let after = session.call("snapshot", json!({ "snapshot_mode": "diff" })).await.ok().shows("(no change)");
    assert!(after.list("events").is_empty());
}
