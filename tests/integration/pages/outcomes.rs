//! What an action sent, as the network log, the timeline and a model are told it, and what a page saves as it is left.

use super::column;
use crate::support::*;

const FORM: &str = r#"<input aria-label=Password type=password><button>Save</button><script>
    document.querySelector('button').onclick = () => fetch('/status?code=422', {
        method: 'POST', headers: { Authorization: 'Bearer hush', 'X-Page': 'one' },
        body: `name=Zoë&password=${document.querySelector('input').value}`,
    })</script>"#;

#[tokio::test]
async fn a_requests_bodies_need_their_scope_and_hold_no_login() {
    let (site, client) = (Site::with_pages(&[("/", FORM)]).await, fresh_client().await.with_scopes(&[]));
    let session = client.open(&site.url("/")).await;
    session.type_into("Password", "Oolong42x").await.ok();
    let id = session.click("Save").await.ok()["writes"][0]["id"].clone();
    session.call("network", json!({ "id": id })).await.refused("forbidden");

    let allowed = client.with_scopes(&["network"]);
    let whole = allowed.call(&session.id, "network", json!({ "id": id })).await.ok();
    assert_eq!([whole.str("request_body"), whole.str("response_body")], ["name=Zoë&password=[redacted]", "status 422"]);
    assert_eq!(whole["request_headers"]["x-page"], "one");
    assert!(!whole.text().contains("hush"), "{whole:?}");
    let part = allowed.call(&session.id, "network", json!({ "id": id, "offset": 5, "max_chars": 3 })).await.ok();
    assert_eq!((part.str("request_body"), &part["next_offset"]), ("Zoë", &json!(8)));
    allowed.call(&session.id, "network", json!({ "id": "req_999" })).await.refused("not_found");
}

#[tokio::test]
async fn the_timeline_keeps_the_writes_and_a_model_gets_them_in_one_line() {
    let (site, client) = (Site::with_pages(&[("/", FORM)]).await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    let click = client.request(reqwest::Method::POST, "/v1/tools/browser_click").header("accept", "text/plain");
    let told = Reply::of(click.json(&json!({ "session_id": session.id, "element": "Save" }))).await.text();
    let line = told.lines().find(|line| line.starts_with("target: ")).unwrap();
    assert!(line.starts_with(r#"target: el_2 button "Save"; writes: POST /status 422 req_"#), "{told}");

    let timeline = client.get(&format!("{}/timeline", session.path())).await.ok();
    let writes = timeline["steps"][1]["writes"].as_array().unwrap();
    assert_eq!(
        (column(writes, "url"), column(writes, "status")),
        (json!([site.url("/status?code=422")]), json!([422]))
    );
}

#[tokio::test]
async fn a_page_saves_once_as_it_is_parked_or_closed_and_its_profile_has_that() {
    let page = "<p></p><script>
        document.querySelector('p').textContent = `left ${localStorage.left ?? 0} times`;
        document.onvisibilitychange = () => {
            if (!document.hidden) return;
            localStorage.left = Number(localStorage.left ?? 0) + 1;
            fetch('/keep?after=200', { method: 'POST', body: localStorage.left });
        }</script>";
    let (site, client) = (Site::with_pages(&[("/", page)]).await, fresh_client().await);
    let open = json!({ "url": site.url("/"), "profile": "notes" });
    let session = client.open_with(open.clone()).await;
    session.park().await.ok();
    assert_eq!(site.kept(), ["1"]);
    session.snapshot().await.shows("left 1 times");
    session.close().await.ok();
    assert_eq!(site.kept(), ["1", "2"]);
    client.open_with(open).await.opened.clone().shows("left 2 times");
}

#[tokio::test]
async fn a_close_tells_of_a_last_save_that_was_refused() {
    let page = "<script>onpagehide = () => fetch('/status?code=507', { method: 'POST', keepalive: true })</script>";
    let site = Site::with_pages(&[("/", page)]).await;
    let closed = common_client().await.open(&site.url("/")).await.close().await.ok();
    assert_eq!(closed.event("write_failed")["status"], 507);
}
