//! `Idempotency-Key`: a retry gets the first reply, and nothing is done twice.

use std::sync::Arc;

use axum::{Router, response::Html, routing::post};
use futures_util::future::join_all;
use reqwest::{Method, RequestBuilder};
use tokio::sync::Semaphore;

use super::{everything_stored, example_body, target};
use crate::support::{
    Client, Postgres, Reply, Service, Session, Site, Value, common_client, eventually, fresh_client, json,
    shared_service, unique, until,
};

fn keyed(client: &Client, path: &str, key: &str, body: &Value) -> RequestBuilder {
    client.request(Method::POST, path).header("idempotency-key", key).json(body)
}

#[track_caller]
fn assert_replay(first: &Reply, retry: &Reply) {
    assert_eq!((retry.status, retry.text()), (first.status, first.text()));
    assert_eq!(retry.header("content-type"), first.header("content-type"));
    assert_eq!(retry.header("idempotent-replayed"), Some("true"));
}

/// A site whose one button pays, and which confirms a payment only when told to.
struct Shop {
    site: Site,
    confirmations: Arc<Semaphore>,
}

impl Shop {
    async fn start() -> Self {
        let confirmations = Arc::new(Semaphore::new(0));
        let awaited = confirmations.clone();
        let pay = post(async move || awaited.acquire().await.map(|_| Html("Receipt 4711")).unwrap());
        let site = Site::builder().page("/", "<form action=/pay method=post><button>Pay</button></form>");
        Self { site: site.routes(Router::new().route("/pay", pay)).start().await, confirmations }
    }

    fn confirm(&self) {
        self.confirmations.add_permits(1);
    }

    fn payments(&self) -> usize {
        self.site.requests_to("/pay").len()
    }
}

fn pay(client: &Client, session: &Session) -> RequestBuilder {
    keyed(client, &format!("{}/click", session.path()), &session.id, &json!({ "element": "Pay", "timeout_ms": 60_000 }))
}

async fn until_answered(request: impl Fn() -> RequestBuilder) -> Reply {
    let is_final = |reply: &Reply| reply.status != 409 && reply.header("retry-after").is_none();
    eventually("the first call to end", async || Some(Reply::of(request()).await).filter(is_final)).await
}

#[tokio::test]
async fn a_retry_after_a_hang_up_gets_the_reply_of_the_one_click() {
    let (shop, client) = (Shop::start().await, common_client().await);
    let session = client.open(&shop.site.url("/")).await;
    tokio::select! {
        reply = Reply::of(pay(&client, &session)) => panic!("answered before the shop did: {reply:?}"),
        _ = shop.site.wait_for("/pay") => {}
    }
    let early = Reply::of(pay(&client, &session)).await.refused("request_in_progress");
    assert!(early.header("retry-after").is_some() && early.header("link").unwrap().contains("describedby"));
    shop.confirm();
    let first = until_answered(|| pay(&client, &session)).await.ok().shows("Receipt 4711");
    session.close().await;
    assert_replay(&first, &Reply::of(pay(&client, &session)).await);
    assert_eq!(shop.payments(), 1);
    let timeline = client.get(&format!("{}/timeline", session.path())).await.ok();
    assert_eq!(timeline.list("steps").iter().map(|step| &step["tool"]).collect::<Vec<_>>(), ["open", "click", "close"]);
}

