//! Passwords that are no stored secret, but were typed as text.

use super::*;
use crate::{
    recovery::{caller, lean_node, through},
    walls::everything_stored,
};

const TYPED: &str = "Oolong+42x";
/// Its parameter's name does not say that it is a password.
const LOGIN: &str = r#"<style>input { position: absolute; left: 0; top: 0; width: 200px; height: 40px }</style>
    <form action=/in><input name=q type=password aria-label=Password></form>"#;
const ECHO: &str = r#"<p id=out></p><button onclick="fetch(`/status?code=422&q=${encodeURIComponent(q)}`, { method: 'POST' })">Retry</button>
    <script>const q = new URLSearchParams(location.search).get('q');
    document.title = out.textContent = `Wrong password ${q}`; console.error(q)</script>"#;

async fn site() -> Site {
    Site::with_pages(&[("/", LOGIN), ("/in", ECHO)]).await
}

/// Key by key at the live view, with a slip that is put right.
async fn sign_in_as_person(session: &Session, password: &str) {
    let input = async |mut body: Value| {
        body["settle_ms"] = json!(0);
        session.call("input", body).await.ok();
    };
    session.call("take_control", json!({})).await.ok();
    input(json!({ "kind": "click", "x": 100, "y": 20 })).await;
    for letter in password.chars().chain(['z']) {
        input(json!({ "kind": "text", "text": letter })).await;
        session.call("watch", json!({})).await.ok();
    }
    input(json!({ "kind": "key", "key": "Backspace" })).await;
    session.call("input", json!({ "kind": "key", "key": "Enter" })).await.ok();
    session.call("hand_back", json!({})).await.ok();
}

#[tokio::test]
async fn a_typed_password_stays_out_of_the_record_after_a_parking_and_on_the_next_node() {
    let (site, database) = (site().await, Database::create().await);
    let mut node = lean_node(&database).start().await;
    let open = async || caller(&node).open_with(json!({ "url": site.url("/"), "record": "full" })).await;
    let (parked, orphaned) = (open().await, open().await);
    parked.call("type", json!({ "element": "Password", "text": TYPED, "press_enter": true })).await.ok();
    parked.park().await;
    // The agent knows what it typed, so its own replies keep that.
    parked.snapshot().await.shows(TYPED);

    // The node dies as soon as it has answered.
    orphaned.type_into("Password", TYPED).await;
    node.kill().await;
    database.sql("delete from nodes").await;
    node.start_again().await;
    let (parked, orphaned) = (through(&parked, &node), through(&orphaned, &node));
    orphaned.snapshot().await;
    orphaned.call("navigate", json!({ "url": site.url("/in?q=Oolong%2B42x") })).await.ok().shows(TYPED);

    for session in [parked, orphaned] {
        session.snapshot().await.shows(TYPED);
        let row = session.client.get(&session.path()).await.ok();
        assert_eq!([row.str("url"), row.str("title")], [&site.url("/in?q=[redacted]"), "Wrong password [redacted]"]);
        let timeline = session.client.get(&format!("{}/timeline", session.path())).await.ok().text();
        assert!(timeline.contains("Wrong password [redacted]") && !timeline.contains("Oolong"), "{timeline}");
    }
    assert!(!everything_stored(&database).await.contains("Oolong"));
}

#[tokio::test]
async fn a_persons_password_is_in_no_reply_to_the_agent() {
    let (site, client) = (site().await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    sign_in_as_person(&session, TYPED).await;
    assert_eq!(sent(&site, "/in", "q").await, TYPED);

    for _ in ["live", "woken"] {
        let shown = session.snapshot().await.shows("Wrong password [redacted]");
        assert_eq!(shown["url"], site.url("/in?q=[redacted]"));
        assert_eq!(session.call("find", json!({ "text": "long+4" })).await.ok()["total"], 0);
        let mut replies = vec![shown];
        for (tool, body) in [
            ("click", json!({ "element": "Retry" })),
            ("read", json!({ "expected_url": site.url("/other") })),
            ("console", json!({})),
            ("network", json!({})),
            ("list_tabs", json!({})),
        ] {
            replies.push(session.call(tool, body).await);
        }
        for reply in replies {
            assert!(reply.text().contains("[redacted]") && !reply.text().contains("Oolong"), "{reply:?}");
        }
        session.park().await;
    }
}

#[tokio::test]
async fn a_picture_bars_a_persons_password_where_the_site_repeats_it() {
    let page = "<p id=out style='font: 20px monospace'></p><script>out.append(`Is ${location.search.slice(3)} yours?`)</script>";
    let (site, client) = (Site::with_pages(&[("/", LOGIN), ("/in", page)]).await, fresh_client().await);
    let mut pictures = Vec::new();
    for password in ["acemnors1", "srunmeca7"] {
        let session = client.open(&site.url("/")).await;
        sign_in_as_person(&session, password).await;
        session.snapshot().await.shows("Is [redacted] yours?");
        pictures.push(picture(&session).await);
    }
    assert!(pictures[0] == pictures[1], "the pictures tell the passwords apart");
}
