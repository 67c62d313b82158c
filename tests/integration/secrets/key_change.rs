use super::*;
use crate::recovery::{
    caller, lean_node, refused_start,
    shop::{REMEMBERED, logged_in, shop},
    through,
};

const NEW_KEY: &str = "a new key, also of at least 32 bytes";
const MISTYPED_KEY: &str = "a new key, also of at least 32 bytez";
const KEY: &str = "TABYARD_ENCRYPTION_KEY";
const OLD_KEY: &str = "TABYARD_OLD_ENCRYPTION_KEY";
const DONE: &str = "no stored value needs TABYARD_OLD_ENCRYPTION_KEY";

#[tokio::test]
async fn a_change_of_keys_waits_for_every_node_and_loses_nothing() {
    let (shop, site, database) =
        (shop().await, Site::with_pages(&[("/", "<input aria-label=Key>")]).await, Database::create().await);
    let mut old = lean_node(&database).start().await;
    let (client, login) = (caller(&old), json!({ "url": shop.url("/login?user=ada"), "profile": "shop" }));
    let first_reply = client.post_with_key("/v1/sessions", "first", login.clone()).await.ok();
    client.delete(&format!("/v1/sessions/{}", first_reply.str("session_id"))).await.ok();
    let (parked, with_secret) = (logged_in(&client, &shop).await, open_with_secret(&client, &site, "/").await);
    parked.park().await.ok();

    let with_new_key = || lean_node(&database).env(KEY, NEW_KEY);
    let mut changing = with_new_key().env(OLD_KEY, ENCRYPTION_KEY).start().await;
    type_secret(&with_secret, "Key", "shop.password").await.ok();
    assert!(!changing.logs().contains(DONE));
    // Both keys are in use now, so a node needs both.
    refused_start(&database, &[(KEY, NEW_KEY)]).await;
    refused_start(&database, &[(KEY, MISTYPED_KEY), (OLD_KEY, ENCRYPTION_KEY)]).await;
    old.stop().await;
    until("the change to end", async || changing.logs().contains(DONE)).await;
    changing.stop().await;
    refused_start(&database, &[(KEY, ENCRYPTION_KEY)]).await;

    let new = with_new_key().start().await;
    assert_eq!(caller(&new).post_with_key("/v1/sessions", "first", login).await.text(), first_reply.text());
    through(&parked, &new).snapshot().await.shows(REMEMBERED);
    let steps = caller(&new).get(&format!("{}/timeline", with_secret.path())).await.ok();
    assert_eq!(steps["steps"][1]["target"]["name"], "Key");
    let with_secret = through(&with_secret, &new);
    with_secret.snapshot().await;
    type_secret(&with_secret, "Key", "shop.password").await.ok();
    let greeted = caller(&new).open_with(json!({ "url": shop.url("/"), "profile": "shop" })).await;
    greeted.snapshot().await.shows("Hello ada");
}

/// The name that a refusal gives the key which it lacks.
fn lost_key(refusal: &str) -> &str {
    refusal.split_once("TABYARD_LOST_ENCRYPTION_KEYS=").unwrap().1.split(' ').next().unwrap()
}

#[tokio::test]
async fn a_node_with_another_key_does_not_start_unless_the_right_one_is_given_up() {
    let (site, database) = (Site::with_pages(&[("/", "<input aria-label=Key>")]).await, Database::create().await);
    let mistyped = [(KEY, MISTYPED_KEY)];
    let mut first = lean_node(&database).start().await;
    refused_start(&database, &mistyped).await;
    let session = open_with_secret(&caller(&first), &site, "/").await;
    first.stop().await;
    refused_start(&database, &mistyped).await;

    // As an earlier release leaves a database: only its values tell the key.
    database.sql("delete from encryption_keys").await;
    assert_eq!(lost_key(&refused_start(&database, &mistyped).await), "unrecorded");
    first.start_again().await;
    let session = through(&session, &first);
    session.snapshot().await;
    type_secret(&session, "Key", "shop.password").await.ok();
    first.stop().await;

    let refusal = refused_start(&database, &[(KEY, NEW_KEY)]).await;
    let giving_up = lean_node(&database).env(KEY, NEW_KEY).env("TABYARD_LOST_ENCRYPTION_KEYS", lost_key(&refusal));
    let anew = giving_up.start().await;
    let open = json!({ "url": site.url("/"), "secrets": ["shop"] });
    caller(&anew).post("/v1/sessions", open).await.refused("decryption_failed");
    through(&session, &anew).call("snapshot", json!({})).await.refused("decryption_failed");
    type_secret(&open_with_secret(&caller(&anew), &site, "/").await, "Key", "shop.password").await.ok();
    // A setting that is left behind gives up no other key.
    refused_start(&database, &[(KEY, MISTYPED_KEY), ("TABYARD_LOST_ENCRYPTION_KEYS", lost_key(&refusal))]).await;
}