#[tokio::test]
async fn racing_and_abandoned_opens_with_one_key_make_one_session() {
    let (shop, client, key) = (Shop::start().await, common_client().await, unique("key"));
    let submit = format!(
        "<form action={} method=post></form><script>document.forms[0].submit()</script>",
        shop.site.url("/pay")
    );
    let site = Site::with_pages(&[("/", &submit)]).await;
    let body = json!({ "url": site.url("/"), "thread_id": key, "timeout_ms": 60_000 });
    let open = || keyed(&client, "/v1/sessions", &key, &body);
    tokio::select! {
        replies = join_all((0..8).map(|_| Reply::of(open()))) => panic!("answered before the shop did: {replies:?}"),
        _ = shop.site.wait_for("/pay") => {}
    }
    shop.confirm();
    let opened = until_answered(open).await.ok();
    let listed = client.get(&format!("/v1/sessions?thread_id={key}")).await.ok();
    assert_eq!((opened.status, listed.list("sessions").len(), shop.payments()), (201, 1, 1));
    client.call(opened.str("session_id"), "snapshot", json!({})).await.ok().shows("Receipt 4711");
    client.delete(&format!("/v1/sessions/{}", opened.str("session_id"))).await.ok();
}

#[tokio::test]
async fn every_tool_replays_its_reply_or_its_error() {
    let (site, client) = (target::site().start().await, common_client().await);
    let session = client.open(&site.url(&target::page("<button>Authorize</button>"))).await;
    let document = client.get("/openapi.json").await.ok();
    let mut statuses = Vec::new();
    for (template, item) in document["paths"].as_object().unwrap() {
        let mut body = example_body(&item["post"]);
        if template.starts_with("/v1/sessions/") && body.is_object() {
            body["timeout_ms"] = json!(1000);
            let (path, key) = (template.replace("{session_id}", &session.id), unique("key"));
            let first = Reply::of(keyed(&client, &path, &key, &body)).await;
            // A passing failure frees the key.
            if first.status < 500 {
                assert_eq!(first.header("idempotent-replayed"), None);
                assert_replay(&first, &Reply::of(keyed(&client, &path, &key, &body)).await);
                statuses.push(first.status);
            }
        }
    }
    assert!(statuses.contains(&200) && statuses.contains(&409) && statuses.len() > 15, "{statuses:?}");
}

#[tokio::test]
async fn a_key_belongs_to_one_request_of_one_tenant_until_it_expires() {
    let (site, client, key) = (target::site().start().await, common_client().await, unique("key"));
    let session = client.open(&site.url(&target::page("<script>count = 0</script>"))).await;
    let path = format!("{}/evaluate", session.path());
    let body = json!({ "expression": "'sec' + 'ret-' + ++count", "timeout_ms": 30_000 });
    let first = Reply::of(keyed(&client, &path, &key, &body)).await.ok();
    assert_eq!(first["value"], "secret-1");

    let reordered = json!({ "timeout_ms": 30_000, "expression": body["expression"] });
    assert_replay(&first, &Reply::of(keyed(&client, &path, &format!("\"{key}\""), &reordered)).await);
    let mut arguments = body.clone();
    arguments["session_id"] = json!(session.id);
    assert_replay(&first, &Reply::of(keyed(&client, "/v1/tools/browser_evaluate", &key, &arguments)).await);
    for (path, body) in [(&path, &json!({ "expression": "1" })), (&format!("{}/snapshot", session.path()), &body)] {
        assert_eq!(Reply::of(keyed(&client, path, &key, body)).await.refused("idempotency_key_reused").status, 422);
    }
    Reply::of(keyed(&client.with_scopes(&[]), &path, &key, &body)).await.refused("forbidden");
    let stranger = fresh_client().await.with_scopes(&["evaluate"]);
    Reply::of(keyed(&stranger, &path, &key, &body)).await.refused("session_not_found");
    Reply::of(keyed(&stranger, "/v1/sessions", &key, &json!({}))).await.refused("invalid_request");
    for request in [
        keyed(&client, &path, "", &body),
        keyed(&client, &path, &"k".repeat(256), &body),
        keyed(&client, &path, "one", &body).header("idempotency-key", "two"),
    ] {
        assert!(Reply::of(request).await.refused("invalid_request").str("detail").contains("Idempotency-Key"));
    }

    let (database, row) = (shared_service().await.database(), format!("where key = '{key}'"));
    let lifetimes = "reply_expires_at <= now() + interval '15 minutes' and expires_at > now() + interval '23 hours'";
    assert_eq!(database.value(&format!("select bool_and({lifetimes}) from idempotency_keys {row}")).await, "t");
    database.sql(&format!("update idempotency_keys set reply_expires_at = now() {row}")).await;
    let replies = format!("select count(reply) from idempotency_keys {row}");
    until("the replies to go", async || database.value(&replies).await == "0").await;
    let late = Reply::of(keyed(&client, &path, &key, &body)).await.refused("idempotency_key_reused");
    assert_eq!(late["effect"], "started");
    database.sql(&format!("update idempotency_keys set expires_at = now() {row}")).await;
    assert_eq!(Reply::of(keyed(&client, &path, &key, &body)).await.ok()["value"], "secret-2");
    let rows = format!("select count(*) from idempotency_keys {row}");
    until("the stranger's expired key to go", async || database.value(&rows).await == "1").await;
}

