//! Expiry and checkpoints.

use sqlx::Connection;

use super::{fail_every, lean_service, stop_failing};
use crate::support::*;

#[tokio::test]
async fn no_call_begins_while_an_idle_session_is_being_closed() {
    let site = Site::with_pages(&[("/", r#"<button onclick="fetch('/pay')">Pay</button>"#)]).await;
    let service = lean_service().start().await;
    let database = service.database();
    // The close waits for this lock, and nothing else does.
    let wait = "create function wait() returns trigger language plpgsql as 'begin perform pg_advisory_xact_lock(7); return new; end';
        create trigger waiting before update of close_reason on sessions for each row execute function wait()";
    database.sql(wait).await;
    let mut holder = database.connect_as_owner().await;
    sqlx::query("select pg_advisory_lock(7)").execute(&mut holder).await.unwrap();

    let session = service.fresh_client().open_with(json!({ "url": site.url("/"), "idle_timeout_s": 1 })).await;
    let waiting =
        "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'";
    until("the close to begin", async || database.value(waiting).await != "0").await;
    let release = async {
        // A call that takes no turn gets through meanwhile, and gives the click time to arrive.
        session.call("watch", json!({ "include_snapshot": false })).await.ok();
        holder.close().await.unwrap();
    };
    let (clicked, ()) = tokio::join!(session.call("click", json!({ "element": "Pay" })), release);
    let refusal = clicked.refused("session_closed");
    assert_eq!((refusal.str("close_reason"), refusal.str("effect")), ("idle_timeout", "none"));
    assert!(site.requests_to("/pay").is_empty());
}

#[tokio::test]
async fn a_failing_checkpoint_is_logged_once_counted_and_tried_again() {
    let (site, address) = (Site::with_pages(&[("/", "Hello")]).await, format!("127.0.0.1:{}", free_port()));
    let service = lean_service().env("TABYARD_METRICS_LISTEN", &address).start().await;
    let session = service.fresh_client().with_scopes(&["evaluate"]).open(&site.url("/")).await;
    fail_every(service.database(), "update of checkpoint on sessions").await;
    session.evaluate("localStorage.theme = 'dark'").await;

    let failures = async || {
        let metrics = Reply::of(http().get(format!("http://{address}/metrics"))).await.text();
        metrics.lines().find_map(|line| line.strip_prefix("tabyard_checkpoint_failures_total ")?.parse::<u32>().ok())
    };
    until("two failures", async || failures().await >= Some(2)).await;
    assert_eq!(service.logs().matches("a checkpoint could not be saved").count(), 1);
    stop_failing(service.database()).await;
    until("a checkpoint", async || service.logs().contains("checkpoints are being saved again")).await;
}
