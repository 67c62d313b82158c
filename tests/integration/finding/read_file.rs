use std::io::Write;

use super::*;

async fn read_sent(session: &Session, name: &str, bytes: impl Into<Vec<u8>>, mut body: Value) -> Reply {
    body["file_id"] = session.client.send_file(name, bytes).await.ok()["file_id"].clone();
    session.call("read_file", body).await
}

/// A PDF of one page whose content is the first of these streams. Each is an object, numbered from 4.
fn pdf(resources: &str, streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<<{resources}>>>> endobj\n"
    )
    .into_bytes();
    for (number, (entries, bytes)) in (4..).zip(streams) {
        writeln!(file, "{number} 0 obj <<{entries}/Length {}>> stream", bytes.len()).unwrap();
        file.extend(bytes.iter().chain(b"\nendstream endobj\n"));
    }
    file.extend(b"trailer <</Root 1 0 R>>\n%%EOF\n");
    file
}

#[tokio::test]
async fn a_download_is_read_in_pages_that_join_up() {
    let (session, _site) = showing("<a href=/download?name=export.csv>Export</a>").await;
    let download = session.click("Export").await.event("download").clone();
    for id in [&download["file_id"], &download["file_path"]] {
        let file = session.call("read_file", json!({ "file_id": id })).await.ok();
        assert_eq!((file.str("name"), file.str("content")), ("export.csv", "fixture download\n"));
        assert!(file["next_offset"].is_null());
    }

    let text = "Zoë;東京;😀\r\n".repeat(30);
    let id = session.client.send_file("a.csv", format!("\u{feff}{text}")).await.ok()["file_id"].clone();
    let (mut joined, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let page = session.call("read_file", json!({ "file_id": id, "offset": offset, "max_chars": 64 })).await.ok();
        assert!(page.str("content").chars().count() <= 64);
        joined.push_str(page.str("content"));
        offset = page["next_offset"].clone();
    }
    assert_eq!(joined, text);
    assert!(read_sent(&session, "old.txt", b"caf\xe9", json!({})).await.ok().str("note").contains("UTF-8"));
}

#[tokio::test]
async fn a_printed_page_reads_back_with_its_lines_and_pages() {
    let page = "<meta charset=utf-8><h1>Invoice</h1><p>Zoë's office owes 42.50 €<br>by Friday
        <table style='break-before: page'><tr><td>Kettle<td>30.00<tr><td>Tea<td>12.50</table>";
    let (session, _site) = showing(page).await;
    let id = session.call("pdf", json!({})).await.ok()["file_id"].clone();
    let file = session.call("read_file", json!({ "file_id": id, "timeout_ms": 30_000 })).await.ok();
    let lines: Vec<_> = file.str("content").lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(lines, ["Invoice", "Zoë's office owes 42.50 €", "by Friday", "[page 2]", "Kettle 30.00", "Tea | 12.50"]);
}

#[tokio::test]
async fn what_cannot_be_read_is_named() {
    let (session, _site) = showing("<p>Page").await;
    for (name, bytes, cause) in [
        ("photo.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(), "image/png"),
        ("cut.pdf", b"%PDF-1.7\n1 0 obj <</Type/Cat".to_vec(), "damaged"),
        ("scan.pdf", pdf("", &[("", b"0 0 9 9 re f")]), "no text layer"),
    ] {
        let refusal =
            read_sent(&session, name, bytes, json!({ "timeout_ms": 30_000 })).await.refused("unreadable_file");
        assert!(refusal.status == 422 && refusal.str("detail").contains(cause), "{refusal:?}");
    }
    session.call("read_file", json!({ "file_id": "report.pdf" })).await.refused("invalid_request");
    let foreign = fresh_client().await.send_file("theirs.txt", "theirs").await.ok();
    session.call("read_file", json!({ "file_id": foreign["file_id"] })).await.refused("not_found");
}

#[tokio::test]
async fn a_pdf_that_takes_endless_time_or_memory_costs_only_its_own_call() {
    let (session, _site) = showing("<p>Page").await;
    // Each of twelve forms draws the next one twenty times.
    let names: String = (5..17).map(|number| format!("/F{number} {number} 0 R")).collect();
    let drawings: Vec<_> = (5..18).map(|next| format!("/F{next} Do ").repeat(20)).collect();
    let forms: Vec<_> = drawings.iter().map(|it| ("/Subtype/Form/BBox[0 0 9 9]", it.as_bytes())).collect();
    let endless = pdf(&format!("/XObject<<{names}>>"), &forms);
    let refusal = read_sent(&session, "slow.pdf", endless, json!({ "page": 1, "timeout_ms": 1000 }))
        .await
        .refused("unreadable_file");
    assert!(refusal.str("detail").contains("took more than"), "{refusal:?}");

    // Each pair of bytes 0x81 unpacks to 128 more, so that three layers make 1 GB of 4 kB. The rest ends each layer.
    let runs = [[0x81; 4096].as_slice(), &[2, 0, 0x80, 0x80, 0x80]].concat();
    let packed = pdf("", &[("/Filter[/RunLengthDecode/RunLengthDecode/RunLengthDecode]", &runs)]);
    let refusal = read_sent(&session, "big.pdf", packed, json!({ "page": 1, "timeout_ms": 30_000 }))
        .await
        .refused("unreadable_file");
    assert!(refusal.str("detail").contains("memory"), "{refusal:?}");

    let font = "/Font<</H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>";
    let plain = pdf(font, &[("", b"BT /H 12 Tf 50 700 Td [(Still)-300(here)] TJ ET")]);
    assert_eq!(
        read_sent(&session, "ok.pdf", plain, json!({ "timeout_ms": 30_000 })).await.ok()["content"],
        "Still here"
    );
}
