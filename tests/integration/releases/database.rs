//! Today's service on a database that a released one wrote.

use axum::Router;
use axum::http::{HeaderMap, header};
use axum::response::Html;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use hmac::{Hmac, Mac};
use reqwest::Method;
use sha2::{Digest, Sha256};
use sqlx::AssertSqlSafe;

use crate::support::*;

const TENANT: &str = "acme";

#[tokio::test]
async fn all_that_release_1_stored_is_whole() {
    let read = |name: &str| std::fs::read_to_string(project_path("tests/releases/1").join(name)).unwrap();
    let then: Value = read("replies.json").parse().unwrap();
    let text = |field: &str| then[field].as_str().unwrap();
    let (site, database) = tokio::join!(site(), Database::create());
    sqlx::raw_sql(AssertSqlSafe(read("database.sql"))).execute(&mut database.connect_as_owner().await).await.unwrap();
    move_in_time(&database, text("written_at")).await;
    move_site(&database, text("site"), &site.url("")).await;
    let service = Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let client = service.client(TENANT);

    // The sessions, their timelines, the profiles, and the usage with its quota.
    for (path, answer) in then["answers"].as_object().unwrap() {
        assert_kept(answer, &client.get(path).await.ok().json, path);
    }
    for (path, file) in then["files"].as_object().unwrap() {
        let reply = client.get(path).await.ok();
        let (kind, disposition) = (reply.header("content-type"), reply.header("content-disposition"));
        let sha256 = hex::encode(Sha256::digest(&reply.body));
        assert_eq!(*file, json!({ "sha256": sha256, "type": kind, "disposition": disposition }));
    }

    let session = text("open_session");
    let retry = client.request(Method::POST, &format!("{session}/click")).header("idempotency-key", "once");
    let replayed = Reply::of(retry.json(&json!({ "element": "Remember" }))).await;
    assert_eq!((&replayed.json, replayed.header("idempotent-replayed")), (&then["clicked"], Some("true")));

    let call = async |tool: &str, body: Value| client.post(&format!("{session}/{tool}"), body).await.ok();
    let active = call("snapshot", json!({})).await.shows("user=bob theme=dark step=/second Asia/Tokyo 320x240");
    assert_eq!((active.str("tab_id"), active.str("url")), ("tab_2", site.url("/second").as_str()));
    active.event("restored");
    let other = call("snapshot", json!({ "tab_id": "tab_1" })).await.shows("user=bob theme=dark step=/first");
    assert_eq!(other.str("url"), site.url("/first?user=bob"));
    assert_eq!(call("list_tabs", json!({})).await.list("tabs").len(), 2);

    let from_profile = client.open_with(json!({ "url": site.url("/"), "profile": "shop" })).await;
    from_profile.opened.clone().shows("user=ann theme=dark step=undefined");
}

/// It sets nothing, so whatever it shows came from the database.
async fn site() -> Site {
    const SHOW: &str = "<script>document.write(`theme=${localStorage.theme} step=${sessionStorage.step} \
                        ${Intl.DateTimeFormat().resolvedOptions().timeZone} ${innerWidth}x${innerHeight}`)</script>";
    let page = axum::routing::get(async |headers: HeaderMap| {
        Html(format!("<p>{} {SHOW}", headers.get(header::COOKIE).map_or("", |cookies| cookies.to_str().unwrap())))
    });
    let routes = ["/", "/first", "/second"].iter().fold(Router::new(), |routes, path| routes.route(path, page.clone()));
    Site::builder().routes(routes).start().await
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

/// Makes it as if it had been written just now, so that nothing has expired.
async fn move_in_time(database: &Database, written_at: &str) {
    let columns = "select table_name, column_name from information_schema.columns
                   where table_schema = 'public' and data_type = 'timestamp with time zone'";
    let update = |row: &Vec<String>| format!("update {0} set {1} = {1} + (now() - '{written_at}');", row[0], row[1]);
    database.sql(&database.sql(columns).await.iter().map(update).collect::<String>()).await;
}

/// The site has another port by now, and the encrypted values name the old one. Nothing else in them changes. This
/// opens them as the release did, so today's service must still read that format.
async fn move_site(database: &Database, from: &str, to: &str) {
    let master = <Hmac<Sha256> as hmac::KeyInit>::new_from_slice(ENCRYPTION_KEY.as_bytes()).unwrap();
    let key = master.chain_update("tabyard encryption").finalize().into_bytes();
    let cipher = XChaCha20Poly1305::new_from_slice(&key).unwrap();
    for (table, column, kind, name) in
        [("sessions", "checkpoint", "session", "id"), ("profiles", "state", "profile", "name")]
    {
        let filled = format!("where {column} is not null");
        let row =
            database.sql(&format!("select {name}, encode({column}, 'hex') from {table} {filled}")).await.remove(0);
        let (binding, sealed) = ([TENANT, kind, &row[0]].join("\0"), hex::decode(&row[1]).unwrap());
        let (head, msg) = sealed.split_at(25);
        let (nonce, aad) = (head[1..].try_into().unwrap(), binding.as_bytes());
        let plain = String::from_utf8(cipher.decrypt(&nonce, Payload { msg, aad }).unwrap()).unwrap().replace(from, to);
        let moved =
            hex::encode([head, &cipher.encrypt(&nonce, Payload { msg: plain.as_bytes(), aad }).unwrap()].concat());
        database.sql(&format!("update {table} set {column} = decode('{moved}', 'hex') {filled}")).await;
    }
}
