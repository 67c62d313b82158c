use axum::{Router, body::Body, routing::get};
use futures_util::{StreamExt, stream};
use sqlx::{AssertSqlSafe, raw_sql};
use tokio_util::sync::CancellationToken;

use super::*;
use crate::recovery::lean_node;

async fn after(client: &Client, earlier: &Reply, wait_ms: u64) -> Reply {
    client.get(&format!("/v1/events?cursor={}&wait_ms={wait_ms}", earlier.str("next_cursor"))).await.ok()
}

#[tokio::test]
async fn the_feed_tells_of_a_session_in_order_and_only_to_its_tenant() {
    let (site, client) = (site().await, fresh_client().await);
    let start = client.get("/v1/events").await.ok();
    let session = client.open_with(json!({ "url": site.url("/"), "bot_id": "billing", "thread_id": "t1" })).await;
    let share = session.call("share", json!({ "control": true })).await.ok();
    let (guest, message) = (client.with_token(share.str("token")), format!("Sign in at {}", share.str("url")));
    ask(&session, &message).await;
    ask(&session, &message).await;
    guest.get("/v1/events").await.refused("forbidden");
    guest.call(&session.id, "take_control", json!({})).await.ok();
    guest.call(&session.id, "hand_back", json!({ "note": "Done" })).await.ok();
    guest.call(&session.id, "take_control", json!({})).await.ok();
    client.delete(&format!("{}/share", session.path())).await.ok();
    session.call("click", json!({ "element": "Bill", "settle_ms": 60_000, "timeout_ms": 60_000 })).await.ok();
    until("the download", async || after(&client, &start, 0).await.text().contains("bill.txt")).await;
    session.call("screenshot", json!({})).await.ok();
    session.close().await;
    session.close().await;

    let feed = after(&client, &start, 0).await;
    let events = feed.list("events");
    assert_eq!(column(events, "type"), json!(["needs_human", "handed_back", "download", "session_closed"]));
    for event in events {
        assert_eq!([&event["session_id"], &event["bot_id"], &event["thread_id"]], [&*session.id, "billing", "t1"]);
    }
    assert_eq!(events[0]["message"], message.replace(share.str("token"), "share_[redacted]"));
    assert_eq!([&events[1]["note"], &events[3]["close_reason"]], ["Done", "closed"]);
    let file = client.get(events[2]["file_path"].as_str().unwrap()).await.ok();
    assert_eq!((file.text().as_str(), &events[2]["size"]), ("fixture download\n", &json!(17)));

    let first = client.get("/v1/events?limit=1").await.ok();
    assert_eq!([first.list("events"), after(&client, &first, 0).await.list("events")].concat(), events);
    let end = after(&client, &feed, 50).await;
    assert_eq!((&end["events"], &end["next_cursor"]), (&json!([]), &feed["next_cursor"]));
    assert_eq!(fresh_client().await.get("/v1/events").await.ok()["events"], json!([]));
    for (name, value) in [("cursor", "x"), ("cursor", "-1"), ("wait_ms", "300001"), ("limit", "0"), ("since", "1")] {
        let refusal = client.get(&format!("/v1/events?{name}={value}")).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(name), "{refusal:?}");
    }
}

#[tokio::test]
async fn an_event_has_no_secret_and_takes_the_scope_of_its_session() {
    let (site, client) = (site().await, fresh_client().await);
    let trusted = client.with_scopes(&["internal", "secrets"]);
    let secret = json!({ "origins": [site.url("")], "fields": { "password": "Oolong-4711" } });
    trusted.put("/v1/secrets/shop", secret).await.ok();
    let session = trusted.open_with(json!({ "url": site.url("/"), "secrets": ["shop"] })).await;
    ask(&session, "Try Oolong-4711").await;
    assert_eq!(column(trusted.get("/v1/events").await.list("events"), "message"), json!(["Try [redacted]"]));
    assert_eq!(client.get("/v1/events").await.ok()["events"], json!([]));
}