#[tokio::test]
async fn a_refusal_that_will_pass_frees_its_key() {
    let (site, client) = (target::site().start().await, fresh_client().await);
    let admin = shared_service().await.client("operator").with_scopes(&["admin"]);
    let quota = format!("/v1/admin/tenants/{}/quota", client.tenant);
    let open = || keyed(&client, "/v1/sessions", "key", &json!({ "url": site.url(&target::page("Start")) }));
    admin.put(&quota, json!({ "max_sessions": 0 })).await.ok();
    Reply::of(open()).await.refused("tenant_suspended");
    admin.put(&quota, json!({})).await.ok();
    let opened = Reply::of(open()).await.ok();
    client.delete(&format!("/v1/sessions/{}", opened.str("session_id"))).await.ok();
}

#[tokio::test]
async fn no_click_is_repeated_through_another_node_an_outage_or_a_crash() {
    let postgres = Postgres::create().await;
    let database = postgres.database().await;
    let node = || Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start();
    let (mut owner, other) = (node().await, node().await);
    let client = owner.fresh_client();
    let elsewhere = client.at(&other.url);

    let shop = Shop::start().await;
    let session = client.open(&shop.site.url("/")).await;
    shop.confirm();
    let first = Reply::of(pay(&client, &session)).await.ok();
    assert_replay(&first, &Reply::of(pay(&elsewhere, &session)).await);
    let reused = Reply::of(keyed(&elsewhere, &format!("{}/snapshot", session.path()), &session.id, &json!({}))).await;
    assert!(reused.refused("idempotency_key_reused").header("link").is_some());
    assert!(!everything_stored(&database).await.contains("Receipt 4711"));

    // Postgres goes away between the click and its reply.
    let shop = Shop::start().await;
    let session = client.open(&shop.site.url("/")).await;
    let outage = async {
        shop.site.wait_for("/pay").await;
        postgres.stop("fast").await;
        shop.confirm();
    };
    let first = tokio::join!(Reply::of(pay(&client, &session)), outage).0.refused("database_unavailable");
    postgres.start().await;
    let is_replay = |reply: &Reply| reply.header("idempotent-replayed").is_some();
    let retry = eventually("the reply", async || Some(Reply::of(pay(&client, &session)).await).filter(is_replay)).await;
    assert_replay(&first, &retry);
    assert_eq!((first.str("effect"), shop.payments()), ("started", 1));

    // The node dies there.
    let shop = Shop::start().await;
    let session = client.open(&shop.site.url("/")).await;
    let crash = async {
        shop.site.wait_for("/pay").await;
        owner.kill().await;
    };
    assert!(tokio::join!(pay(&client, &session).send(), crash).0.is_err());
    database.sql(&format!("delete from nodes where url like '{}%'", owner.url)).await;
    let retry = until_answered(|| pay(&elsewhere, &session)).await.refused("connection_failed");
    assert_eq!((retry.str("effect"), shop.payments()), ("started", 1));
}
