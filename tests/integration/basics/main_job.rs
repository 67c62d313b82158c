use std::sync::Arc;

use axum::{Router, routing::get};
use tokio::sync::Notify;

use crate::support::*;

const SHOP: &str = r#"<title>Shop</title><h1>Shop</h1>
    <form action="/done"><label>Customer <input name="who"></label> <label>PIN <input type="password"></label>
    <select name="size" aria-label="Size"><option>Small<option>Large</select> <button>Order</button></form>"#;
const DONE: &str = "<title>Done</title><body><script>document.write(location.search)</script>";

async fn shop() -> Site {
    Site::with_pages(&[("/shop", SHOP), ("/done", DONE)]).await
}

#[tokio::test]
async fn a_page_is_opened_typed_into_clicked_and_closed() {
    let (site, client) = (shop().await, common_client().await);
    let session = client.open(&site.url("/shop")).await;
    assert_eq!((session.opened.status, session.opened.str("title")), (201, "Shop"));
    assert_eq!((&session.opened.json["http_status"], &session.opened.json["element_count"]), (&json!(200), &json!(4)));
    assert!(!session.opened.list("tips").is_empty());

    assert_eq!(session.type_into(&session.opened.id_of("Customer"), "Ada").await.str("value"), "Ada");
    assert!(!session.type_into("PIN", "hunter2").await.text().contains("hunter2"));
    session.click("Large").await;
    let ordered = session.click("Order").await.shows("?who=Ada&size=Large");
    assert_ne!(ordered.str("document_id"), session.opened.str("document_id"));
    let timings = ordered.headers.get_all("server-timing").iter().flat_map(|it| it.to_str().unwrap().split(", "));
    let phases: Vec<_> = timings.map(|phase| phase.split_once(";dur=").unwrap().0).collect();
    assert_eq!(phases, ["queue", "db", "wake", "action", "settle", "snapshot", "total"]);

    for _ in 0..2 {
        assert_eq!(
            session.close().await.ok().json,
            json!({ "success": true, "session_id": session.id, "status": "closed" })
        );
    }
    assert_eq!(session.call("snapshot", json!({})).await.refused("session_closed").str("close_reason"), "closed");
    let record = client.get(&session.path()).await.ok();
    assert_eq!((record.str("status"), record.str("title")), ("closed", "Done"));
}

#[tokio::test]
async fn the_timeline_and_screenshots_outlast_the_session_and_the_service() {
    let (site, mut service) = (shop().await, Service::builder().start().await);
    let session = service.client("shop").open(&site.url("/shop")).await;
    session.type_into("Customer", "a private remark").await;
    session.call("click", json!({ "element": "Nothing", "timeout_ms": 0 })).await.refused("element_not_found");
    let picture = session.call("snapshot", json!({ "include_screenshot": true })).await.ok();
    session.close().await.ok();
    assert!(service.stop().await.success());
    assert!(!service.logs().contains("private remark"));
    service.start_again().await;

    let client = service.client("shop");
    assert!(client.get(picture.str("screenshot_path")).await.body.starts_with(b"\x89PNG"));
    let first = client.get(&format!("{}/timeline?limit=3", session.path())).await.ok();
    let rest = client.get(&format!("{}/timeline?cursor={}", session.path(), first.str("next_cursor"))).await.ok();
    let steps = [first.list("steps"), rest.list("steps")].concat();
    assert_eq!(
        steps.iter().map(|step| &step["tool"]).collect::<Vec<_>>(),
        ["open", "type", "click", "snapshot", "close"]
    );
    assert_eq!(steps[2]["error"], "element_not_found");
    assert_eq!(steps[3]["screenshot_path"], picture.str("screenshot_path"));
    assert!(rest.json["next_cursor"].is_null() && !first.text().contains("private remark"));
}

#[tokio::test]
async fn sessions_are_listed_by_label_and_status_newest_first() {
    let (site, client, thread) = (shop().await, common_client().await, unique("thread"));
    let mut sessions = Vec::new();
    for bot in ["red", "blue", " red "] {
        sessions.push(client.open_with(json!({ "url": site.url("/shop"), "thread_id": thread, "bot_id": bot })).await);
    }
    sessions[0].close().await.ok();
    let list = async |query: &str| client.get(&format!("/v1/sessions?thread_id={thread}&{query}")).await.ok();
    let places = |reply: &Reply| {
        let place = |row: &Value| sessions.iter().position(|session| row["session_id"] == session.id).unwrap();
        reply.list("sessions").iter().map(place).collect::<Vec<_>>()
    };
    assert_eq!(places(&list("bot_id=red").await), [2, 0]);
    assert_eq!(places(&list("status=Open").await), [2, 1]);
    let first = list("limit=2").await;
    assert_eq!(places(&first), [2, 1]);
    assert_eq!(places(&list(&format!("cursor={}", first.str("next_cursor"))).await), [0]);
}

#[tokio::test]
async fn calls_on_one_session_wait_their_turn_while_other_sessions_go_on() {
    let gate = Arc::new(Notify::new());
    let held = gate.clone();
    let routes = Router::new().route("/held", get(async move || held.notified().await));
    let page = r#"<button onclick="fetch('/held').then(() => this.after('released'))">Hold</button>"#;
    let (site, client) = (Site::builder().page("/", page).routes(routes).start().await, common_client().await);
    let (busy, other) = (client.open(&site.url("/")).await, client.open(&site.url("/")).await);

    let click = busy.call("click", json!({ "element": "Hold", "settle_ms": 60_000 }));
    let meanwhile = async {
        site.wait_for("/held").await;
        let release = async {
            other.snapshot().await;
            gate.notify_one();
        };
        tokio::join!(busy.snapshot(), release).0
    };
    let (clicked, queued) = tokio::join!(click, meanwhile);
    clicked.ok().shows("released");
    queued.shows("released");
}