#[tokio::test]
async fn a_held_write_is_told_of_with_its_approval() {
    let site = Site::with_pages(&[("/", "<button onclick=\"fetch('/keep', { method: 'POST' })\">Pay</button>")]).await;
    let client = fresh_client().await.with_scopes(&["approve"]);
    let session = client.open_with(json!({ "url": site.url("/"), "writes": "ask" })).await;
    session.call("click", json!({ "element": "Pay", "settle_ms": 0 })).await.ok();
    let (feed, held) = (client.get("/v1/events?wait_ms=60000").await.ok(), client.get("/v1/approvals").await.ok());
    for field in ["approval_id", "session_id", "method", "url"] {
        assert_eq!(feed.event("approval_needed")[field], held.list("approvals")[0][field]);
    }
}

#[tokio::test]
async fn a_download_that_ends_between_calls_is_told_of_without_one() {
    let rest = CancellationToken::new();
    let sent = rest.clone();
    let slow = get(move || async move {
        let end = stream::once(sent.cancelled_owned()).map(|()| "end".to_owned());
        let body = stream::iter(["x".repeat(4096)]).chain(end).map(Ok::<_, std::io::Error>);
        ([("content-disposition", "attachment; filename=late.txt")], Body::from_stream(body))
    });
    let site = Site::builder().page("/", "<a href=/late>Late</a>").routes(Router::new().route("/late", slow));
    let (site, client) = (site.start().await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    session.call("click", json!({ "element": "Late", "settle_ms": 0 })).await.ok();
    rest.cancel();
    let told = client.get("/v1/events?wait_ms=60000").await.ok();
    assert_eq!(told.event("download")["size"], 4099);
    until("the agent to be told", async || session.snapshot().await.text().contains("late.txt")).await;
}

#[tokio::test]
async fn a_reader_on_another_node_misses_no_late_commit_and_no_end_of_a_session() {
    let (site, database) = (site().await, Database::create().await);
    let (mut owner, mut other) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let (client, reader) = (owner.client("acme"), other.client("acme"));
    let (orphan, parked) = (client.open(&site.url("/")).await, client.open(&site.url("/")).await);
    let start = reader.get("/v1/events").await.ok();
    let (first, ()) = tokio::join!(after(&reader, &start, 60_000), ask(&orphan, "First"));
    assert_eq!(column(first.list("events"), "message"), json!(["First"]));

    let mut slow = database.connect_as_owner().await;
    let begun = format!("set tabyard.tenant = 'acme'; begin; select add_event('{}', 'handed_back', '{{}}')", parked.id);
    raw_sql(AssertSqlSafe(begun)).execute(&mut slow).await.unwrap();
    ask(&orphan, "Second").await;
    let second = after(&reader, &first, 0).await;
    assert_eq!(column(second.list("events"), "message"), json!(["Second"]));
    raw_sql("commit").execute(&mut slow).await.unwrap();
    let late = after(&reader, &second, 0).await;
    assert_eq!(column(late.list("events"), "type"), json!(["handed_back"]));

    parked.park().await;
    client.post("/v1/sessions", json!({ "url": site.url("/drop") })).await.refused("navigation_failed");
    owner.kill().await;
    let expire = "update nodes set lease_until = now() where id in (select node_id from sessions);
                  update sessions set parked_until = now() where parked_until is not null;
                  update sessions set ends_at = now() where parked_until is null";
    database.sql(expire).await;
    let ends = eventually("three ends", async || {
        Some(after(&reader, &late, 0).await).filter(|feed| feed.list("events").len() == 3)
    });
    let ends = ends.await;
    let reason = |id: &str| &ends.list("events").iter().find(|it| it["session_id"] == id).unwrap()["close_reason"];
    assert_eq!(
        [&ends["events"][0]["close_reason"], reason(&orphan.id), reason(&parked.id)],
        ["open_failed", "lifetime_exceeded", "idle_timeout"]
    );

    database.sql("update events set at = at - interval '31 days' where type <> 'session_closed'").await;
    until("old events to go", async || reader.get("/v1/events").await["events"] == ends["events"]).await;

    // A shutdown ends a wait. The reader places this event but may not see it, which shows that its wait has begun.
    let hidden = "insert into events (tenant, type, session_id, internal, details)
                  values ('acme', 'handed_back', gen_random_uuid(), true, '{}')";
    database.sql(hidden).await;
    let stop = async {
        let unplaced = "select count(*) from events where position is null";
        until("the wait to begin", async || database.value(unplaced).await == "0").await;
        other.stop().await
    };
    let (cut_short, exit) = tokio::join!(after(&reader, &ends, 300_000), stop);
    assert!(exit.success() && cut_short.list("events").is_empty());
}
