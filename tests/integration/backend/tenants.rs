use super::receiver::Receiver;
use super::*;
use crate::recovery::lean_node;
use crate::walls::everything_stored;

#[tokio::test]
async fn the_operator_lists_tenants_and_erases_all_of_one_through_any_node() {
    let page = "<script>setInterval(() => { localStorage.now = Date.now() }, 50); new EventSource('/sse')</script>";
    let (site, receiver) = (Site::with_pages(&[("/", page)]).await, Receiver::answering(&[500; 100]).await);
    let database = Database::create().await;
    let (owner, other) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let (leaving, staying, admin) = (owner.client("leaving"), other.client("staying"), operator(&other));
    receiver.subscribe(&leaving).await;
    let body = json!({ "url": site.url("/"), "profile": "shop" });
    let (live, parked) = (leaving.open_with(body.clone()).await, leaving.open_with(body).await);
    let kept = staying.open(&site.url("/")).await;
    parked.park().await;
    ask(&live, "Help").await;
    let share = live.call("share", json!({})).await.ok();
    leaving.post_with_key(&format!("{}/screenshot", live.path()), "key", json!({})).await.ok();
    let secret = json!({ "origins": [site.url("")], "fields": { "key": "unused" } });
    leaving.with_scopes(&["secrets"]).put("/v1/secrets/shop", secret).await.ok();
    // More than one batch.
    database
        .sql(&format!("select add_event('{}', 'handed_back', '{{}}') from generate_series(1, 1500)", live.id))
        .await;

    let first = admin.get("/v1/admin/tenants?limit=1&from=2000-01-01T00:00:00Z").await.ok();
    let listed = &first["tenants"][0];
    assert_eq!([&listed["open_sessions"], &listed["parked_sessions"], &listed["period"]["sessions"]], [1, 1, 2]);
    let second = admin.get(&format!("/v1/admin/tenants?cursor={}", first.str("next_cursor"))).await.ok();
    assert_eq!(
        column(&[first.list("tenants"), second.list("tenants")].concat(), "tenant"),
        json!(["leaving", "staying"])
    );
    for outsider in [staying.with_scopes(&["admin"]), other.client("operator")] {
        outsider.get("/v1/admin/tenants").await.refused("forbidden");
        outsider.delete("/v1/admin/tenants/leaving").await.refused("forbidden");
    }

    let erase = async || {
        let erased = admin.delete("/v1/admin/tenants/leaving").await.ok();
        json!([erased["was_listed"], erased["closed_sessions"]])
    };
    assert_eq!(erase().await, json!([true, 2]));
    live.call("snapshot", json!({})).await.refused("session_not_found");
    leaving.with_token(share.str("token")).call(&live.id, "watch", json!({})).await.refused("unauthorized");
    kept.snapshot().await;
    assert_eq!(column(admin.get("/v1/admin/tenants").await.list("tenants"), "tenant"), json!(["staying"]));
    assert!(!everything_stored(&database).await.contains("leaving"));
    assert_eq!(erase().await, json!([false, 0]));

    let passed_over =
        "select table_name from information_schema.columns where table_schema = 'public' and column_name = 'tenant'
                       except select tablename from pg_policies where policyname = 'tenant_wall'";
    assert_eq!(database.sql(passed_over).await.concat(), [""; 0], "an erasure finds tables by this policy");
}

#[tokio::test]
async fn a_suspended_tenant_is_not_told_to_retry() {
    let (site, service, client) = (site().await, shared_service().await, fresh_client().await);
    let (awake, parked) = (client.open(&site.url("/")).await, client.open(&site.url("/")).await);
    parked.park().await;
    service
        .set_quota(&client, json!({ "max_sessions": 0, "max_parked_sessions": 0, "max_stored_bytes": 0 }))
        .await
        .ok();
    let open = client.post("/v1/sessions", json!({ "url": site.url("/") })).await;
    let refusals = [open, parked.call("snapshot", json!({})).await].map(|reply| reply.refused("tenant_suspended"));
    assert_eq!(refusals.each_ref().map(|refusal| refusal.status), [403, 403]);
    let others = [awake.call("park", json!({})).await, client.send_file("a.txt", "a").await];
    for refusal in refusals.into_iter().chain(others.map(|reply| reply.refused("quota_exceeded"))) {
        assert!(refusal.header("retry-after").is_none() && refusal["retry_after_s"].is_null(), "{refusal:?}");
    }
    awake.close().await;
    service.set_quota(&client, json!({})).await.ok();
    parked.snapshot().await.shows("Bill");
}
