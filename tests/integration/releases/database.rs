//! Today's service on a database that a released one wrote.

use std::time::SystemTime;

use reqwest::Method;
use sha2::{Digest, Sha256};

use super::release::Release;
use crate::support::*;

#[tokio::test]
async fn all_that_release_1_stored_is_whole() {
    assert_whole(&Release::start(1).await, &[]).await;
}

#[tokio::test]
async fn all_that_release_2_stored_is_whole() {
    let release = Release::start(2).await;
    assert_whole(&release, &["cdp"]).await;

    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                   Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    let line = format!("GET {}", release.text("cdp_path"));
    assert_eq!(Socket::request(&release.client, &line, upgrade).await.unwrap().status().await, 101);
}

#[tokio::test]
async fn a_session_that_release_2_parked_wakes_with_its_form_storage_and_settings() {
    let release = Release::start(2).await;
    let (site, call) =
        (&release.site, async |tool: &str, body: Value| release.call("parked_session", tool, body).await);

    let woken = call("snapshot", json!({})).await;
    assert_eq!(woken.event("restored")["cause"], "parked");
    let first = json!({ "element": "\"Name\"", "value": "Ada Lovelace", "tab_id": "tab_1" });
    assert_eq!(woken.event("restored")["unsent"][0], first);
    let wait = |text: &str| json!({ "commands": [{ "action": "waitfor", "text": text }] });
    call("act", wait("indexed=")).await.shows("local=kept session=kept indexed=oolong 1815 3");
    call("act", json!({ "commands": [{ "action": "put_back" }] })).await;
    call("click", json!({ "element": "Send" })).await;
    let sent = site.wait_for("/sent").await;
    let values = "name=Ada+Lovelace&note=Ring+twice%0D%0AThen+wait&size=Large&wrap=on&by=courier&amount=&amount=4";
    assert_eq!(sent.query, values);
    let headers = ["cookie", "x-api-key", "user-agent"].map(|name| sent.header(name));
    assert_eq!(headers, [Some("user=cy"), Some("a key"), Some("Shopper/2")]);

    assert_eq!(call("list_tabs", json!({})).await.list("tabs").len(), 2);
    call("select_tab", json!({ "tab_id": "tab_2" })).await;
    let settings = call("act", wait("latitude=")).await;
    settings.shows("de-DE Europe/Berlin 320x240 scale=2 touch=true dark=true latitude=52.5");
    assert!(site.requests_to("/picture.png").is_empty());
    assert_eq!(call("navigate", json!({ "url": site.url("/guarded/login.html") })).await["http_status"], 200);
    let elsewhere = json!({ "url": site.cross_site_url("/login.html") });
    let navigate = format!("{}/navigate", release.text("parked_session"));
    release.client.post(&navigate, elsewhere).await.refused("egress_blocked");
}

#[tokio::test]
async fn a_share_and_a_secret_of_release_2_still_sign_in() {
    let release = Release::start(2).await;
    let (session, guest) = (release.text("helped_session"), release.client.with_token(release.text("share_token")));
    guest.post(&format!("{session}/take_control"), json!({})).await.ok();
    guest.post(&format!("{session}/hand_back"), json!({ "note": "Use the secret" })).await.ok();
    let help = release.call("helped_session", "ask_human", json!({ "message": "Please sign in" })).await;
    assert_eq!((help.str("status"), help.str("note")), ("done", "Use the secret"));

    let commands = json!([
        { "action": "fill", "element": "User", "secret": "shop.user" },
        { "action": "fill", "element": "Password", "secret": "shop.password" },
        { "action": "fill", "element": "Code", "secret": "shop.totp" },
        { "action": "click", "element": "Sign in" },
    ]);
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let began = now();
    release.call("helped_session", "act", json!({ "commands": commands })).await;
    let (sent, totp) = (release.site.wait_for("/sent").await.query, totp_rs::Builder::new());
    let totp = totp.with_secret(*b"12345678901234567890").build_noncompliant();
    let login_at = |time| format!("user=ada.lovelace&password=Oolong%2B42&code={}", totp.generate(time));
    assert!((began..=now()).any(|time| sent == login_at(time)), "{sent}");
}

#[tokio::test]
async fn the_script_that_release_2_exported_replays() {
    let release = Release::start(2).await;
    let exported = &release.then["answers"][format!("{}/script", release.text("recorded_session"))];
    let script: Value = exported.to_string().replace(release.text("site"), &release.site.url("")).parse().unwrap();

    let session = release.client.open_with(script["open"].clone()).await;
    let batch = json!({ "commands": script["commands"], "variables": { "customer": "Alan Turing" } });
    session.call("act", batch).await.ok().shows(
        "Log: added; billed Alan Turing; refunded 1; reminded due Ada; bought green; starred 2; archived; totalled; \
         currency JPY; urgent true; docked; password right;",
    );
}

/// All that every release could store.
async fn assert_whole(release: &Release, scopes: &[&str]) {
    let Release { then, site, client, .. } = release;
    // The sessions, their timelines, the profiles, the secrets, a script, and the usage with its quota.
    for (path, answer) in then["answers"].as_object().unwrap() {
        assert_kept(answer, &client.get(path).await.ok().json, path);
        if let Some(session) = path.strip_suffix("/timeline") {
            let errors = answer["steps"].as_array().unwrap().iter().filter(|step| !step["error"].is_null());
            assert_eq!(client.get(session).await["failed_steps"], errors.count(), "{session}");
        }
    }
    for (path, file) in then["files"].as_object().unwrap() {
        let reply = client.get(path).await.ok();
        let (kind, disposition) = (reply.header("content-type"), reply.header("content-disposition"));
        let sha256 = hex::encode(Sha256::digest(&reply.body));
        assert_eq!(*file, json!({ "sha256": sha256, "type": kind, "disposition": disposition }));
    }

    let session = release.text("open_session");
    // A key holds only for a token with the scopes of its first use.
    let retry = client
        .clone()
        .with_scopes(scopes)
        .request(Method::POST, &format!("{session}/click"))
        .header("idempotency-key", "once");
    let replayed = Reply::of(retry.json(&json!({ "element": "Remember" }))).await;
    assert_eq!((&replayed.json, replayed.header("idempotent-replayed")), (&then["clicked"], Some("true")));

    let call = async |tool: &str, body: Value| release.call("open_session", tool, body).await;
    let active = call("snapshot", json!({})).await.shows("user=bob theme=dark step=/second Asia/Tokyo 320x240");
    assert_eq!((active.str("tab_id"), active.str("url")), ("tab_2", site.url("/second").as_str()));
    active.event("restored");
    let other = call("snapshot", json!({ "tab_id": "tab_1" })).await.shows("user=bob theme=dark step=/first");
    assert_eq!(other.str("url"), site.url("/first?user=bob"));
    assert_eq!(call("list_tabs", json!({})).await.list("tabs").len(), 2);

    let from_profile = client.open_with(json!({ "url": site.url("/"), "profile": "shop" })).await;
    from_profile.opened.clone().shows("user=ann theme=dark step=undefined");
}

/// Replies may have gained fields, and their times have been moved.
fn assert_kept(then: &Value, now: &Value, place: &str) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_kept(field, &now[name], &format!("{place} {name}")));
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(at, item)| assert_kept(item, &now[at], &format!("{place} {at}")));
        }
        Value::String(_) if place.ends_with("_at") || place.ends_with(" at") => assert!(now.is_string(), "{place}"),
        _ => assert_eq!(then, now, "{place}"),
    }
}
