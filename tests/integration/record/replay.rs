use super::*;

const DESK: &str = r#"<input id=who aria-label=Customer><select id=size aria-label=Size><option>S<option>L</select>
    <input type=file id=paper aria-label=Paper>
    <button onclick="list.innerHTML += `<li>${who.value} <button onclick='confirmFor(this)'>Bill</button>`">Add</button>
    <ul id=list><li>Old <button>Bill</button></ul><a href=/terms target=_blank>Terms</a>
    <script>const confirmFor = button => fetch(`/did?${[button.parentNode.firstChild.data.trim(), size.value,
        paper.files[0].name, prompt('Note')]}`)</script>"#;
const TERMS: &str = r#"<button onclick="fetch('/did?agreed')">Agree</button>"#;

#[tokio::test]
async fn a_run_with_dialogs_popups_tabs_and_uploads_is_repeated_with_other_texts() {
    let (site, client) =
        (Site::with_pages(&[("/", DESK), ("/terms", TERMS), ("/did", "")]).await, fresh_client().await);
    let file = client.send_file("order.txt", "tea").await.ok();
    let session = client.open(&site.url("/")).await;
    let id = |name| session.opened.id_of(name);
    session.type_into(&id("Customer"), "Ada").await.ok();
    let select = json!({ "action": "select", "ref": id("Size"), "value": "L" });
    let upload = json!({ "action": "upload", "ref": id("Paper"), "file_ids": [file["file_id"]] });
    session.call("act", json!({ "commands": [select, upload, { "action": "click", "ref": id("Add") }] })).await.ok();
    session.call("click", json!({ "element": "el_999" })).await.refused("element_not_found");
    session.call("click", json!({ "element": "Bill", "within": "Ada" })).await.ok();
    session.call("dialog", json!({ "accept": true, "text": "soon" })).await.ok();
    let agree = session.click(&id("Terms")).await.ok().id_of("Agree");
    session.click(&agree).await.ok();
    session.call("close_tab", json!({ "tab_id": "tab_2" })).await.ok();
    session.call("open_tab", json!({ "url": site.url("/did?tab") })).await.ok();
    session.call("navigate", json!({ "url": site.url("/did?end") })).await.ok();
    session.close().await.ok();

    let script = script(&session).await;
    assert_eq!((&script["variables"], &script["left_out"]), (&json!(["customer", "size", "answer"]), &json!([])));
    assert!(!["el_", "Ada", "soon"].iter().any(|it| script.text().contains(it)), "{script:?}");
    let fresh = client.open(script.str("url")).await;
    replay(&fresh, &script, Value::Null).await.refused("invalid_request");
    replay(&fresh, &script, json!({ "customer": "Noor" })).await.refused("invalid_request");
    replay(&fresh, &script, json!({ "customer": "Noor", "answer": "now" })).await.ok();
    let deeds = ["Ada,L,order.txt,soon", "agreed", "tab", "end", "Noor,L,order.txt,now", "agreed", "tab", "end"];
    assert_eq!(queries(&site, "/did"), deeds);
}

#[tokio::test]
async fn a_replay_stops_where_a_person_stepped_in_and_shows_the_page() {
    let (site, client) = (Site::with_pages(&[("/", TERMS), ("/did", "")]).await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    session.click("Agree").await.ok();
    for key in ["a", "b"] {
        session.call("input", json!({ "kind": "key", "key": key })).await.ok();
    }
    session.click("Agree").await.ok();
    let script = script(&session).await;
    assert_eq!((script.list("left_out").len(), &script["left_out"][0]["step"]), (1, &json!(2)));
    let stopped = replay(&client.open(script.str("url")).await, &script, json!({})).await.shows("Agree");
    assert_eq!((&stopped["stopped_at"], &stopped["results"][1]["error"]), (&json!(1), &json!("stopped")));
    assert_eq!(queries(&site, "/did").len(), 3);
    fresh_client().await.get(&format!("{}/script", session.path())).await.refused("session_not_found");
}

#[tokio::test]
async fn a_long_run_is_repeated_in_one_call() {
    let counter = "<button onclick='count.value++'>More</button><output id=count>0</output>";
    let (site, client) = (Site::with_pages(&[("/", counter)]).await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    let clicks = vec![json!({ "action": "click", "ref": session.opened.id_of("More") }); 60];
    for _ in 0..2 {
        session.call("act", json!({ "commands": clicks })).await.ok();
    }
    replay(&client.open(&site.url("/")).await, &script(&session).await, json!({})).await.ok().shows("120");
}

#[tokio::test]
async fn a_replay_waits_where_its_run_went_on_past_unfinished_work() {
    let page = "<button onclick=\"fetch('/slow?ms=3500').then(() => (done = true))\">Start</button>
        <button onclick=\"fetch(`/report?done=${done}`)\">Report</button><script>let done = false</script>";
    let (site, client) = (Site::with_pages(&[("/", page)]).await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    assert_eq!(session.call("click", json!({ "element": "Start", "settle_ms": 100 })).await.ok()["settled"], false);
    session.click("Report").await.ok();
    replay(&client.open(&site.url("/")).await, &script(&session).await, json!({})).await.ok();
    assert_eq!(queries(&site, "/report").last().unwrap(), "done=true");
}
