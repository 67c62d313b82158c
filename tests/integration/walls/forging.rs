//! Text from pages and callers stays text in logs and headers.

use axum::{Router, http::header, routing::get};
use reqwest::Method;

use super::{everything_stored, target, upload};
use crate::support::{Reply, Service, Value, common_client, json, unique};

const NOISY_PAGE: &str = r#"<input aria-label=Field><script>
    const line = 'page-text\r\n{"level":"ERROR","message":"page-text"}\n\x1b[2J\0';
    document.title = line;
    console.error(line);
    fetch(`/${line}`);
    alert(line);
    throw new Error(line);
    </script>"#;

#[tokio::test]
async fn the_log_holds_no_page_text_or_secret_and_a_caller_cannot_add_a_line_or_field() {
    let site = target::site().page("/page-text", NOISY_PAGE).start().await;
    let (tenant, id) = (r#"a"}\n{"tenant":"b"#, "x\" tenant=\"forged\"}:\t\\");
    for format in ["text", "json"] {
        let service = Service::builder().env("TABYARD_LOG", "debug").env("TABYARD_LOG_FORMAT", format);
        let service = service.env("TABYARD_WARM_CONTEXTS", "0").start().await;
        let client = service.client(tenant);
        let session = client.open(&site.url("/page-text")).await;
        session.type_into("Field", "typed-text").await;
        session.call("click", json!({ "element": "typed-text\nforged", "timeout_ms": 0 })).await;
        session.call("typed-text%0Aforged", json!({})).await.refused("not_found");
        session.call("snapshot", json!({ "typed-text\n": 1 })).await.refused("invalid_request");
        let request = client.request(Method::DELETE, &session.path()).header("x-request-id", id);
        assert_eq!(Reply::of(request).await.ok().header("x-request-id"), Some(id));

        let logs = service.logs();
        for secret in ["page-text", "typed-text", "\x1b", &client.token] {
            assert!(!logs.contains(secret), "{secret} is in:\n{logs}");
        }
        assert!(!everything_stored(service.database()).await.contains("typed-text"));
        if format == "json" {
            let lines: Vec<Value> = logs.lines().map(|line| line.parse().unwrap()).collect();
            let request = &lines.iter().rfind(|line| line["method"] == "DELETE").unwrap()["span"];
            assert_eq!([&request["id"], &request["tenant"], &request["session"]], [id, tenant, &session.id]);
        } else {
            assert!(logs.lines().all(|line| line.starts_with("20")), "{logs}");
            assert!(logs.contains(&format!("id={id:?} tenant={tenant:?}")), "{logs}");
        }
    }
}

#[tokio::test]
async fn a_file_s_name_cannot_add_a_header_or_a_parameter() {
    const DISPOSITION: &str = "attachment; filename*=UTF-8''a%22%3B%20b=%0D%0AX-Forged%3A%201.html";
    let named = get(async || ([(header::CONTENT_DISPOSITION, DISPOSITION)], "<script>alert(1)</script>"));
    let site = target::site().routes(Router::new().route("/named", named)).start().await;
    let client = common_client().await;
    let session = client.open(&site.url(&target::page("<a href=/named>Save</a>"))).await;
    let saved =
        session.call("click", json!({ "element": "Save", "settle_ms": 30_000, "timeout_ms": 30_000 })).await.ok();
    let uploaded = upload(&client, "a\"; b=\t%0D%0AX-Forged: 1.html", vec![0]).await.ok();
    for path in [saved.event("download")["file_path"].as_str().unwrap(), uploaded.str("file_path")] {
        let file = client.get(path).await.ok();
        let disposition = file.header("content-disposition").unwrap();
        assert_eq!((disposition.matches('"').count(), disposition.matches(';').count()), (2, 2), "{disposition}");
        assert!(disposition.starts_with("attachment;") && file.header("x-forged").is_none());
        assert!(file.header("content-security-policy").unwrap().contains("sandbox"));
    }
}

#[tokio::test]
async fn an_open_option_cannot_add_a_header_to_a_page_s_requests() {
    let (site, client, forged) = (target::site().start().await, common_client().await, "a\r\nX-Forged: 1");
    let cookie = json!({ "cookies": [{ "name": unique("cookie"), "value": forged, "domain": "127.0.0.1" }] });
    for (field, value) in [("user_agent", json!(forged)), ("locale", json!(forged)), ("storage_state", cookie)] {
        let body = json!({ "url": site.url(&target::page("Start")), field: value });
        assert!(client.post("/v1/sessions", body).await.refused("invalid_request").str("detail").contains(field));
    }
    client.open(&site.url(&format!("{} HTTP/1.1\r\n{forged}", target::page("Start")))).await;
    assert!(site.wait_for("/page").await.header("x-forged").is_none());
}
