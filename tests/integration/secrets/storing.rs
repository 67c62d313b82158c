use super::*;

#[tokio::test]
async fn a_secret_needs_its_scope_and_no_route_returns_a_value() {
    let (site, client) = (Site::with_pages(&[("/", "<input aria-label=Key>")]).await, fresh_client().await);
    let body = json!({ "origins": ["Shop.Example/login"], "fields": { "password": PASSWORD }, "totp": TOTP_KEY });
    client.put("/v1/secrets/shop", body.clone()).await.refused("forbidden");
    let keeper = client.with_scopes(&["secrets"]);
    let stored = keeper.put("/v1/secrets/shop", body).await.ok();
    let expected = json!([{ "name": "shop", "origins": ["https://shop.example"], "fields": ["password", "totp"] }]);
    assert_eq!((&client.get("/v1/secrets").await["secrets"], &stored["fields"]), (&expected, &expected[0]["fields"]));
    assert!(client.get("/v1/usage").await["stored_bytes"].as_i64() > Some(50));

    let open = json!({ "url": site.url("/"), "secrets": [" shop "] });
    let stranger = fresh_client().await.with_scopes(&["secrets"]);
    stranger.post("/v1/sessions", open.clone()).await.refused("not_found");
    stranger.delete("/v1/secrets/shop").await.refused("not_found");
    let session = client.open_with(open).await;
    assert_eq!(session.opened["secrets"], expected);

    store(&client, &site, json!({ "fields": { "key": "a new value" } })).await;
    type_secret(&session, "Key", "Shop.Key").await.ok().shows("value=hidden");
    client.delete("/v1/secrets/shop").await.refused("forbidden");
    keeper.delete("/v1/secrets/shop").await.ok();
    type_secret(&session, "Key", "shop.key").await.refused("secret_not_allowed");
    assert_eq!(client.get("/v1/usage").await["stored_bytes"], 0);
}

#[tokio::test]
async fn a_bad_secret_is_refused_without_being_quoted() {
    let keeper = common_client().await.with_scopes(&["secrets"]);
    for (changes, cause) in [
        (json!({ "origins": [] }), "origins"),
        (json!({ "origins": ["*"] }), "may have a *"),
        (json!({ "fields": {} }), "fields, totp or both"),
        (json!({ "fields": "24681357" }), "must be an object"),
        (json!({ "fields": { "pin": 24681357 } }), "must be a string"),
        (json!({ "fields": { "pin": "24681357\n" } }), "line break"),
        (json!({ "fields": { "a.b": "24681357" } }), "needs a name"),
        (json!({ "fields": { "pin": "24681357".repeat(200) } }), "longer than"),
        (json!({ "totp": 24681357 }), "must be a string"),
        (json!({ "totp": "24681357" }), "Base32"),
    ] {
        let mut body = json!({ "origins": ["shop.example"], "fields": { "user": "ada" } });
        body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let refusal = keeper.put("/v1/secrets/bad", body).await.refused("invalid_request").text();
        assert!(refusal.contains(cause) && !refusal.contains("2468"), "{refusal}");
    }
    let longest = json!({ "origins": ["shop.example"], "fields": { "key": "a1+/".repeat(250) } });
    keeper.put("/v1/secrets/longest", longest).await.ok();
}
