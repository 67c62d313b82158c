use super::shop::shop;
use super::{caller, checkpointed, lean_node, through};
use crate::support::*;

async fn open(client: &Client, url: &str, profile: &str) -> Session {
    client.open_with(json!({ "url": url, "profile": profile })).await
}

async fn greeting(client: &Client, url: &str, profile: &str) -> Reply {
    let session = open(client, url, profile).await;
    session.close().await;
    session.opened.clone()
}

#[tokio::test]
async fn a_profile_keeps_a_login_for_its_tenant_until_logout_or_deletion() {
    let (shop, client, rival) = (shop().await, fresh_client().await, common_client().await);
    let (home, name) = (shop.url("/"), unique("shop"));
    let first = open(&client, &shop.url("/login?user=ann"), &name).await;
    first.click("Remember").await;
    first.close().await;

    greeting(&client, &home, &name).await.shows("Hello ann theme=dark step=undefined");
    let path = format!("/v1/profiles/{name}");
    rival.delete(&path).await.refused("not_found");
    greeting(&rival, &home, &name).await.shows("Hello stranger theme=undefined");
    let listing = client.get("/v1/profiles").await.ok();
    assert_eq!((listing.list("profiles").len(), &listing["profiles"][0]["name"]), (1, &json!(name)));
    assert!(!listing.text().contains("dark"));
    assert!(shop.requests().iter().all(|seen| !seen.path.contains("tabyard")), "loading storage reached the site");

    greeting(&client, &shop.url("/logout"), &name).await;
    let last = open(&client, &home, &name).await;
    last.opened.clone().shows("Hello stranger theme=dark");
    client.delete(&path).await.ok();
    last.call("navigate", json!({ "url": shop.url("/login?user=bob") })).await.ok();
    last.close().await;
    assert!(client.get("/v1/profiles").await.list("profiles").is_empty(), "an open session brought it back");
}

#[tokio::test]
async fn sessions_that_share_a_profile_each_save_only_their_own_changes() {
    let (shop, client, name) = (shop().await, common_client().await, unique("shared"));
    let (home, elsewhere) = (shop.url("/"), shop.cross_site_url("/"));
    greeting(&client, &shop.url("/login?user=ann"), &name).await;
    let (one, two, idle) =
        tokio::join!(open(&client, &home, &name), open(&client, &home, &name), open(&client, &home, &name));

    one.call("navigate", json!({ "url": shop.url("/login?user=bob") })).await.ok();
    one.close().await;
    two.call("navigate", json!({ "history": "reload" })).await.ok().shows("Hello ann");
    two.click("Remember").await;
    two.call("navigate", json!({ "url": shop.cross_site_url("/login?user=cy") })).await.ok();
    two.close().await;
    idle.close().await;

    let later = open(&client, &home, &name).await;
    later.snapshot().await.shows("Hello bob theme=dark");
    later.call("navigate", json!({ "url": elsewhere })).await.ok().shows("Hello cy");
}

#[tokio::test]
async fn what_a_page_changes_between_calls_is_saved_too() {
    let renew = "<script>fetch('/slow?ms=1000').then(() => localStorage.token = 'x'.repeat(5000))</script>";
    let (site, client, name) = (Site::with_pages(&[("/", renew)]).await, common_client().await, unique("renewed"));
    let _session = client.open_with(json!({ "url": site.url("/"), "profile": name, "settle_ms": 0 })).await;
    let is_saved = |profile: &Value| profile["name"] == name && profile["size"].as_u64() > Some(5000);
    until("the token", async || client.get("/v1/profiles").await.list("profiles").iter().any(is_saved)).await;
}

#[tokio::test]
async fn what_a_page_stores_as_it_leaves_is_saved_in_every_browser() {
    let page = r#"<body><script>
        onpagehide = () => localStorage.token = 'kept';
        navigator.serviceWorker.register('/worker.js');
        navigator.serviceWorker.ready.then(() => fetch('/ready'));
        document.write('token=' + localStorage.token);
    </script>"#;
    let worker = "onfetch = (event) => event.respondWith(fetch(event.request))";
    let worker = axum::routing::get(([("content-type", "text/javascript")], worker));
    let client = common_client().await;
    for browser in client.get("/v1/browsers").await.list("browsers") {
        let routes = axum::Router::new().route("/worker.js", worker.clone());
        let (site, name) = (Site::builder().page("/", page).routes(routes).start().await, unique("left"));
        let body = json!({ "url": site.url("/"), "profile": name, "browser_id": browser["browser_id"] });
        let session = client.open_with(body).await;
        site.wait_for("/ready").await;
        session.call("navigate", json!({ "url": site.cross_site_url("/status") })).await.ok();
        assert!(session.call("storage_state", json!({})).await.ok().list("events").is_empty());
        session.close().await;
        greeting(&client, &site.url("/"), &name).await.shows("token=kept");
        assert!(site.requests().iter().all(|seen| !seen.path.contains("tabyard")), "reading storage reached the site");
    }
}

#[tokio::test]
async fn logins_are_encrypted_and_a_wrong_key_destroys_nothing() {
    let (shop, database) = (shop().await, Database::create().await);
    let mut right = lean_node(&database).start().await;
    let session = open(&caller(&right), &shop.url("/login?user=a-secret-login"), "shop").await;
    checkpointed(&database, &session).await;
    right.stop().await;
    let stored =
        "select encode(state, 'escape') from profiles union all select encode(checkpoint, 'escape') from sessions";
    let before = database.sql(stored).await;
    assert!(before.len() == 2 && before.iter().all(|row| row[0].len() > 200 && !row[0].contains("a-secret-login")));

    let body = json!({ "url": shop.url("/"), "profile": "shop" });
    super::refused_start(&database, &[("TABYARD_ENCRYPTION_KEY", "another key, also of at least 32 bytes")]).await;
    assert_eq!(database.sql(stored).await, before);

    right.start_again().await;
    through(&session, &right).snapshot().await.shows("Hello a-secret-login");
    greeting(&caller(&right), &shop.url("/"), "shop").await.shows("Hello a-secret-login");
    database.sql("update profiles set tenant = 'thief'").await;
    right.client("thief").post("/v1/sessions", body).await.refused("decryption_failed");
}

#[tokio::test]
async fn what_the_quota_kept_out_of_a_profile_is_saved_by_the_next_node() {
    let (site, mut service) = tokio::join!(Site::start(), Service::builder().start());
    let body = json!({ "url": site.url("/arrival.html"), "profile": "shop" });
    service.set_quota(&caller(&service), json!({ "max_stored_bytes": 1000 })).await.ok();
    let session = caller(&service).open_with(body.clone()).await;
    session.evaluate("void (localStorage.large = 'x'.repeat(100000))").await;
    service.stop().await;
    service.start_again().await;
    service.set_quota(&caller(&service), json!({})).await.ok();
    let moved = super::through(&session, &service);
    moved.snapshot().await;
    moved.close().await;
    assert_eq!(caller(&service).open_with(body).await.evaluate("localStorage.large.length").await, 100_000);
}
