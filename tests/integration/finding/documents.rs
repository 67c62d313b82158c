//! The files of `tests/documents`.

use std::io::Write;

use super::*;

async fn read_document(session: &Session, name: &str, mut body: Value) -> Reply {
    let bytes = std::fs::read(project_path("tests/documents").join(name)).unwrap();
    (body["file_id"], body["timeout_ms"]) =
        (session.client.send_file(name, bytes).await.ok()["file_id"].clone(), 30_000.into());
    session.call("read_file", body).await
}

#[tokio::test]
async fn tables_forms_columns_and_office_files_read_as_a_person_reads_them() {
    let (session, _site) = showing("<p>Page").await;
    let workbook = ["## Orders", "| Hinges | 2031-04-17 | 340 |", "## Returns", "| Latches | 12 |"].as_slice();
    let hall = ["Hall hire", "| Gallery | 85 |"].as_slice();
    for (name, parts) in [
        (
            "statement.pdf",
            ["| Date | Description | Paid out | Paid in | Balance |", "|  | Salary |  | 619.98 |  |", "17"].as_slice(),
        ),
        ("rota.pdf", &["| Name | Mon | Tue | Wed | Thu | Fri |", "| Bob |  | Late |  |  | Early |"]),
        (
            "form.pdf",
            &["Name | Zoë Ann", "[ ] Red | [x] Green | [ ] Blue", "[ ] Small", "[x] Large", "Country | Germany"],
        ),
        ("columns.pdf", &["A title", "Line 0 of the left", "Line 29 of the left", "Line 0 of the right"]),
        ("orders.xlsx", workbook),
        ("orders.xls", workbook),
        ("orders.ods", workbook),
        ("hall.docx", hall),
        ("hall.odt", hall),
        ("hall.pptx", hall),
    ] {
        let read = read_document(&session, name, json!({})).await.ok();
        let positions: Option<Vec<_>> = parts.iter().map(|part| read.str("content").rfind(part)).collect();
        assert!(
            positions.is_some_and(|it| it.is_sorted()) && read["note"].is_null(),
            "{name}:\n{}",
            read.str("content")
        );
    }
}

#[tokio::test]
async fn what_a_files_text_leaves_out_is_named() {
    let (session, _site) = showing("<p>Page").await;
    let workbook = read_document(&session, "unfinished.xlsx", json!({})).await.ok();
    for left_out in ["hidden sheets", "hidden rows", "formulas", "comments"] {
        assert!(workbook.str("note").contains(left_out), "{workbook:?}");
    }
    let claim = read_document(&session, "claim.pdf", json!({})).await.ok();
    assert!(["120 45 300", "also has a picture"].iter().all(|it| claim.str("content").contains(it)), "{claim:?}");
    let scan = read_document(&session, "bare-scan.pdf", json!({})).await.refused("unreadable_file");
    assert!(scan.str("detail").contains("no text layer"), "{scan:?}");
}

#[tokio::test]
async fn hebrew_and_arabic_in_a_printed_page_read_in_their_own_order() {
    let lines = ["הספרייה סגורה (היום) ביום 15 שישי", "المكتبة مغلقة يوم الجمعة 12 مايو"];
    let (session, _site) = showing(&format!("<meta charset=utf-8><p dir=rtl>{}", lines.join("<p dir=rtl>"))).await;
    let id = session.call("pdf", json!({})).await.ok()["file_id"].clone();
    let read = session.call("read_file", json!({ "file_id": id, "timeout_ms": 30_000 })).await.ok();
    assert_eq!(read.str("content").lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(), lines);
}

#[tokio::test]
async fn a_scan_is_said_to_be_one_and_can_be_seen() {
    let (session, _site) = showing("<p>Page").await;
    let read = read_document(&session, "scan.pdf", json!({})).await.ok();
    let mark = "is a scan or a picture, with this text on it]";
    let expected = format!("[page 1 {mark}\nReceived 17 April\n\n[page 2 {mark}\nThe deposit is 740 euros");
    assert!(read.str("content").starts_with(&expected) && read.str("note").contains("page"), "{read:?}");

    let page = read_document(&session, "scan.pdf", json!({ "page": 1 })).await.ok();
    let png = session.client.get(page.str("screenshot_path")).await.ok().body;
    let picture = image::load_from_memory(&png).unwrap().into_luma8();
    let is_inked =
        |rows: std::ops::Range<u32>| picture.enumerate_pixels().any(|(_, y, grey)| rows.contains(&y) && grey[0] < 100);
    assert!(picture.height() > 1_500 && is_inked(100..300) && !is_inked(400..1_400));
    assert!(
        read_document(&session, "scan.pdf", json!({ "page": 3 }))
            .await
            .refused("invalid_request")
            .text()
            .contains("1 to 2")
    );
}

#[tokio::test]
async fn a_locked_file_a_cut_one_and_one_that_unpacks_to_too_much_are_refused_by_their_cause() {
    let (session, _site) = showing("<p>Page").await;
    let locked = read_document(&session, "locked.pdf", json!({})).await.refused("unreadable_file");
    assert!(locked.str("detail").contains("password"), "{locked:?}");

    let workbook = std::fs::read(project_path("tests/documents/orders.ods")).unwrap();
    let mut bomb = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let row = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="10000"><text:p>x</text:p></table:table-cell></table:table-row>"#;
    let names = ["office", "table", "text"]
        .map(|it| format!(r#"xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0""#))
        .join(" ");
    let content = format!(
        "<office:document-content {names}><office:body><office:spreadsheet><table:table>{row}</table:table></office:spreadsheet></office:body></office:document-content>"
    );
    for (name, text) in [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)] {
        bomb.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        bomb.write_all(text.as_bytes()).unwrap();
    }
    for (bytes, cause) in [(workbook[..900].to_vec(), "damaged"), (bomb.finish().unwrap().into_inner(), "unpacks")] {
        let id = session.client.send_file("a.ods", bytes).await.ok()["file_id"].clone();
        let refusal =
            session.call("read_file", json!({ "file_id": id, "timeout_ms": 30_000 })).await.refused("unreadable_file");
        assert!(refusal.str("detail").contains(cause), "{refusal:?}");
    }
}
