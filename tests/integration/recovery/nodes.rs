use futures_util::future::join_all;

use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, lean_node, owner, through, was_restored};
use crate::support::*;

#[tokio::test]
async fn nodes_that_start_together_each_take_any_call() {
    let (shop, database) = (shop().await, Database::create().await);
    let nodes = join_all([(); 3].map(|()| lean_node(&database).start())).await;
    let session = logged_in(&caller(&nodes[0]), &shop).await;
    let (second, third) = (through(&session, &nodes[1]), through(&session, &nodes[2]));

    assert!(!was_restored(&second.click(&session.opened.id_of("Remember")).await.shows(REMEMBERED)));
    third.call("click", json!({ "element": "Nothing", "timeout_ms": 0 })).await.refused("element_not_found");
    let picture = second.call("screenshot", json!({})).await.ok();
    assert!(third.client.get(picture.str("screenshot_path")).await.body.starts_with(b"\x89PNG"));
    third.client.post("/v1/tools/browser_snapshot", json!({ "session_id": session.id })).await.ok().shows(REMEMBERED);
    nodes[1].client("rival").call(&session.id, "snapshot", json!({})).await.refused("session_not_found");
    second.client.with_scopes(&[]).call(&session.id, "storage_state", json!({})).await.refused("forbidden");

    let (path, clients) = (format!("{}/click", session.path()), nodes.iter().map(caller).collect::<Vec<_>>());
    let click = async |client: &Client| client.post_with_key(&path, "once", json!({ "element": "Count" })).await;
    for reply in join_all(clients.iter().map(click)).await {
        assert!(matches!(reply.error(), None | Some("request_in_progress")), "{reply:?}");
    }
    assert_eq!(click(&clients[2]).await.ok().header("idempotent-replayed"), Some("true"));
    shop.wait_for("/count").await;
    assert_eq!(shop.requests_to("/count").len(), 1);

    assert_eq!(owner(&database, &session.id).await, nodes[0].url);
    third.close().await;
    session.call("snapshot", json!({})).await.refused("session_closed");
    second.call("snapshot", json!({})).await.refused("session_closed");
}

#[tokio::test]
async fn a_full_node_passes_work_on_and_quotas_hold_over_all_nodes() {
    let (shop, database) = (shop().await, Database::create().await);
    let start =
        |seats| lean_node(&database).env("TABYARD_MAX_SESSIONS", seats).env("TABYARD_TENANT_MAX_SESSIONS", "2").start();
    let (small, large, mut leaving) = tokio::join!(start("1"), start("3"), start("1"));
    let moved = leaving.client("mover").open(&shop.url("/")).await;
    leaving.stop().await;
    let (body, at_small, at_large) = (json!({ "url": shop.url("/") }), caller(&small), caller(&large));

    let first = at_small.post_with_key("/v1/sessions", "first", body.clone()).await.ok();
    assert_eq!(at_large.post_with_key("/v1/sessions", "first", body.clone()).await.ok().json, first.json);
    through(&moved, &small).snapshot().await.shows("Hello stranger");
    assert_eq!(owner(&database, &moved.id).await, large.url);

    let racing = join_all([&at_small, &at_large].map(|client| client.post("/v1/sessions", body.clone()))).await;
    let mut errors: Vec<_> = racing.iter().map(Reply::error).collect();
    errors.sort();
    assert_eq!(errors, [None, Some("quota_exceeded")]);

    let passed = small.client("other").post_with_key("/v1/sessions", "passed", body.clone()).await.ok();
    assert_eq!((passed.status, owner(&database, passed.str("session_id")).await), (201, large.url.clone()));
    let refusal = small.client("other").post("/v1/sessions", body).await.refused("at_capacity");
    assert!(refusal.header("retry-after").is_some());
}

#[tokio::test]
async fn large_bodies_that_cross_between_two_nodes_do_not_wait_for_each_other() {
    let (shop, database) = (shop().await, Database::create().await);
    let (first, second) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let here = caller(&first).open(&shop.url("/")).await;
    let there = caller(&second).open(&shop.url("/")).await;
    let body = " ".repeat(9 << 20) + "{}";
    let send = |(session, node): (&Session, &Service)| {
        Reply::of(
            caller(node).request(reqwest::Method::POST, &format!("{}/snapshot", session.path())).body(body.clone()),
        )
    };
    for reply in join_all([(&here, &second), (&there, &first)].map(send)).await {
        reply.ok();
    }
}
