use super::*;
use crate::recovery::{
    caller, lean_node,
    shop::{REMEMBERED, logged_in, shop},
    through,
};

const NEW_KEY: &str = "a new key, also of at least 32 bytes";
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

    let with_new_key = || lean_node(&database).env("TABYARD_ENCRYPTION_KEY", NEW_KEY);
    let mut changing = with_new_key().env("TABYARD_OLD_ENCRYPTION_KEY", ENCRYPTION_KEY).start().await;
    type_secret(&with_secret, "Key", "shop.password").await.ok();
    assert!(!changing.logs().contains(DONE));
    old.stop().await;
    until("the change to end", async || changing.logs().contains(DONE)).await;
    changing.stop().await;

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
