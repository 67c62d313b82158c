//! Links that go silent: to the node that has a session, and to Postgres.

use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, lean_node, through, was_restored};
use crate::support::*;

/// A node that the others reach through a relay, and another one.
async fn linked_nodes() -> (Service, Relay, Service) {
    let (database, port) = (Database::create().await, free_port());
    let link = Relay::to(port).await;
    let owner = lean_node(&database).env("TABYARD_LISTEN", format!("127.0.0.1:{port}"));
    let (owner, other) =
        tokio::join!(owner.env("TABYARD_ADVERTISE_URL", link.url()).start(), lean_node(&database).start());
    (owner, link, other)
}

#[tokio::test]
async fn a_silent_link_gives_an_error_and_close_still_works() {
    let (shop, (owner, link, other)) = tokio::join!(shop(), linked_nodes());
    let direct = logged_in(&caller(&owner), &shop).await;
    let session = through(&direct, &other);
    // A call that is only slow is waited for.
    session.call("act", json!({ "commands": [{ "action": "wait", "ms": 6000 }] })).await.ok();

    let stall = session.call("evaluate", json!({ "expression": "fetch('/slow?ms=2000').then(() => 1)" }));
    let (lost, ()) = tokio::join!(stall, async {
        shop.wait_for("/slow").await;
        link.forget_connections();
    });
    assert_eq!(lost.refused("connection_failed")["effect"], "started");

    link.set_silent(true);
    let (read, click) =
        tokio::join!(session.call("snapshot", json!({})), session.call("click", json!({ "element": "Count" })));
    assert_eq!(read.refused("connection_failed")["effect"], "none");
    assert_eq!(click.refused("connection_failed")["effect"], "started");
    session.close().await;
    direct.call("click", json!({ "element": "Count" })).await.refused("session_closed");
    assert!(shop.requests_to("/count").is_empty());
}

#[tokio::test]
async fn calls_are_refused_while_postgres_is_silent_and_work_goes_on_over_new_connections() {
    let (shop, database) = tokio::join!(shop(), Database::create());
    let link = Relay::to(database.port).await;
    let service = lean_node(&database).env("DATABASE_URL", database.url_through(link.port)).start().await;
    let (session, count) = (logged_in(&caller(&service), &shop).await, json!({ "element": "Count" }));
    link.set_silent(true);
    let lapsed = "select lease_until < now() from nodes";
    until("the lease to lapse", async || {
        assert_eq!(session.call("click", count.clone()).await.refused("database_unavailable")["effect"], "none");
        service.fresh_client().get("/v1/usage").await.refused("database_unavailable");
        database.value(lapsed).await == "t"
    })
    .await;

    link.forget_connections();
    link.set_silent(false);
    let clicked = eventually("a click", async || {
        Some(session.call("click", count.clone()).await).filter(|it| it["effect"] != "none")
    });
    assert!(!was_restored(&clicked.await.ok().shows(REMEMBERED)));
    assert_eq!(shop.requests_to("/count").len(), 1);
}
