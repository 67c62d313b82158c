use super::{column, showing};
use crate::support::*;

const COUNTER: &str = "<button onclick='setTimeout(() => count.value++, 100)'>Add</button>
    <input id=count aria-label=Count value=0> <a href='/arrival.html?via=act'>Add</a>";

#[tokio::test]
async fn a_batch_is_checked_whole_before_anything_happens() {
    let (session, _site) = showing(COUNTER).await;
    let add = json!({"action": "click", "selector": "button"});
    for (bad, cause) in [
        (json!({"action": "explode"}), "explode"),
        (json!({"action": "click"}), "target"),
        (json!({"action": "click", "ref": "Add"}), "ref"),
        (json!({"action": "click", "text": "Add", "value": "x"}), "value"),
        (json!({"action": "click", "text": "Add", "count": 0}), "count"),
        (json!({"action": "fill", "text": "Count"}), "value"),
        (json!({"action": "keypress", "key": "Hyper+x"}), "Hyper"),
        (json!({"action": "drag", "text": "Add"}), "offset_x"),
        (json!({"action": "wait", "ms": 120_001}), "ms"),
        (json!({"action": "hover", "selector": "p:::"}), "selector"),
    ] {
        let refusal = session.call("act", json!({"commands": [add, bad]})).await.refused("invalid_request");
        assert!(refusal.status == 400 && refusal.str("detail").contains(cause), "{refusal:?}");
    }
    for count in [0, 5_001] {
        session.call("act", json!({"commands": vec![&add; count]})).await.refused("invalid_request");
    }
    session.snapshot().await.shows(r#"value="0""#);
}

#[tokio::test]
async fn a_batch_stops_at_a_failure_unless_told_to_go_on() {
    let (session, _site) = showing(COUNTER).await;
    let add = json!({"action": "click", "selector": "button"});
    let commands = json!([add, {"action": "click", "text": "Missing", "timeout_ms": 0}, add]);

    let stopped = session.call("act", json!({"commands": commands})).await.refused("element_not_found");
    assert_eq!((stopped.status, &stopped["success"]), (200, &json!(false)));
    assert_eq!(column(stopped.list("results"), "effect"), json!(["started", "none"]));
    stopped.shows(r#"value="1""#);

    let went_on = session.call("act", json!({"commands": commands, "continue_on_error": true})).await;
    assert_eq!(column(went_on.list("results"), "success"), json!([true, false, true]));
    went_on.shows(r#"value="3""#);
}

#[tokio::test]
async fn a_batch_carries_on_across_a_navigation() {
    let (session, _site) = showing(COUNTER).await;
    let commands = json!([
        {"action": "fill", "ref": session.opened.id_of("Count"), "selector": "ignored", "value": "7"},
        {"action": "wait", "ms": 1},
        {"action": "clicklink", "text": "Add"},
        {"action": "click", "element": "Sign the book"},
    ]);
    session.call("act", json!({"commands": commands})).await.ok().shows("signed after act");
}

#[tokio::test]
async fn a_question_holds_the_rest_of_a_batch() {
    let (session, _site) = showing("<button onclick='confirm(`Sure?`)'>Ask</button>").await;
    let ask = json!({"action": "click", "text": "Ask"});
    let held = session.call("act", json!({"commands": [ask, ask]})).await;
    assert_eq!(column(held.list("results"), "error"), json!([null, "dialog_open"]));
    assert_eq!(held["dialog"], json!({"type": "confirm", "message": "Sure?"}));
    session.snapshot().await.shows("Sure?").lacks("[el_");
}

#[tokio::test]
async fn waitfor_sees_things_come_and_go() {
    let page = "<button onclick='setTimeout(() => this.outerHTML = `<p>Done`, 700)'>Start</button>";
    let (session, _site) = showing(page).await;
    let never = json!({"action": "waitfor", "text": "Done", "timeout": 50});
    session.call("act", json!({"commands": [never]})).await.refused("timeout");
    let commands = json!([
        {"action": "click", "text": "Start"},
        {"action": "waitfor", "ref": session.opened.id_of("Start"), "state": "hidden"},
        {"action": "waitfor", "selector": "p"},
    ]);
    session.call("act", json!({"commands": commands})).await.ok().shows("Done");
}

#[tokio::test]
async fn twins_come_with_what_tells_them_apart() {
    let (session, _site) = showing("<p>Otter <button>Feed</button><p>Stoat <button>Feed</button>").await;
    let refusal = session.call("click", json!({"element": "Feed"})).await.refused("ambiguous_element");
    assert_eq!(column(refusal.list("candidates"), "context"), json!(["Otter Feed", "Stoat Feed"]));
    session
        .click(refusal["candidates"][1]["ref"].as_str().unwrap())
        .await
        .shows(r#"Stoat [el_2] button "Feed" focused"#);
}

#[tokio::test]
async fn long_text_arrives_whole_in_a_few_events() {
    let (session, _site) =
        showing("<textarea aria-label=Novel oninput='window.inputs = (window.inputs ?? 0) + 1'>").await;
    for sentence in ["All work and no play.", "\nAll work and no play."] {
        let text = sentence.repeat(3_000);
        let typed = session.call("type", json!({"element": "Novel", "text": text, "timeout_ms": 30_000})).await.ok();
        assert!(typed.str("value") == text);
    }
    assert_eq!(session.evaluate("inputs").await, 4);
}
