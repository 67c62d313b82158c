//! The `watch` and `input` tools.

use crate::support::*;

const PAGE: &str = r#"<body style="margin: 0; height: 3000px">
    <button style="width: 200px; height: 100px" onclick="this.textContent = 'Pressed'; alert('Hello')">Press</button>
    <button onclick="confirm('Sure?')">Ask</button>
    <p>A diff is given only where it is shorter than the whole page, so this page has a paragraph that stays the same."#;

async fn open_page() -> (Site, Session) {
    let site = Site::with_pages(&[("/", PAGE)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    (site, session)
}

#[tokio::test]
async fn onlookers_leave_the_models_diff_and_events_alone() {
    let (_site, session) = open_page().await;
    session.call("input", json!({ "kind": "click", "x": 50, "y": 50 })).await.ok();
    let before = session.client.get(&session.path()).await;
    let seen = session.call("watch", json!({ "include_snapshot": true })).await.ok().shows("Pressed");
    assert!(seen.str("image").starts_with("/9j/"), "a JPEG");
    assert_eq!(session.client.get(&session.path()).await["last_used_at"], before["last_used_at"]);

    let next = session.call("snapshot", json!({ "since": session.opened["snapshot_id"] })).await.ok().shows("Pressed");
    assert_eq!(next["diff"], true);
    assert_eq!(next.event("dialog")["message"], "Hello");
    let timeline = session.client.get(&format!("{}/timeline", session.path())).await;
    let tools: Vec<_> = timeline.list("steps").iter().map(|step| &step["tool"]).collect();
    assert_eq!(tools, ["open", "input", "snapshot"]);
}

#[tokio::test]
async fn watching_goes_on_during_a_call_and_a_dialog() {
    let (site, session) = open_page().await;
    let stuck = session.call("evaluate", json!({ "expression": "fetch('/hang')", "timeout_ms": 120_000 }));
    let watched = async {
        site.wait_for("/hang").await;
        session.call("watch", json!({})).await.ok()
    };
    tokio::select! {
        reply = stuck => panic!("the call ended first: {reply:?}"),
        seen = watched => assert!(seen["image"].is_string()),
    }

    let (_site, session) = open_page().await;
    session.click("Ask").await;
    let seen = session.call("watch", json!({})).await.ok();
    assert_eq!((&seen["image"], &seen["dialog"]["message"]), (&Value::Null, &json!("Sure?")));
}

#[tokio::test]
async fn a_page_that_cannot_be_drawn_is_said_to_be_busy() {
    let (site, session) = open_page().await;
    let block = "setTimeout(() => { const it = new XMLHttpRequest(); it.open('GET', '/hang', false); it.send() }, 600)";
    session.call("evaluate", json!({ "expression": block, "settle_ms": 0 })).await;
    site.wait_for("/hang").await;
    let seen = session.call("watch", json!({ "timeout_ms": 200, "include_snapshot": true })).await.ok();
    assert_eq!((&seen["image"], seen.str("why_no_image")), (&Value::Null, "The page is busy."));
    assert_eq!(seen.list("tabs").len(), 1);
}

#[tokio::test]
async fn watching_does_not_spoil_the_agents_screenshots() {
    let (_site, session) = open_page().await;
    let picture = async || {
        session.call("screenshot", json!({ "full_page": true, "inline": true })).await.ok().str("data").to_owned()
    };
    let unwatched = picture().await;
    for _ in 0..3 {
        let (watched, _, _) =
            tokio::join!(picture(), session.call("watch", json!({})), session.call("watch", json!({})));
        assert!(watched == unwatched, "the pictures differ");
    }
    assert_eq!(session.evaluate("[innerWidth, innerHeight]").await, json!([1280, 720]));
}

#[tokio::test]
async fn a_pasted_code_fills_boxes_that_hand_the_focus_on() {
    let (_site, session) = open_page().await;
    for later in ["setTimeout", "requestAnimationFrame"] {
        let boxes = format!(
            "document.body.innerHTML = '<input maxlength=1>'.repeat(6);
             document.body.oninput = ({{ target }}) => {later}(() => target.nextSibling?.focus()); null"
        );
        session.evaluate(&boxes).await;
        session.call("input", json!({ "kind": "click", "x": 10, "y": 10 })).await.ok();
        session.call("input", json!({ "kind": "text", "text": "314159", "settle_ms": 0 })).await.ok();
        let held = session.evaluate("[...document.body.children].map(box => box.value).join('')").await;
        assert_eq!(held, "314159", "{later}");
    }
}

#[tokio::test]
async fn input_that_would_do_nothing_is_refused() {
    let (_site, session) = open_page().await;
    for (input, cause) in [
        (json!({ "kind": "click", "x": 1280, "y": 5 }), "outside the viewport"),
        (json!({ "kind": "click", "x": 5, "y": 5, "to_x": 9 }), "both"),
        (json!({ "kind": "wheel", "delta_y": 5 }), "x and y"),
        (json!({ "kind": "key", "key": "Hyper+a" }), "not a key"),
        (json!({ "kind": "text" }), "needs text"),
    ] {
        let refusal = session.call("input", input).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(cause) && refusal["effect"] == "none", "{refusal:?}");
    }
}
