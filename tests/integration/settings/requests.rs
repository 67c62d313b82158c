use super::*;

#[tokio::test]
async fn headers_and_credentials_go_only_to_their_origin_at_each_hop_and_are_never_returned() {
    let other = Site::start().await;
    let page = format!("<img src='{}'><a href=/popup target=_blank>Pop up</a>", other.url("/picture"));
    let site = site_with_workers().page("/", &page).folder("examples/shop").start().await;
    let options = json!({
        "url": site.url("/guarded/index.html"), "record": "full",
        "headers": { site.url("").to_uppercase(): { "X-Key": "key-8421" } },
        "http_credentials": { "origin": site.url("/"), "username": "reader", "password": "open-sesame" },
    });
    let session = fresh_client().await.open_with(options).await;
    assert_eq!(session.opened["http_status"], 200);
    let go = async |url: String| session.call("navigate", json!({ "url": url })).await.ok();
    go(site.url(&format!("/redirect?to={}", other.url(&format!("/redirect?to={}", site.url("/")))))).await;
    session.click("Pop up").await;
    site.wait_for("/popup").await;
    assert_eq!(go(other.url("/guarded/index.html")).await["http_status"], 401);
    session.park().await;
    assert_eq!(go(site.url("/guarded/orders.html")).await["http_status"], 200);
    go(site.url("/controlled")).await;
    reports(&site).await;

    // The browser fetches a service worker's own script without asking.
    for seen in site.requests().into_iter().filter(|seen| seen.path != "/service.js") {
        assert_eq!(seen.header("x-key"), Some("key-8421"), "{seen:?}");
    }
    assert!(other.requests().len() >= 3);
    assert!(other.requests().iter().all(|seen| seen.header("x-key").or(seen.header("authorization")).is_none()));
    let mut returned = session.call("network", json!({})).await.text();
    for part in ["", "/timeline", "/script"] {
        returned += &session.client.get(&format!("{}{part}", session.path())).await.ok().text();
    }
    assert!(!returned.contains("key-8421") && !returned.contains("open-sesame"), "{returned}");
}

#[tokio::test]
async fn blocked_kinds_never_reach_the_server_even_through_a_service_worker() {
    let page = "<style>@font-face { font-family: own; src: url(/font) } p { font-family: own }</style><p>Text</p>
        <img src=/picture><video src=/film autoplay></video><script src=/script></script>";
    let client = common_client().await;
    for (block, expected) in
        [(json!(["image", "Font", "media"]), "/script"), (json!(["font"]), "/film /picture /script")]
    {
        let site = site_with_workers().page("/", page).start().await;
        let session = client.open_with(json!({ "url": site.url("/"), "block": block })).await;
        until("five requests", async || session.call("network", json!({})).await.list("requests").len() >= 5).await;
        session.call("navigate", json!({ "url": site.url("/controlled") })).await.ok();
        site.wait_for("/done").await;
        let reached =
            ["/film", "/font", "/picture", "/script"].into_iter().filter(|it| !site.requests_to(it).is_empty());
        assert_eq!(reached.collect::<Vec<_>>().join(" "), expected);
    }
}

#[tokio::test]
async fn a_bad_setting_is_refused_by_name_without_its_secret() {
    let (site, client) = (Site::start().await, common_client().await);
    let header = |name: &str, value: &str| json!({ site.url(""): { name: value } });
    for (field, value) in [
        ("headers", json!({ "Authorization": "hunter2" })),
        ("headers", json!({ "https://*.shop.test": { "A": "hunter2" } })),
        ("headers", json!({ "https://shop.test/path": { "A": "hunter2" } })),
        ("headers", header("X-Key", "hunter2\r\nHost: other")),
        ("headers", header("Cookie", "hunter2")),
        ("headers", header("x_tabyard_tenant", "hunter2")),
        ("http_credentials", json!({ "origin": "ftp://shop.test", "username": "a", "password": "hunter2" })),
        ("proxy", json!({ "server": "socks5://a:hunter2@127.0.0.1:1" })),
        ("proxy", json!("http://a:hunter2@127.0.0.1:1")),
        ("geolocation", json!({ "latitude": 91, "longitude": 0 })),
        ("permissions", json!(["telepathy"])),
        ("block", json!(["script"])),
        ("device_scale_factor", json!(0)),
    ] {
        let refused = client.post("/v1/sessions", json!({ "url": site.url("/"), field: value })).await;
        let detail = refused.refused("invalid_request").str("detail").to_owned();
        assert!(detail.contains(field) && !detail.contains("hunter2"), "{detail}");
    }
    let misspelt = client.post("/v1/sessions", json!({ "url": site.url("/"), "isMobile": true })).await;
    assert!(misspelt.refused("invalid_request").str("detail").contains("Did you mean is_mobile?"));
    assert!(site.requests().is_empty());
}

#[tokio::test]
async fn a_storage_state_may_have_playwrights_passkeys_and_private_files() {
    let site = Site::with_pages(&[("/", "<script>document.write(localStorage.user)</script>")]).await;
    let origin = json!({ "origin": site.url(""), "localStorage": [{ "name": "user", "value": "ada" }], "opfs": [] });
    let state = json!({ "cookies": [], "origins": [origin], "credentials": [] });
    common_client()
        .await
        .open_with(json!({ "url": site.url("/"), "storage_state": state }))
        .await
        .snapshot()
        .await
        .shows("ada");
}
