use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, lean_node, through, was_restored};
use crate::support::*;

/// Longer than a lease, and than the session's idle timeout.
const OUTAGE: std::time::Duration = std::time::Duration::from_secs(11);

pub async fn work_goes_on_when_postgres_returns() {
    let (shop, postgres) = tokio::join!(shop(), Postgres::create());
    let database = postgres.database().await;
    let (owner, other) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let session = logged_in(&caller(&owner), &shop).await;
    let (forwarded, count) = (through(&session, &other), json!({ "element": session.opened.id_of("Count") }));
    let (path, stall) =
        (format!("{}/navigate", session.path()), json!({ "url": shop.url("/hang"), "timeout_ms": 3000 }));
    let brief = session.client.open_with(json!({ "url": shop.url("/"), "idle_timeout_s": 10 })).await;

    let crash = async {
        shop.wait_for("/hang").await;
        postgres.stop("immediate").await;
    };
    let (in_flight, ()) = tokio::join!(session.client.post_with_key(&path, "stall", stall.clone()), crash);
    assert_eq!(in_flight["effect"], "started");
    let refusals = async {
        for session in [&session, &forwarded] {
            assert_eq!(session.call("click", count.clone()).await.refused("database_unavailable")["effect"], "none");
            session.client.get("/v1/sessions").await.refused("database_unavailable");
            session.client.post("/v1/sessions", json!({ "url": shop.url("/") })).await.refused("database_unavailable");
            assert_eq!(session.client.get("/readyz").await.status, 503);
            session.client.get("/healthz").await.ok();
        }
    };
    tokio::join!(refusals, tokio::time::sleep(OUTAGE));
    assert!(shop.requests_to("/count").is_empty());

    postgres.start().await;
    until("readiness", async || forwarded.client.get("/readyz").await.status == 200).await;
    until("readiness", async || session.client.get("/readyz").await.status == 200).await;
    brief.snapshot().await;
    assert!(!was_restored(&forwarded.call("click", count).await.ok().shows(REMEMBERED)));
    let retry = async || session.client.post_with_key(&path, "stall", stall.clone()).await;
    until("the stored reply", async || retry().await.json == in_flight.json).await;
    assert_eq!(shop.requests_to("/hang").len(), 1);
}
