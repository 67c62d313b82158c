//! Values that a session was not opened with: a secret's new ones, and those that a profile remembers.

use super::*;
use crate::{
    recovery::{caller, lean_node},
    walls::everything_stored,
};

#[tokio::test]
async fn a_value_that_is_stored_while_a_session_is_open_is_redacted_at_once() {
    let page = r#"<body onkeydown="document.body.append('Done')"><p>Keys: Second-key-22, Third-key-33 and Fourth-key-44</p>
        <button onclick="fetch('/waiting')">Wait</button>"#;
    let (site, database) = (Site::with_pages(&[("/", page)]).await, Database::create().await);
    let (owner, other) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let put = async |value: &str| store(&caller(&other), &site, json!({ "fields": { "key": value } })).await;
    put("First-key-11").await;
    let session = caller(&owner).open_with(json!({ "url": site.url("/"), "secrets": ["shop"] })).await;
    session.snapshot().await.shows("Second-key-22");

    put("Second-key-22").await;
    assert_eq!(session.call("find", json!({ "text": "key-22" })).await.ok()["total"], 0);
    session.snapshot().await.shows("Keys: [redacted], Third-key-33");

    put("Third-key-33").await;
    let watched = session.call("watch", json!({ "include_snapshot": true })).await.ok();
    watched.shows("Keys: [redacted], [redacted] and Fourth-key-44");

    // This one comes while a call is under way, which ends only when a person has pressed a key.
    let commands = [
        json!({ "action": "click", "element": "Wait" }),
        json!({ "action": "waitfor", "text": "Done", "timeout_ms": 30_000 }),
    ];
    let (waited, _) = tokio::join!(session.call("act", json!({ "commands": commands })), async {
        site.wait_for("/waiting").await;
        put("Fourth-key-44").await;
        session.call("input", json!({ "kind": "key", "key": "d", "settle_ms": 0 })).await.ok();
    });
    waited.ok().shows("Keys: [redacted], [redacted] and [redacted]");
}

#[tokio::test]
async fn what_a_site_remembers_in_a_profile_is_redacted_without_the_secret() {
    let page = r#"<input aria-label=Key oninput="localStorage.kept = this.value"><input id=again aria-label=Again>
        <script>document.title = again.value = localStorage.kept ?? ''; document.write(`Remembered: ${new Option(again.value).innerHTML}.`)</script>"#;
    let (site, service) = (Site::with_pages(&[("/", page)]).await, Service::builder().start().await);
    let client = caller(&service);
    store(&client, &site, json!({ "fields": { "password": PASSWORD } })).await;
    let without_secrets = json!({ "url": site.url("/"), "profile": "shop" });
    let first = client.open_with(json!({ "url": site.url("/"), "profile": "shop", "secrets": ["shop"] })).await;
    type_secret(&first, "Key", "shop.password").await.ok();
    first.close().await;
    client.with_scopes(&["secrets"]).delete("/v1/secrets/shop").await.ok();

    // Each of them saves the profile again.
    for round in 0..2 {
        let next = client.open_with(without_secrets.clone()).await;
        let opened = next.opened.clone().shows("Remembered: [redacted].").shows(r#""Again" value=hidden"#);
        assert_eq!(opened["title"], "[redacted]");
        next.evaluate(&format!("void (localStorage.round = {round})")).await;
        next.park().await;
        next.snapshot().await.shows("Remembered: [redacted].");
        next.close().await;
    }
    assert!(!everything_stored(service.database()).await.contains(PASSWORD_START));
}
