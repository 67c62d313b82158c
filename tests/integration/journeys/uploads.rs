use super::*;

const FORM: &str = r#"<meta charset=utf-8><label>Plain <input type=file></label>
    <label for=styled>Styled</label><input id=styled type=file multiple style="display:none">
    <input id=bare type=file hidden><button onclick="bare.click()">Browse</button>
    <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', onchange: show });
      setTimeout(() => input.click(), 20)">Detached</button>
    <button>Inert</button><input type=file aria-label=Locked disabled>
    <input type=file aria-label=Folder webkitdirectory><button onclick="showOpenFilePicker()">Picker</button><p id=out></p>
    <script>async function show({ target }) {
      const described = [...target.files].map(async file => `${file.name} ${file.type} ${await file.text()}`);
      out.textContent = `Got ${(await Promise.all(described)).join(' + ')}.`;
    } addEventListener('change', show)</script>"#;

async fn upload(session: &Session, mut target: Value, file_ids: &[&Value]) -> Reply {
    target["action"] = json!("upload");
    target["file_ids"] = json!(file_ids);
    session.call("act", json!({ "commands": [target] })).await
}

async fn stored(session: &Session, name: &str, content: &str) -> Value {
    session.client.send_file(name, content).await.ok()["file_id"].clone()
}

async fn page_gets(session: &Session, files: &str) {
    let shown = json!({ "action": "waitfor", "text": format!("Got {files}.") });
    session.call("act", json!({ "commands": [shown] })).await.ok();
}

#[tokio::test]
async fn reaches_visible_and_hidden_inputs_and_choosers() {
    let framed = "<script>document.write(`<iframe src='//localhost:${location.port}/' width=900></iframe>`)</script>";
    let (site, session) = visit(&[("/", FORM), ("/framed", framed)]).await;
    for path in ["/", "/framed"] {
        let page = go(&session, &site.url(path)).await.ok();
        for target in [
            json!({ "ref": page.id_of("Plain") }),
            json!({ "text": "Styled" }),
            json!({ "selector": "#bare" }),
            json!({ "text": "Browse" }),
            json!({ "text": "Detached" }),
        ] {
            let content = unique("content");
            upload(&session, target, &[&stored(&session, "Größe 1.txt", &content).await]).await.ok();
            page_gets(&session, &format!("Größe 1.txt text/plain {content}")).await;
        }
    }
}

#[tokio::test]
async fn takes_several_files_and_earlier_downloads() {
    let (site, session) = visit(&[("/", FORM)]).await;
    let fetched = go(&session, &site.url("/download?name=a.txt")).await.ok().event("download")["file_id"].clone();
    let namesake = stored(&session, "a.txt", "second").await;
    upload(&session, json!({ "text": "Styled" }), &[&fetched, &namesake]).await.ok();
    page_gets(&session, "a.txt text/plain fixture download + a.txt text/plain second").await;
    upload(&session, json!({ "text": "Plain" }), &[&fetched, &namesake]).await.refused("invalid_request");
}

#[tokio::test]
async fn refuses_what_cannot_take_the_file() {
    let (_site, session) = visit(&[("/", FORM)]).await;
    let file = stored(&session, "a.txt", "a").await;
    upload(&session, json!({ "text": "Locked", "timeout_ms": 0 }), &[&file]).await.refused("element_disabled");
    upload(&session, json!({ "text": "Inert" }), &[&file]).await.refused("element_not_editable");
    upload(&session, json!({ "text": "Folder" }), &[&file]).await.refused("element_not_editable");
    upload(&session, json!({ "text": "Picker" }), &[&file]).await.refused("not_supported");
    let foreign = fresh_client().await.send_file("theirs.txt", "private").await.ok();
    upload(&session, json!({ "text": "Plain" }), &[&foreign["file_id"]]).await.refused("not_found");
    upload(&session, json!({ "text": "Plain" }), &[&json!("/srv/report.txt")]).await.refused("invalid_request");
    session.click("Browse").await.lacks("Got").event("file_chooser");
}

#[tokio::test]
async fn a_dropped_file_never_becomes_a_page_whatever_the_page_does() {
    let zone = "<p ondragover='event.preventDefault()' ondrop='event.stopImmediatePropagation()'>Zone</p>";
    let (site, client) = (Site::with_pages(&[("/", zone)]).await, common_client().await);
    let file = client.send_file("page.html", "<title>Opened</title><h1>Opened</h1>").await.ok();
    for browser in client.get("/v1/browsers").await.list("browsers") {
        let session = client.open_with(json!({ "url": site.url("/"), "browser_id": browser["browser_id"] })).await;
        let upload = json!({ "action": "upload", "text": "Zone", "file_ids": [file["file_id"]] });
        session.call("act", json!({ "commands": [upload] })).await.refused("element_not_editable");
        for tab in session.call("list_tabs", json!({})).await.ok().list("tabs") {
            let seen = session.call("snapshot", json!({ "tab_id": tab["tab_id"] })).await;
            assert!(!seen.text().contains("Opened"), "{seen:?}");
        }
    }
}
