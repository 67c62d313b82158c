use chrono::{DateTime, SecondsFormat, Utc};

use super::*;
use crate::recovery::lean_node;

const PAGE_BYTES: usize = 1_000_000;

async fn usage(client: &Client, query: &str) -> Reply {
    client.get(&format!("/v1/usage?{query}")).await.ok()
}

fn now() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Micros, true)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[tokio::test]
async fn the_ledger_counts_calls_time_and_traffic_and_outlasts_sessions_and_a_crash() {
    let site = Site::with_pages(&[("/", "Small"), ("/large", &format!("<!--{}-->", "x".repeat(PAGE_BYTES)))]).await;
    let (database, began) = (Database::create().await, now());
    let mut service = lean_node(&database).start().await;
    let client = service.client("acme").with_scopes(&["evaluate"]);
    let session = client.open_with(json!({ "url": site.url("/"), "bot_id": "a" })).await;
    let click = format!("{}/click", session.path());
    for _ in 0..2 {
        let missing = json!({ "element": "Nothing", "timeout_ms": 100 });
        assert_eq!(client.post_with_key(&click, "once", missing).await["success"], false);
    }
    session.park().await;
    let middle = now();
    session.snapshot().await;
    // No call is under way when this arrives.
    session
        .call("evaluate", json!({ "expression": "void fetch('/large').then(it => it.text())", "settle_ms": 0 }))
        .await
        .ok();
    let all = format!("from={began}");
    until("the traffic", async || number(&usage(&client, &all).await["period"]["network_bytes"]) > PAGE_BYTES as f64)
        .await;
    session.close().await;
    let record = client.get(&session.path()).await;

    let whole = usage(&client, &all).await["period"].clone();
    assert_eq!([&whole["sessions"], &whole["calls"]], [1, 6], "open, click, park, snapshot, evaluate and close");
    assert!(number(&whole["network_bytes"]) < 1.01 * PAGE_BYTES as f64, "{whole}");
    let [opened, closed] = ["created_at", "closed_at"].map(|it| record.str(it).parse::<DateTime<Utc>>().unwrap());
    let [awake, parked] = ["session_seconds", "parked_seconds"].map(|it| number(&whole[it]));
    assert!(
        awake > 0.0 && parked > 0.0 && (awake + parked - (closed - opened).as_seconds_f64()).abs() < 0.002,
        "{whole}"
    );
    let halves = [usage(&client, &format!("to={middle}")).await, usage(&client, &format!("from={middle}")).await];
    assert_eq!(halves.each_ref().map(|half| &half["period"]["calls"]), [3, 3]);
    for (name, value) in whole.as_object().unwrap() {
        let sum: f64 = halves.iter().map(|half| number(&half["period"][name])).sum();
        assert!((sum - number(value)).abs() < 0.002, "{name}");
    }

    service.kill().await;
    database.sql("delete from sessions").await;
    service.start_again().await;
    assert_eq!(usage(&service.client("acme"), &all).await["period"], whole);
    assert_eq!(usage(&service.client("other"), &all).await["period"]["calls"], 0);
}

#[tokio::test]
async fn usage_is_cut_at_a_period_s_edges_grouped_summed_up_and_dropped_in_the_end() {
    let (database, bot) = (Database::create().await, "bot & co");
    let service = lean_node(&database).env("TABYARD_USAGE_RETENTION", "3d").start().await;
    let (client, midnight) = (service.client("acme"), Utc::now().date_naive().pred_opt().unwrap());
    let at = |hours: &str| format!("timestamptz '{midnight} 00:00Z' + interval '{hours} hours'");
    let rows = format!(
        "insert into usage_spans (tenant, session_id, bot_id, label, is_parked, began_at, ended_at) values
             ('acme', gen_random_uuid(), '{bot}', 'ada', false, {0}, {1}), ('acme', gen_random_uuid(), null, 'bob', true, {1}, {2}),
             ('acme', gen_random_uuid(), null, null, false, {3}, {3} + interval '1 hour');
         insert into usage_counts (tenant, at, bot_id, label, sessions, calls, network_bytes) values
             ('acme', {0}, '{bot}', 'ada', 1, 1, 10), ('acme', {0} + interval '1 minute', '{bot}', 'ada', 0, 1, 20),
             ('acme', {1}, null, 'bob', 0, 1, 0), ('acme', {3}, null, null, 1, 1, 1)",
        at("-1"),
        at("2"),
        at("3"),
        at("-100"),
    );
    database.sql(&rows).await;
    let counts = "select (select count(*) from usage_counts) || ' ' || (select count(*) from usage_spans)";
    until("the old rows to be summed up or dropped", async || database.value(counts).await == "2 2").await;

    let days = usage(&client, "group_by=day").await;
    let total =
        json!({ "session_seconds": 10800.0, "parked_seconds": 3600.0, "sessions": 1, "calls": 3, "network_bytes": 30 });
    assert_eq!(days["period"], total);
    assert_eq!(column(days.list("groups"), "key"), json!([midnight.pred_opt(), midnight]));
    assert_eq!(column(days.list("groups"), "session_seconds"), json!([3600.0, 7200.0]));
    assert_eq!(column(days.list("groups"), "calls"), json!([2, 1]));
    let labels = usage(&client, "group_by=label").await;
    assert_eq!(column(labels.list("groups"), "key"), json!(["ada", "bob"]));
    assert_eq!(column(labels.list("groups"), "parked_seconds"), json!([0.0, 3600.0]));
    let first = usage(&client, "group_by=bot_id&limit=1").await;
    let second = usage(&client, &format!("group_by=bot_id&limit=1&cursor={}", first.str("next_cursor"))).await;
    assert_eq!(column(&[first.list("groups"), second.list("groups")].concat(), "key"), json!([null, bot]));
    assert!(second["next_cursor"].is_null());
    let part = usage(&client, &format!("from={midnight}T02:30:00+01:00&to={midnight}T02:00:00Z")).await;
    let half_an_hour =
        json!({ "session_seconds": 1800.0, "parked_seconds": 0.0, "sessions": 0, "calls": 0, "network_bytes": 0 });
    assert_eq!(part["period"], half_an_hour);
    assert_eq!(usage(&client, "from=0000-01-01T00:00:00Z&to=9999-12-31T23:59:60Z").await["period"], total);

    assert!(usage(&client, "").await.json.get("period").is_none());
    for query in
        ["from=today", "group_by=week", "cursor=x", "bot=a", "from=2027-01-02T00:00:00Z&to=2027-01-01T00:00:00Z"]
    {
        let refusal = client.get(&format!("/v1/usage?{query}")).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(query.split('=').next().unwrap()), "{refusal:?}");
    }
}

#[tokio::test]
async fn a_session_that_expired_while_no_node_ran_counts_only_until_then() {
    let (site, database) = (site().await, Database::create().await);
    let mut service = lean_node(&database).start().await;
    let session = service.client("acme").open_with(json!({ "url": site.url("/"), "idle_timeout_s": 600 })).await;
    service.kill().await;
    let outage = "delete from nodes; update usage_spans set began_at = now() - interval '1 day';
                  update sessions set last_used_at = now() - interval '1 day'";
    database.sql(outage).await;
    service.start_again().await;
    let client = service.client("acme");
    client.call(&session.id, "snapshot", json!({})).await.refused("session_closed");
    assert_eq!(usage(&client, "group_by=label").await["period"]["session_seconds"], 600.0);
}
