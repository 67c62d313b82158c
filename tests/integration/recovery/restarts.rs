use nix::sys::signal::Signal;

use super::processes::{assert_nothing_left, descendants, gone};
use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, checkpointed, lean_node, owner, through, was_restored};
use crate::support::*;

fn ids_in(reply: &Reply) -> Vec<u64> {
    reply.snapshot().split("[el_").skip(1).map(|rest| rest.split_once(']').unwrap().0.parse().unwrap()).collect()
}

#[tokio::test]
async fn a_session_outlives_sigterm_and_sigkill_on_the_private_cluster() {
    let (shop, mut service) = tokio::join!(shop(), Service::builder().without("DATABASE_URL").start());
    let session = logged_in(&caller(&service), &shop).await;
    let started = descendants(&service);
    assert!(service.stop().await.success());
    gone(&started).await;
    assert_nothing_left(&service).await;

    service.start_again().await;
    let session = through(&session, &service);
    assert!(was_restored(&session.snapshot().await.shows(REMEMBERED)));
    // No checkpoint can have caught up with the ids of these replies.
    let last = session.call("navigate", json!({ "history": "reload" })).await.ok();
    session.evaluate("void document.body.append(document.createElement('input'))").await;
    let watched = session.call("watch", json!({ "include_snapshot": true })).await.ok();
    assert!(ids_in(&watched).iter().max() > ids_in(&last).iter().max());
    let started = descendants(&service);
    service.kill().await;
    gone(&started).await;

    service.start_again().await;
    let session = through(&session, &service);
    let refusal = session.call("click", json!({ "element": "Count" })).await.refused("session_restored");
    assert!(ids_in(&refusal.shows(REMEMBERED)).iter().min() > ids_in(&watched).iter().max());
    session.call("click", json!({ "element": last.id_of("Count") })).await.refused("stale_ref");
    assert!(shop.requests_to("/count").is_empty());
    assert!(service.stop().await.success());
    assert_nothing_left(&service).await;
}

#[tokio::test]
async fn a_draining_node_finishes_its_calls_and_hands_the_rest_over_meanwhile() {
    let (shop, database) = (shop().await, Database::create().await);
    let (mut leaving, staying) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let (idle, busy) = (logged_in(&caller(&leaving), &shop).await, logged_in(&caller(&leaving), &shop).await);
    let gate = std::sync::Arc::new(tokio::sync::Notify::new());
    let opened = gate.clone();
    let held = axum::routing::get(async move || {
        opened.notified().await;
        "Through"
    });
    let site = Site::builder().routes(axum::Router::new().route("/held", held)).start().await;

    let deploy = async {
        site.wait_for("/held").await;
        leaving.signal(Signal::SIGTERM);
        until("the port to close", async || http().get(&leaving.url).send().await.is_err()).await;
        assert!(was_restored(&through(&idle, &staying).snapshot().await.shows(REMEMBERED)));
        gate.notify_one();
    };
    let (finished, ()) =
        tokio::join!(busy.call("navigate", json!({ "url": site.url("/held"), "timeout_ms": 60_000 })), deploy);
    finished.ok().shows("Through");
    assert!(leaving.wait().await.success());
    gate.notify_one();
    through(&busy, &staying).snapshot().await.shows("Through");
    assert_eq!(owner(&database, &busy.id).await, staying.url);
}

#[tokio::test]
async fn a_tab_whose_site_is_down_at_a_restore_keeps_its_address() {
    let (site, database) = (Site::with_pages(&[("/", "<p>Up</p>")]).await, Database::create().await);
    let mut service = lean_node(&database).start().await;
    let url = site.url("/?place");
    let session = caller(&service).open(&url).await;
    checkpointed(&database, &session).await;
    drop(site);
    for _ in 0..2 {
        service.stop().await;
        service.start_again().await;
        let restored = through(&session, &service).snapshot().await;
        assert_eq!(restored["url"], url);
        assert!(restored.event("restored")["detail"].as_str().unwrap().contains("tab_1 did not load"));
    }
}
