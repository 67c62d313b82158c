//! What a reply leaves out, and what it must keep.

use reqwest::Method;

use super::showing;
use crate::support::*;

/// A long bar comes first, and the dialog, which is not modal, last.
fn shop(links: usize) -> String {
    let links: String = (1..=links).map(|at| format!("<p><a href='/?shelf={at}'>Shelf number {at}</a></p>")).collect();
    format!(
        "<title>Shop</title><nav style='position:fixed;font-size:5px;columns:6;width:600px'>{links}</nav>
        <main style='margin-left:620px'><h1>Kettle</h1><button onclick='note.textContent = `In the basket`'>Add</button>
        <button onclick='box.show()'>Remove</button><p id=note></p></main>
        <dialog id=box style='margin-left:700px'>Remove the kettle? <button onclick='box.close()'>Keep it</button></dialog>"
    )
}

async fn as_text(session: &Session, tool: &str, mut body: Value) -> String {
    body["session_id"] = session.id.as_str().into();
    let request = common_client().await.request(Method::POST, &format!("/v1/tools/browser_{tool}"));
    Reply::of(request.header("accept", "text/plain").json(&body)).await.text()
}

#[tokio::test]
async fn a_model_is_not_told_again_what_it_has_read() {
    let (session, _site) = showing(&shop(60)).await;
    let added = as_text(&session, "click", json!({"element": "Add"})).await;
    assert!(added.starts_with("target: ") && added.contains("In the basket") && added.len() < 400, "{added}");
    assert!(added.contains(r#"[... as before: 61 lines, from "navigation" to "Shelf number 60"]"#), "{added}");

    let next_page = as_text(&session, "click", json!({"element": "Shelf number 7"})).await;
    assert!(next_page.contains("?shelf=7\n") && next_page.contains("new ids, so use their texts"), "{next_page}");
    for (tool, body) in [("snapshot", json!({})), ("click", json!({"element": "Add", "snapshot_mode": "full"}))] {
        let whole = as_text(&session, tool, body).await;
        assert!(whole.contains("title: \"Shop\"") && whole.contains("Shelf number 30"), "{whole}");
    }
    assert!(session.click("Add").await.ok().shows("Shelf number 30")["unchanged"].is_null());
}

#[tokio::test]
async fn a_cut_reply_keeps_the_dialog_and_folds_only_what_was_read() {
    let (session, _site) = showing(&shop(120)).await;
    let cut = session.call("click", json!({"element": "Remove", "max_chars": 900})).await.ok();
    let cut = cut.shows("Remove the kettle?").shows("as before").lacks("Shelf number 30");
    let rest = session.call("snapshot", json!({"offset": cut["next_offset"]})).await.ok();
    rest.shows("Shelf number 30");

    let site = Site::with_pages(&[("/", &shop(120))]).await;
    let session = common_client().await.open_with(json!({"url": site.url("/"), "max_chars": 900})).await;
    assert!(session.opened.has("# Kettle") && !session.opened.has("Shelf number 100"));
    let folded = session.call("click", json!({"element": "Add", "snapshot_mode": "folded"})).await;
    folded.ok().shows("Shelf number 100");
}

#[tokio::test]
async fn a_scope_names_the_main_part_or_the_dialog() {
    let (session, _site) = showing(&shop(3)).await;
    session.call("snapshot", json!({"scope": "dialog"})).await.refused("element_not_found");
    session.call("click", json!({"element": "Add", "scope": "main"})).await.ok().shows("In the basket").lacks("Shelf");
    session.call("click", json!({"element": "Remove", "scope": "Dialog"})).await.ok().shows("Keep it").lacks("Add");
    session.call("snapshot", json!({"scope": "main"})).await.ok().shows("Keep it");
    assert_eq!(session.call("find", json!({"text": "kettle", "scope": "dialog"})).await.ok()["total"], 1);
    assert_eq!(session.call("read", json!({"scope": "main"})).await.ok()["links"], json!([]));

    let closed = session.call("click", json!({"element": "Keep it", "scope": "dialog"})).await.ok().shows("Shelf");
    assert!(closed.str("snapshot_note").contains("scope"));
    let moved = session.call("click", json!({"element": "Shelf number 2", "snapshot_mode": "diff"})).await.ok();
    assert!(moved["diff"] == false && moved.str("snapshot_note").contains("no diff"), "{moved:?}");
}

#[tokio::test]
async fn a_browsers_own_key_works_unless_the_page_takes_it() {
    let script = "<script>onkeydown = event => !(location.search && event.key == 'F5')</script>";
    let (session, site) = showing(&format!("<a href='/?next'>Next</a>{script}")).await;
    let press =
        async |key: &str| session.call("act", json!({"commands": [{"action": "keypress", "key": key}]})).await.ok();
    assert_ne!(press("F5").await["document_id"], session.opened["document_id"]);
    let next = session.click("Next").await.ok();
    assert_eq!(press("F5").await["document_id"], next["document_id"]);
    assert_eq!(press("alt+Left").await["url"], site.url("/"));
}
