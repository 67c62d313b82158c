//! A person's keys belong to one person, one page and one field.

use reqwest::Method;

use super::*;
use crate::recovery::{caller, lean_node, processes::kill_browsers};

const LOGIN: &str = r#"<style>body > * { position: absolute; left: 0; width: 200px; height: 40px }</style>
    <input id=user style="top: 0" aria-label=User autofocus>
    <input id=word style="top: 50px" aria-label=Word oninput="value === 'st' && user.focus()">
    <input style="top: 100px" aria-label=First maxlength=2 oninput="value.length === 2 && last.focus()">
    <input id=last style="top: 150px" aria-label=Last>
    <button style="top: 200px" onclick="fetch('/saved')">Save</button>"#;

async fn keys(session: &Session, text: &str) -> Reply {
    session.call("input", json!({ "kind": "text", "text": text, "settle_ms": 0 })).await
}

#[tokio::test]
async fn they_stop_when_the_page_moves_the_focus_or_reloads_and_go_on_after_a_click() {
    let site = Site::with_pages(&[("/", LOGIN)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let values = async || session.evaluate("[...document.querySelectorAll('input')].map(it => it.value).join()").await;
    session.call("input", click_at(70)).await.ok();
    assert_eq!(keys(&session, "stolen").await.refused("focus_changed")["effect"], "started");
    session.call("input", json!({ "kind": "key", "key": "Enter" })).await.refused("focus_changed");
    session.call("input", click_at(120)).await.ok();
    keys(&session, "1234").await.ok();
    assert_eq!(values().await, ",st,12,34");

    session.call("navigate", json!({ "url": site.url("/?again") })).await.ok();
    assert_eq!(keys(&session, "rest").await.refused("focus_changed")["effect"], "none");
    session.call("input", click_at(20)).await.ok();
    keys(&session, "Ada").await.ok();
    session.call("input", json!({ "kind": "key", "key": "Tab" })).await.ok();
    keys(&session, "tea").await.ok();
    assert_eq!(values().await, "Ada,tea,,");
}

#[tokio::test]
async fn they_stop_after_a_crash() {
    let (site, database) = (Site::with_pages(&[("/", LOGIN)]).await, Database::create().await);
    let node = lean_node(&database).start().await;
    let session = caller(&node).open(&site.url("/")).await;
    session.call("input", click_at(70)).await.ok();
    keys(&session, "first").await.ok();
    kill_browsers(&node).await;
    for _ in 0..3 {
        assert!(keys(&session, "rest").await.error().is_some());
    }
    keys(&session, "rest").await.refused("focus_changed");
    session.snapshot().await.lacks("rest");
}

#[tokio::test]
async fn another_share_sends_nothing_while_one_has_control() {
    let site = Site::with_pages(&[("/", LOGIN)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let share = async || as_guest(&session, json!({ "control": true })).await;
    let (ada, bob) = (share().await, share().await);
    ada.call("take_control", json!({})).await.ok();
    ada.call("input", click_at(70)).await.ok();
    keys(&bob, "bob").await.refused("human_in_control");
    bob.call("input", click_at(220)).await.refused("human_in_control");
    keys(&ada, "ada").await.ok();
    bob.call("take_control", json!({})).await.ok();
    keys(&bob, "bob").await.refused("focus_changed");
    session.snapshot().await.shows(r#""Word" value="ada""#).lacks("bob");
    assert!(site.requests_to("/saved").is_empty());
}

#[tokio::test]
async fn a_persons_calls_run_one_at_a_time() {
    let site = Site::with_pages(&[("/", LOGIN)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    let as_person = async |tool: &str, body: Value| {
        let request = session.client.request(Method::POST, &format!("{}/{tool}", session.path()));
        Reply::of(request.header("x-tabyard-person", "ada").json(&body)).await.ok()
    };
    let (user, last) = ("a".repeat(30), "z".repeat(30));
    tokio::join!(
        as_person("type", json!({ "element": "User", "text": user })),
        as_person("click", json!({ "element": "Save" })),
        as_person("type", json!({ "element": "Last", "text": last })),
    );
    assert_eq!(session.evaluate("[user.value, last.value]").await, json!([user, last]));
    assert_eq!(site.requests_to("/saved").len(), 1);
}
