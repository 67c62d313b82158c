//! A waking enters nothing. It hands over what the caller had entered, and `put_back` enters that.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use axum::{
    Router,
    response::{Html, IntoResponse, Redirect},
    routing::get,
};
use parking_lot::Mutex;

use crate::support::*;

async fn fill(session: &Session, values: &[(&str, &str)]) {
    for (element, text) in values {
        session.type_into(element, text).await;
    }
}

async fn put_back(session: &Session) -> Reply {
    session.call("act", json!({ "commands": [{ "action": "put_back" }] })).await
}

/// Parks and wakes the session. Returns each unsent value as `element=value`.
async fn unsent_after_parking(session: &Session) -> Vec<String> {
    session.park().await;
    let woken = session.snapshot().await;
    let unsent = woken.event("restored")["unsent"].as_array().unwrap();
    unsent.iter().map(|it| format!("{}={}", it["element"].as_str().unwrap(), it["value"])).collect()
}

#[tokio::test]
async fn every_kind_of_value_is_handed_over_and_put_back_but_no_password() {
    let site = Site::start().await;
    let session = common_client().await.open(&site.url("/unsent.html")).await;
    for choice in ["Gift", "Fast", "Slow", "Fast"] {
        session.click(choice).await;
    }
    fill(&session, &[("Name", "Bo"), ("Name", "Ada"), ("Notes", "one\ntwo"), ("Country", "Brazil")]).await;
    fill(&session, &[("Region", "Bahia"), ("Wish", "tea"), ("Password", "hunter2"), ("Letter", "Dear Bo")]).await;
    fill(&session, &[("Framed", "inside"), ("Shadowed", "hidden")]).await;
    assert_eq!(session.park().await["not_kept"], json!([r#"the password or code in textbox "Password" (tab_1)"#]));

    let refusal = session.call("click", json!({ "element": "Send" })).await.refused("session_restored").lacks("Ada");
    assert!(!refusal.text().contains("hunter2"), "{refusal:?}");
    let unsent = unsent_after_parking(&session).await;
    assert_eq!(unsent[..3], [r#"checkbox "Gift"="checked""#, r#"radio "Fast"="checked""#, r#"textbox "Name"="Ada""#]);
    assert_eq!((unsent.len(), &*unsent[7]), (11, r#"textbox "Password"=null"#));
    put_back(&session).await.ok().shows("Dear Bo").shows("inside").shows("hidden");

    // What was put back is unsent still.
    assert_eq!(unsent_after_parking(&session).await.len(), 11);
    put_back(&session).await.ok();
    session.click("Send").await;
    let sent = "name=Ada&notes=one%0D%0Atwo&country=Brazil&region=Bahia&gift=on&wish=tea&speed=fast&password=";
    assert_eq!(site.wait_for("/sent").await.query, sent);
    assert_eq!(unsent_after_parking(&session).await, [""; 0]);
    let timeline = session.client.get(&format!("{}/timeline", session.path())).await.ok();
    assert!(!timeline.text().contains("Dear Bo"), "{timeline:?}");
}

#[tokio::test]
async fn a_value_goes_back_to_its_own_row_or_is_reported() {
    let products = Arc::new(Mutex::new(vec!["Tea", "Rice", "Salt"]));
    let shown = products.clone();
    let page = async move || {
        let row = |(at, name)| format!("<tr><td>{at}<td>{name}<td><input aria-label=Note>");
        Html(format!("<table>{}</table>", shown.lock().iter().enumerate().map(row).collect::<String>()))
    };
    let site = Site::builder().routes(Router::new().route("/", get(page))).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    for (within, text) in [("Tea", "green"), ("Rice", "long")] {
        session.call("type", json!({ "element": "Note", "within": within, "text": text })).await.ok();
    }
    *products.lock() = vec!["Rice", "Salt"];
    unsent_after_parking(&session).await;
    let reply = session.call("act", json!({ "commands": [{ "action": "put_back", "timeout_ms": 1000 }] })).await;
    let detail = r#"Not put back: textbox "Note" within "Tea" (element_not_found). Any others were."#;
    assert_eq!(reply["results"][0]["detail"], detail);
    let values = session.evaluate("[...document.querySelectorAll('input')].map(field => field.value)").await;
    assert_eq!(values, json!(["long", ""]));
}

#[tokio::test]
async fn a_waking_sends_nothing_and_what_the_page_has_sent_is_not_unsent() {
    let page = "<input id=title aria-label=Title onchange=\"fetch('/keep', { method: 'POST', body: value })\">
        <div style='border: 1px solid'><input aria-label=To style='border: 0' onchange='before(value); value = ``'></div>
        <input id=line aria-label=Message>
        <button onclick=\"fetch('/keep', { method: 'POST', body: line.value }); line.value = ''\">Send</button>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    fill(&session, &[("Title", "Plan"), ("To", "bo@shop.test"), ("Message", "Hello")]).await;
    session.click("Send").await;
    for _ in 0..2 {
        assert_eq!(
            unsent_after_parking(&session).await,
            [r#"textbox "Title"="Plan""#, r#"textbox "To"="bo@shop.test""#]
        );
    }
    assert_eq!(site.kept(), ["Plan", "Hello"]);
}

#[tokio::test]
async fn a_draft_with_a_file_outlasts_a_login_and_goes_when_its_page_is_left() {
    let is_expired = Arc::new(AtomicBool::new(false));
    let (gate, login) = (is_expired.clone(), is_expired.clone());
    let form = async move || match gate.load(Ordering::Relaxed) {
        true => Redirect::to("/login").into_response(),
        false => {
            Html("<input aria-label=Query><input type=file aria-label=Paper><a href=/login>Away</a>").into_response()
        }
    };
    let sign_in = async move || {
        login.store(false, Ordering::Relaxed);
        Redirect::to("/")
    };
    let routes = Router::new().route("/", get(form)).route("/in", get(sign_in));
    let site =
        Site::builder().routes(routes).page("/login", "<input aria-label=Query><a href=/in>In</a>").start().await;
    let client = fresh_client().await;
    let (session, file) = (client.open(&site.url("/")).await, client.send_file("order.txt", "tea").await.ok());
    session.type_into("Query", "private").await;
    let upload = json!({ "action": "upload", "element": "Paper", "file_ids": [file["file_id"]] });
    session.call("act", json!({ "commands": [upload] })).await.ok();

    is_expired.store(true, Ordering::Relaxed);
    assert_eq!(unsent_after_parking(&session).await.len(), 2);
    assert_eq!(put_back(&session).await.lacks("private")["results"][0]["error"], "url_changed");
    session.click("In").await;
    put_back(&session).await.ok().shows("private").shows("order.txt");
    assert_eq!(unsent_after_parking(&session).await.len(), 2);
    session.click("Away").await;
    assert_eq!(unsent_after_parking(&session).await, [""; 0]);
}

#[tokio::test]
async fn the_first_action_goes_ahead_only_on_a_page_that_had_none() {
    let page = "<input type=hidden id=address value=home><button onclick=\"address.value = 'work'\">Work</button>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.park().await;
    session.click("Work").await;
    session.park().await;
    session.call("click", json!({ "element": "Work" })).await.refused("session_restored");
    session.click("Work").await;
}

#[tokio::test]
async fn a_value_follows_a_new_address_only_while_its_field_holds_it() {
    let page = "<input id=note aria-label=Note><select id=state aria-label=State><option>Open<option>Shut</select>
        <button onclick=\"history.replaceState(0, '', '?preview')\">Preview</button>
        <button onclick=\"history.pushState(0, '', '?ticket=2'); state.value = 'Open'; note.value = 'Dear Ann'\">Next</button>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    fill(&session, &[("Note", "Dear Bo"), ("State", "Shut")]).await;
    session.click("Preview").await;
    assert_eq!(unsent_after_parking(&session).await.len(), 2);
    put_back(&session).await.ok().shows("Dear Bo");
    session.click("Next").await;
    assert_eq!(unsent_after_parking(&session).await, [""; 0]);
}

#[tokio::test]
async fn a_value_goes_back_only_to_its_own_dialog() {
    let page = "<button onclick='edit(`Ann`)'>Ann</button><button onclick='edit(`Bob`)'>Bob</button>
        <dialog id=box><h2>Edit</h2><p id=head></p><input aria-label=Salary></dialog>
        <script>const edit = name => { head.textContent = name; box.show() }</script>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.click("Ann").await;
    session.type_into("Salary", "4711").await;
    unsent_after_parking(&session).await;
    for (name, value) in [("Bob", ""), ("Ann", "4711")] {
        session.click(&format!("button \"{name}\"")).await;
        let reply = session.call("act", json!({ "commands": [{ "action": "put_back", "timeout_ms": 2000 }] })).await;
        assert_eq!(reply.error().is_some(), value.is_empty(), "{reply:?}");
        let held = session.evaluate("document.querySelector('input').value").await;
        assert_eq!(held, value);
    }
}

#[tokio::test]
async fn a_newer_choice_of_a_radio_button_stands() {
    let site = Site::start().await;
    let session = common_client().await.open(&site.url("/unsent.html")).await;
    session.click("Fast").await;
    unsent_after_parking(&session).await;
    let commands = json!([{ "action": "click", "element": "Slow" }, { "action": "put_back" }]);
    session.call("act", json!({ "commands": commands })).await.ok();
    assert_eq!(unsent_after_parking(&session).await, [r#"radio "Slow"="checked""#]);
}

#[tokio::test]
async fn a_folded_field_is_kept() {
    let page = "<p id=more><input aria-label=Note></p>
        <button onclick=\"more.hidden = true; fetch('/keep', { method: 'POST' })\">Fold</button>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.type_into("Note", "fragile").await;
    session.click("Fold").await;
    assert_eq!(unsent_after_parking(&session).await, [r#"textbox "Note"="fragile""#]);
}

#[tokio::test]
async fn what_keys_made_of_fields_is_put_back() {
    let page = "<form action=/sent><input aria-label=Name name=name><input aria-label=Town name=town>
        <select aria-label=Plan name=plan><option>Free<option>Pro</select><input type=checkbox aria-label=Gift name=gift>
        <input type=radio aria-label=Slow name=speed value=slow checked><input type=radio aria-label=Fast name=speed value=fast>
        <input type=password aria-label=Password><button>Send</button></form>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    session.type_into("Name", "Adam").await;
    let press = |key| json!({ "action": "keypress", "key": key });
    let mut commands = vec![json!({ "action": "keypress", "element": "Name", "key": "End" }), press("Backspace")];
    commands.push(json!({ "action": "type", "value": "\tRio\t" }));
    commands.extend(["ArrowDown", "Tab", "Space", "Tab", "ArrowDown", "Tab", "x"].map(press));
    session.call("act", json!({ "commands": commands })).await.ok();
    assert_eq!(session.park().await["not_kept"], json!([r#"the password or code in textbox "Password" (tab_1)"#]));
    session.snapshot().await;
    put_back(&session).await.ok();
    session.click("Send").await;
    assert_eq!(site.wait_for("/sent").await.query, "name=Ada&town=Rio&plan=Pro&gift=on&speed=fast");
}

#[tokio::test]
async fn what_no_command_could_enter_again_is_named() {
    let page = "<input id=day aria-label=Day readonly><button onclick='day.value = `17 April`'>17</button>
        <button aria-pressed=false onclick='ariaPressed = true'>Star</button>
        <div contenteditable role=textbox aria-label=Letter><b>Dear</b></div>";
    let site = Site::with_pages(&[("/", page)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    for target in ["Day", "button \"17\"", "Star", "Letter"] {
        session.click(target).await;
    }
    session.call("act", json!({ "commands": [{ "action": "type", "value": " Bo" }] })).await.ok();
    let named = [r#"button "Star""#, r#"textbox "Day""#, r#"textbox "Letter""#];
    assert_eq!(session.park().await["not_kept"], json!(named.map(|it| format!("the latest change to {it} (tab_1)"))));
}

#[tokio::test]
async fn a_value_goes_back_only_under_its_own_heading() {
    let name = Arc::new(Mutex::new("Bob"));
    let shown = name.clone();
    let page = async move || Html(format!("<h1>Edit {}</h1><form><input aria-label=Salary></form>", shown.lock()));
    let site = Site::builder().routes(Router::new().route("/", get(page))).start().await;
    let session = common_client().await.open(&site.url("/")).await;
    session.type_into("Salary", "4711").await;
    for (now, value) in [("Zed", ""), ("Bob", "4711")] {
        *name.lock() = now;
        unsent_after_parking(&session).await;
        let reply = session.call("act", json!({ "commands": [{ "action": "put_back", "timeout_ms": 2000 }] })).await;
        assert_eq!(reply.error().is_some(), value.is_empty(), "{reply:?}");
        assert_eq!(session.evaluate("document.querySelector('input').value").await, value);
    }
}
