use super::receiver::{Received, Receiver, SILENCE, subscribe};
use super::*;
use crate::recovery::lean_node;
use crate::walls::everything_stored;

async fn status(client: &Client) -> Reply {
    client.with_scopes(&["webhooks"]).get("/v1/webhook").await.ok()
}

async fn until_delivered(client: &Client) {
    until("the outbox to empty", async || status(client).await["undelivered"] == 0).await;
}

async fn failure(client: &Client) -> String {
    eventually("a failure", async || status(client).await["last_failure"].as_str().map(str::to_owned)).await
}

#[tokio::test]
async fn an_event_is_signed_as_the_library_expects_and_sent_until_it_is_taken() {
    let (receiver, client) = (Receiver::answering(&[307]).await, fresh_client().await);
    let session = client.open(&receiver.site.url("/slow?ms=0")).await;
    ask(&session, "Too early").await;
    let (replaced, secret) = (receiver.subscribe(&client).await, receiver.subscribe(&client).await);
    ask(&session, "Bitte prüfen: \"€ 5\"").await;

    let (first, second) = (receiver.request(0).await, receiver.request(1).await);
    let event = client.get("/v1/events").await["events"][1].clone();
    for received in [&first, &second] {
        assert_eq!(received.verified(&secret).as_ref(), Some(&event));
        assert_eq!(received.headers["webhook-id"], event["id"].as_str().unwrap());
    }
    let forged = Received { body: event.to_string().replace('5', "6").into(), ..second.clone() };
    assert_eq!([second.verified(&replaced), forged.verified(&secret)], [None, None]);
    until_delivered(&client).await;
    assert_eq!(failure(&client).await, "The receiver answered HTTP 307.");
    assert!(receiver.site.requests_to("/elsewhere").is_empty() && !status(&client).await.text().contains(&secret));

    let owner = client.with_scopes(&["webhooks"]);
    owner.delete("/v1/webhook").await.ok();
    owner.delete("/v1/webhook").await.ok();
    owner.get("/v1/webhook").await.refused("not_found");
}

#[tokio::test]
async fn a_receiver_that_is_gone_gets_nothing_until_it_is_set_again() {
    let (receiver, client) = (Receiver::answering(&[410]).await, fresh_client().await);
    receiver.subscribe(&client).await;
    let session = client.open(&receiver.site.url("/slow?ms=0")).await;
    ask(&session, "Refused").await;
    until_delivered(&client).await;
    ask(&session, "Not queued").await;
    let disabled = status(&client).await;
    assert_eq!((&disabled["disabled"], &disabled["undelivered"]), (&json!(true), &json!(0)));
    let secret = receiver.subscribe(&client).await;
    session.close().await;
    assert_eq!(receiver.request(1).await.verified(&secret).unwrap()["type"], "session_closed");
}

#[tokio::test]
async fn a_webhook_takes_its_scope_and_is_under_the_egress_rule_when_set_and_when_sent() {
    let (local, allowed) = (Receiver::answering(&[]).await, Receiver::answering(&[]).await);
    let database = Database::create().await;
    let node = |allow: &str| {
        let node = lean_node(&database).env("TABYARD_INTERNAL_ORIGIN", local.site.url(""));
        node.env("TABYARD_INTERNAL_TOKEN", "only-for-pages").env("TABYARD_EGRESS_ALLOW", allow).start()
    };
    let mut service = node(&format!("127.0.0.1:{}", allowed.site.port)).await;
    let (client, unlisted) = (service.client("acme"), Site::start().await);
    let put =
        async |scopes: &[&str], url: &str| client.with_scopes(scopes).put("/v1/webhook", json!({ "url": url })).await;
    put(&["secrets", "internal"], "/hook").await.refused("forbidden");
    client.get("/v1/webhook").await.refused("forbidden");
    client.delete("/v1/webhook").await.refused("forbidden");
    for url in ["/hook", &local.site.url("/hook"), &unlisted.url("/")] {
        put(&["webhooks"], url).await.refused("egress_blocked");
    }
    put(&["webhooks"], "file:///hook").await.refused("unsupported_scheme");
    put(&["webhooks"], " ").await.refused("invalid_request");

    let secret = put(&["webhooks", "internal"], "/hook").await.ok().str("secret").to_owned();
    let inner = client.with_scopes(&["internal"]).open("/slow?ms=0").await;
    ask(&inner, "Inside").await;
    let received = local.request(0).await;
    assert_eq!(received.verified(&secret).unwrap()["message"], "Inside");
    assert!(received.headers.keys().all(|name| !name.as_str().starts_with("x-")), "{:?}", received.headers);
    until_delivered(&client).await;

    allowed.subscribe(&client).await;
    inner.close().await;
    assert_eq!(status(&client).await["undelivered"], 0);
    let outer = client.open(&allowed.site.url("/slow?ms=0")).await;
    outer.park().await;
    service.stop().await;
    let stricter = node("").await;
    let client = client.at(&stricter.url);
    client.delete(&outer.path()).await.ok();
    assert!(failure(&client).await.contains("is not a public address"));
    assert!(allowed.all().is_empty() && unlisted.requests().is_empty());

    database.sql("update deliveries set attempts = 100, due_at = now()").await;
    until_delivered(&client).await;
}

#[tokio::test]
async fn a_delivery_outlasts_a_crash_and_a_change_of_keys_and_a_silent_receiver_holds_up_nobody() {
    const NEW_KEY: &str = "a new key, also of at least 32 bytes";
    let (silent, quick) = (Receiver::answering(&[SILENCE; 100]).await, Receiver::answering(&[]).await);
    let database = Database::create().await;
    let mut service = lean_node(&database).start().await;
    let (client, neighbour) = (service.client("acme"), service.client("neighbour"));
    let secret = subscribe(&client, &silent.site.url("/hook?key=in-the-url")).await;
    quick.subscribe(&neighbour).await;
    let page = quick.site.url("/slow?ms=0");
    let (session, other) = (client.open(&page).await, neighbour.open(&page).await);
    // One after another, these would take longer than the test waits.
    let backlog = format!("select add_event('{}', 'handed_back', '{{}}') from generate_series(1, 60)", session.id);
    database.sql(&backlog).await;
    let cut_short = silent.request(0).await.verified(&secret).unwrap();
    ask(&other, "Mine").await;
    quick.request(0).await;
    assert!(!everything_stored(&database).await.contains("in-the-url"));
    service.kill().await;

    let with_new_key = || lean_node(&database).env("TABYARD_ENCRYPTION_KEY", NEW_KEY);
    database.sql("delete from nodes; update deliveries set due_at = now() + interval '1 hour'").await;
    let mut changing = with_new_key().env("TABYARD_OLD_ENCRYPTION_KEY", ENCRYPTION_KEY).start().await;
    until("the change to end", async || changing.logs().contains("no stored value needs")).await;
    changing.stop().await;
    let (_service, earlier) = (with_new_key().start().await, silent.all().len());
    database
        .sql(&format!("update deliveries set due_at = now() where event_id = '{}'", cut_short["id"].as_str().unwrap()))
        .await;
    assert_eq!(silent.request(earlier).await.verified(&secret), Some(cut_short));
}
