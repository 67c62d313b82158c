use super::browser_path;
use super::shop::shop;
use crate::support::*;

fn by_name(state: &Value) -> Vec<Value> {
    let mut cookies = state["cookies"].as_array().unwrap().clone();
    cookies.iter_mut().for_each(|cookie| cookie["expires"] = json!(cookie["expires"].as_f64().unwrap().floor()));
    cookies.sort_by_key(|cookie| cookie["name"].to_string());
    cookies
}

#[tokio::test]
async fn state_goes_from_playwright_to_tabyard_and_back() {
    let (shop, client, folder) = (shop().await, common_client().await, tempfile::tempdir().unwrap());
    let file = folder.path().join("state.json");
    let playwright = |command| node("tests/web/storage-state.js").arg(browser_path()).arg(command).arg(&file);
    playwright("write").arg(shop.url("/login?user=ann")).run().await;
    let written: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    assert_eq!(written["cookies"].as_array().unwrap().len(), 6);

    let session = client.open_with(json!({ "url": shop.url("/"), "storage_state": written })).await;
    session.snapshot().await.shows("Hello ann theme=dunkel ☾");
    let exported = session.call("storage_state", json!({})).await.ok();
    assert_eq!(by_name(&exported.json), by_name(&written));
    assert_eq!(exported["origins"][0]["localStorage"], written["origins"][0]["localStorage"]);

    session.call("navigate", json!({ "url": shop.cross_site_url("/login?user=bob") })).await.ok();
    session.click("Remember").await;
    // The whole reply, as someone would save it with curl.
    let exported = session.call("storage_state", json!({})).await.ok();
    std::fs::write(&file, &exported.body).unwrap();
    let seen = playwright("read").arg(shop.url("/")).arg(shop.cross_site_url("/")).run().await;
    assert_eq!(seen, "Hello ann theme=dunkel ☾ step=undefined\nHello bob theme=dark step=undefined\n");
    let again = client.open_with(json!({ "url": shop.cross_site_url("/"), "storage_state": exported.json })).await;
    again.snapshot().await.shows("Hello bob theme=dark");
    again.call("navigate", json!({ "history": "back" })).await.refused("invalid_request");
    again.call("navigate", json!({ "url": shop.url("/") })).await.ok().shows("Hello ann theme=dunkel ☾");
}

#[tokio::test]
async fn an_export_follows_every_way_in_which_storage_changes() {
    let site = Site::builder().page("/", "<p>Hi</p>");
    let wipe = axum::routing::get(([("clear-site-data", "\"storage\"")], "wiped"));
    let site = site.routes(axum::Router::new().route("/wipe", wipe)).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    let becomes = async |items: Value| {
        let exported = async || {
            let reply = session.call("storage_state", json!({})).await.ok();
            assert!(reply.list("events").is_empty(), "{reply:?}");
            reply
        };
        until(&items.to_string(), async || exported().await["origins"][0]["localStorage"] == items).await;
    };
    session.evaluate("localStorage.a = localStorage.b = '1'; localStorage.removeItem('a'); localStorage.b = ''").await;
    becomes(json!([{ "name": "b", "value": "" }])).await;
    session.evaluate("localStorage.clear(); onpagehide = () => localStorage.c = 'left'; 0").await;
    session.call("navigate", json!({ "url": site.cross_site_url("/") })).await.ok();
    becomes(json!([{ "name": "c", "value": "left" }])).await;
    assert_eq!(session.call("list_tabs", json!({})).await.ok().list("tabs").len(), 1);
    assert!(site.requests().iter().all(|seen| !seen.path.contains("tabyard")), "reading storage reached the site");
    session.call("navigate", json!({ "url": site.url("/wipe") })).await.ok();
    becomes(Value::Null).await;
}

#[tokio::test]
async fn a_bad_state_is_refused_by_name_and_an_export_takes_its_scope() {
    let (shop, client) = (shop().await, common_client().await);
    let item = json!([{ "name": "a", "value": "b" }]);
    let cases = [
        (json!({ "cookies": [{ "name": "a;b", "value": "c", "domain": "127.0.0.1" }] }), "a;b"),
        (json!({ "cookies": [{ "name": "a", "value": "c" }] }), "domain"),
        (json!({ "origins": [{ "origin": "file:///", "localStorage": item }] }), "file:///"),
        (json!({ "cookeis": [] }), "cookeis"),
    ];
    for (state, named) in cases {
        let refusal = client.post("/v1/sessions", json!({ "url": shop.url("/"), "storage_state": state })).await;
        assert!(refusal.clone().refused("invalid_request").str("detail").contains(named), "{refusal:?}");
    }
    assert!(shop.requests().is_empty());
    let session = client.with_scopes(&[]).open(&shop.url("/")).await;
    session.call("storage_state", json!({})).await.refused("forbidden");
}
