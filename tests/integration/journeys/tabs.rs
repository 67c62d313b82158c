use super::*;

const COUNTER: (&str, &str) = (
    "/",
    "<title>Counter</title><input aria-label=Note><a href=/other>Other</a>
    <button onclick='requestAnimationFrame(() => count.textContent++)'>Add</button><p>Count <b id=count>0</b></p>
    <button onclick='window.open(`/other`)'>Pop up</button><a href='/download' target=_blank>Export</a>",
);
const OTHER: (&str, &str) = ("/other", "<title>Other</title><button onclick='window.close()'>Leave</button>");

async fn open_tab(session: &Session, url: &str) -> Reply {
    session.call("open_tab", json!({ "url": url })).await
}

async fn active_tab(session: &Session) -> Value {
    let listed = session.call("list_tabs", json!({})).await.ok();
    let active: Vec<_> = listed.list("tabs").iter().filter(|tab| tab["active"] == true).collect();
    assert_eq!(active.len(), 1, "{listed:?}");
    active[0]["tab_id"].clone()
}

#[tokio::test]
async fn tabs_are_opened_listed_selected_and_closed() {
    let (site, session) = visit(&[COUNTER, OTHER]).await;
    let first = &session.opened["tab_id"];
    let second = &open_tab(&session, &site.url("/other")).await.ok().shows("Leave")["tab_id"].clone();
    let expected = json!([
        { "tab_id": first, "url": site.url("/"), "title": "Counter", "active": true },
        { "tab_id": second, "url": site.url("/other"), "title": "Other", "active": false },
    ]);
    assert_eq!(session.call("list_tabs", json!({})).await.ok()["tabs"], expected);

    session.call("select_tab", json!({ "tab_id": second })).await.ok();
    session.snapshot().await.shows("Leave");
    assert_eq!(session.call("close_tab", json!({ "tab_id": second })).await.ok()["tabs"], json!([expected[0]]));
    for tool in ["select_tab", "close_tab", "snapshot", "read"] {
        session.call(tool, json!({ "tab_id": second })).await.refused("tab_not_found");
    }

    let hanging = json!({ "url": site.url("/hang"), "timeout_ms": 200 });
    session.call("open_tab", hanging).await.refused("timeout");
    assert_eq!(session.call("list_tabs", json!({})).await.ok()["tabs"], json!([expected[0]]));
}

#[tokio::test]
async fn every_tool_works_on_a_background_tab_without_activating_it() {
    let (site, session) = visit(&[OTHER, COUNTER]).await;
    let tab = open_tab(&session, &site.url("/")).await.ok()["tab_id"].clone();
    let behind = async |tool: &str, mut body: Value| {
        body["tab_id"] = tab.clone();
        session.call(tool, body).await.ok()
    };
    assert_eq!(behind("click", json!({ "element": "Add" })).await.shows("Count 1")["tab_id"], tab);
    behind("type", json!({ "element": "Note", "text": "hi" })).await.shows(r#"value="hi""#);
    behind("act", json!({ "commands": [{ "action": "click", "text": "Add" }] })).await.shows("Count 2");
    let state = json!({ "expression": "[document.visibilityState, document.hasFocus()]" });
    assert_eq!(behind("evaluate", state).await["value"], json!(["visible", true]));
    for tool in ["snapshot", "screenshot", "pdf", "console", "network"] {
        behind(tool, json!({})).await;
    }
    let exported = behind("click", json!({ "element": "Export" })).await.shows("Count 2");
    assert_eq!(exported.event("download")["name"], "file.txt");
    behind("follow_link", following(&behind("read", json!({})).await, "Other")).await;
    behind("navigate", json!({ "history": "back" })).await.shows("Add");
    assert_eq!(active_tab(&session).await, session.opened["tab_id"]);
}

#[tokio::test]
async fn an_id_never_acts_in_another_tab() {
    let (site, session) = visit(&[COUNTER]).await;
    let twin = open_tab(&session, &site.url("/")).await.ok();
    assert_ne!(twin.id_of("Add"), session.opened.id_of("Add"));
    session.call("click", json!({ "element": twin.id_of("Add") })).await.refused("stale_ref").shows("Count 0");
    let crossed = json!({ "tab_id": twin["tab_id"], "element": session.opened.id_of("Add") });
    session.call("click", crossed).await.refused("stale_ref").shows("Count 0");
    session.call("read", json!({ "scope": twin.id_of("Add") })).await.refused("stale_ref");
    session.snapshot().await.shows("Count 0");
}

#[tokio::test]
async fn with_no_tab_left_only_open_tab_works_and_the_login_stays() {
    let (site, session) = visit(&[COUNTER]).await;
    session.evaluate("document.cookie = 'login=ada'").await;
    assert_eq!(session.call("close_tab", json!({})).await.ok()["tabs"], json!([]));
    for tool in ["snapshot", "read", "screenshot", "close_tab"] {
        session.call(tool, json!({})).await.refused("no_active_tab");
    }
    go(&session, &site.url("/")).await.refused("no_active_tab");
    let reopened = open_tab(&session, &site.url("/")).await.ok();
    assert_ne!(reopened["tab_id"], session.opened["tab_id"]);
    assert_eq!(active_tab(&session).await, reopened["tab_id"]);
    assert_eq!(session.evaluate("document.cookie").await, "login=ada");
}

#[tokio::test]
async fn each_popup_is_shown_and_gives_way_to_its_opener() {
    let (_site, session) = visit(&[COUNTER, OTHER]).await;
    for _ in 0..2 {
        let popup = session.click("Pop up").await.shows("Leave");
        assert_eq!(popup.event("tab_opened")["tab_id"], active_tab(&session).await);
        assert_eq!(session.click("Leave").await.shows("Count 0").event("tab_closed")["tab_id"], popup["tab_id"]);
    }
}

#[tokio::test]
async fn a_popup_of_another_tab_does_not_take_over_an_action() {
    let listener = "<script>new BroadcastChannel('pop').onmessage = event => { open('/other'); event.target.postMessage(1) }</script>";
    let sender = "<button onclick='line.postMessage(1)'>Send</button><script>line = new BroadcastChannel('pop');
        line.onmessage = () => document.body.append('Opened')</script>";
    let (site, session) = visit(&[("/", sender), ("/listener", listener), OTHER]).await;
    open_tab(&session, &site.url("/listener")).await.ok();
    let commands = json!([{ "action": "click", "text": "Send" }, { "action": "waitfor", "text": "Opened" }]);
    assert_eq!(session.call("act", json!({ "commands": commands })).await.ok()["tab_id"], session.opened["tab_id"]);
    assert_eq!(active_tab(&session).await, session.opened["tab_id"]);
}

#[tokio::test]
async fn a_session_has_at_most_twenty_tabs_popups_included() {
    let flood = "<button onclick='for (let n = 0; n < 22; n++) window.open()'>Flood</button>";
    let (site, session) = visit(&[("/", flood)]).await;
    session.call("click", json!({ "element": "Flood", "timeout_ms": 60_000 })).await.ok().event("popup_blocked");
    let listed = session.call("list_tabs", json!({})).await.ok();
    assert_eq!(listed.list("tabs").len(), 20);
    assert!(open_tab(&session, &site.url("/")).await.refused("quota_exceeded").str("detail").contains("20 tabs"));
    session.call("close_tab", json!({})).await.ok();
    open_tab(&session, &site.url("/")).await.ok().shows("Flood");
}
