use reqwest::Method;
use reqwest::multipart::{Form, Part};

use super::*;

#[tokio::test]
async fn a_stored_file_comes_back_unchanged_and_cannot_run() {
    let client = fresh_client().await;
    for name in ["page.html", "drawing.svg"] {
        let content = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
        let sent = client.send_file(name, content).await.ok();
        let served = client.get(sent.str("file_path")).await.ok();
        assert_eq!(served.text(), content);
        assert!(served.header("content-disposition").unwrap().starts_with(&format!("attachment; filename=\"{name}\"")));
        assert!(served.header("content-security-policy").unwrap().starts_with("sandbox;"));
        assert_eq!(served.header("x-content-type-options"), Some("nosniff"));

        fresh_client().await.get(sent.str("file_path")).await.refused("not_found");
        client.get(&format!("/v1/screenshots/{}", sent.str("file_id"))).await.refused("not_found");
        client.delete(&format!("/v1/screenshots/{}", sent.str("file_id"))).await.refused("not_found");
        client.delete(sent.str("file_path")).await.ok();
        client.get(sent.str("file_path")).await.refused("not_found");
    }
}

#[tokio::test]
async fn a_name_is_never_a_path() {
    let client = fresh_client().await;
    let (long, shortened) = ("é".repeat(300) + ".pdf", "é".repeat(98) + ".pdf");
    for (given, kept) in [("../../notes.txt", "notes.txt"), ("..", "file"), ("a/", "file"), (&long, &shortened)] {
        assert_eq!(client.send_file(given, "x").await.ok()["name"], kept);
    }
    client.post("/v1/files", json!({ "path": "/srv/report.txt" })).await.refused("invalid_request");
    let two = Form::new().part("a", Part::text("1").file_name("a")).part("b", Part::text("2").file_name("b"));
    for form in [two, Form::new().text("file", "/srv/report.txt")] {
        Reply::of(client.request(Method::POST, "/v1/files").multipart(form)).await.refused("invalid_request");
    }
}

#[tokio::test]
async fn an_upload_is_at_most_fifty_megabytes() {
    let client = fresh_client().await;
    assert_eq!(client.send_file("full.bin", vec![7; MAX_FILE_BYTES]).await.ok()["size"], MAX_FILE_BYTES);
    for excess in [1, 5 << 20] {
        let refused = client.send_file("over.bin", vec![7; MAX_FILE_BYTES + excess]).await.refused("too_large");
        assert!(refused.str("detail").contains("50 MB"));
    }
}

#[tokio::test]
async fn files_outlive_their_session_and_node_until_they_expire() {
    let mut service = Service::builder().start().await;
    let site = Site::with_pages(&[("/", "<a href=/download>Export</a>")]).await;
    let client = service.fresh_client();
    let session = client.open(&site.url("/")).await;
    let paths = [
        session.click("Export").await.event("download")["file_path"].clone(),
        session.call("screenshot", json!({})).await.ok()["screenshot_path"].clone(),
        client.send_file("a.txt", "a").await.ok()["file_path"].clone(),
    ];
    session.close().await;
    service.kill().await;

    let database = service.database();
    database.sql("update files set created_at = now() - interval '6 days 23 hours'").await;
    let next = Service::builder().database(database).start().await;
    for path in &paths {
        client.at(&next.url).get(path.as_str().unwrap()).await.ok();
    }
    database.sql("update files set created_at = now() - interval '7 days 1 hour'").await;
    for path in &paths {
        client.at(&next.url).get(path.as_str().unwrap()).await.refused("not_found");
    }

    let fresh = client.at(&next.url).send_file("b.txt", "b").await.ok();
    database.sql("update files set created_at = created_at - interval '2 hours'").await;
    let brief = Service::builder().database(database).env("TABYARD_RETENTION", "1h").start().await;
    client.at(&brief.url).get(fresh.str("file_path")).await.refused("not_found");
    until("expired files to be deleted", async || database.value("select count(*) from files").await == "0").await;
}
