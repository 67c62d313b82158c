//! A value that a format has wrapped, marked up, quoted, cut or encoded, and text that only looks like one.

use super::*;

const LONG: &str = "Xk7-Qz9\"Wm4-Jv2-Rb8-Ty5";
/// No form of the value leaves one of these.
const PIECES: [&str; 6] = ["Xk7", "Qz9", "Wm4", "Jv2", "Rb8", "Ty5"];

const FORMS: &str = r#"<input id=key aria-label=Key><main id=out></main><script>
    const add = (tag, properties) => out.appendChild(Object.assign(document.createElement(tag), properties));
    key.oninput = () => {
        const { value } = key;
        out.replaceChildren();
        add('p', { textContent: `Wrapped ${value} ends`, style: 'width: 60px; word-break: break-all' });
        add('p', { innerHTML: `Bold ${value.slice(0, 5)}<b>${value.slice(5, 13)}</b>${value.slice(13)} ends` });
        add('p', { innerHTML: `Link ${value.slice(0, 5)}<a href=/>${value.slice(5, 13)}</a>${value.slice(13)} ends` });
        add('p', { innerHTML: `Break ${value.slice(0, 13)}<br>${value.slice(13)} ends` });
        add('p', { textContent: `Head ${value.slice(0, 15)}... ends` });
        add('p', { textContent: `Tail ...${value.slice(8)} ends` });
        add('p', { textContent: `Basic ${btoa(`ada:${value}`)} ends` });
        const csv = `name,key\nada,"${value.replaceAll('"', '""')}"\n`;
        add('a', { href: URL.createObjectURL(new Blob([csv])), download: 'keys.csv', textContent: 'Export' });
    };
    </script>"#;

#[tokio::test]
async fn a_value_is_redacted_when_wrapped_marked_up_quoted_cut_or_encoded() {
    let (site, client) = (Site::with_pages(&[("/", FORMS)]).await, fresh_client().await);
    store(&client, &site, json!({ "fields": { "key": LONG } })).await;
    let session = client.open_with(json!({ "url": site.url("/"), "secrets": ["shop"] })).await;
    let typed = type_secret(&session, "Key", "shop.key").await.ok();
    let typed = typed.shows("Bold [redacted] ends").shows("Head [redacted]... ends").shows("Tail ...[redacted] ends");
    // Left of the Base64 are the user's name and the characters that the value shares with it or with the padding.
    let typed = typed.shows("Basic YWRhOl[redacted] ends");

    let read = session.call("read", json!({ "include_content": true })).await.ok();
    assert!(read.str("content").replace('\\', "").contains("Bold [redacted] ends"), "{read:?}");
    let text_of =
        async |id: &Value| session.call("read_file", json!({ "file_id": id, "timeout_ms": 30_000 })).await.ok();
    let csv = text_of(&session.click("Export").await.event("download")["file_id"]).await;
    assert_eq!(csv["content"], "name,key\nada,\"[redacted]\"\n");

    // A session without the secret prints it, as a site's own PDF would have it.
    let printer = client.open(&site.url("/")).await;
    printer.type_into("Key", LONG).await;
    let file = printer.call("pdf", json!({})).await.ok()["file_id"].clone();
    let plain = printer.call("read_file", json!({ "file_id": file, "timeout_ms": 30_000 })).await.ok();
    let wrapped = plain.str("content").split_once("Wrap").unwrap().1.split_once("Bold").unwrap().0;
    assert!(!wrapped.contains(LONG) && wrapped.replace('\n', "").contains(LONG), "it is not wrapped: {wrapped}");
    let pdf = text_of(&file).await;

    let found = session.call("find", json!({ "regex": "." })).await.ok();
    for reply in [typed, read, found, pdf] {
        let joined = reply.text().replace("\\n", "");
        assert!(PIECES.iter().all(|piece| !joined.contains(piece)), "{reply:?}");
    }
}

#[tokio::test]
async fn a_plain_value_is_redacted_elsewhere_only_once_it_has_been_typed() {
    let page =
        "<title>Report 2024</title><input aria-label=PIN><table><tr><th>Year<th>Sum<tr><td>2024<td>2024.50</table>
        <script>console.log(document.title); localStorage.seen = 1</script>";
    let (bank, client) = (Site::with_pages(&[("/", page)]).await, fresh_client().await);
    store(&client, &bank, json!({ "fields": { "pin": "2024" } })).await;
    let open = json!({ "url": bank.cross_site_url("/"), "secrets": ["shop"], "profile": "shop" });
    let session = client.open_with(open.clone()).await;
    let go = async |url: String| session.call("navigate", json!({ "url": url })).await.ok();
    let untouched = session.opened.clone().shows("2024.50");
    let tables = session.call("read", json!({ "mode": "tables" })).await.ok();
    for reply in [untouched, tables, session.call("console", json!({})).await.ok()] {
        assert!(reply.text().contains("2024") && !reply.text().contains("[redacted]"), "{reply:?}");
    }

    assert_eq!(go(bank.url("/")).await.shows("[redacted]").shows("2024.50")["title"], "Report [redacted]");
    assert_eq!(go(bank.cross_site_url("/")).await.lacks("[redacted]")["title"], "Report 2024");
    // The log still has what the secret's own origin wrote.
    assert!(!session.call("console", json!({})).await.ok().text().contains("Report 2024"));

    // Loading a profile's storage is no visit.
    session.close().await;
    let next = client.open_with(open).await;
    assert_eq!(next.opened["title"], "Report 2024");
    next.call("navigate", json!({ "url": bank.url("/") })).await.ok();
    type_secret(&next, "PIN", "shop.pin").await.ok();
    let elsewhere = next.call("navigate", json!({ "url": bank.cross_site_url("/") })).await.ok();
    assert_eq!(elsewhere.shows("2024.50")["title"], "Report [redacted]");
}
