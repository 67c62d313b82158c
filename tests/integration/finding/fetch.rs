//! From an address to its text in one call.

use axum::{Router, http::header, routing::get};
use futures_util::future::join_all;

use super::*;

async fn fetch(client: &Client, url: &str, mut body: Value) -> Reply {
    (body["url"], body["timeout_ms"]) = (url.into(), 60_000.into());
    client.post("/v1/fetch", body).await
}

fn article() -> String {
    let prose = "<p>The ferry left the harbour at dawn, and, as on every day since May, it carried post, bread and a few visitors.".repeat(4);
    format!(
        "<title>Ferry</title><div class=top><a href=/a>Home</a> <a href=/b>Sport</a></div><div id=cookieBanner>We use biscuits</div>
         <div class=story><h1>The ferry</h1><div>{prose}<div class=ad-slot>Buy hats</div><h2>Fares</h2>
         <table><tr><th>Day<th>Fare<tr><td>Monday<td>4.50</table><ul><li><a href=/times>Timetable</a></ul><ol start=3><li>Board<li>Pay</ol>{prose}</div></div>
         <section id=comments><p>First! And what a long comment this is, with commas, too, and more.</section><footer>Imprint</footer>"
    )
}

#[tokio::test]
async fn a_page_comes_in_each_format_and_leaves_a_closed_session_in_the_record() {
    let (site, client) = (Site::with_pages(&[("/", &article())]).await, fresh_client().await);
    let formats = json!({ "formats": ["markdown", "html", "links", "screenshot", "pdf"] });
    let page = fetch(&client, &site.url("/redirect?to=/"), formats).await.ok();
    assert_eq!((page.str("url"), page.str("title")), (site.url("/").as_str(), "Ferry"));
    assert!(page["http_status"] == 200 && page["next_offset"].is_null() && page["settled"].is_boolean());
    assert!(page.str("content").contains("| Monday | 4.50 |") && page.str("content").contains("Imprint"));
    assert!(page.str("html").contains("<h2>Fares</h2>") && page["links"][0]["url"] == site.url("/a"));
    assert!(client.get(page.str("screenshot_path")).await.ok().body.starts_with(b"\x89PNG"));
    assert!(client.get(page.str("file_path")).await.ok().body.starts_with(b"%PDF"));

    let path = format!("/v1/sessions/{}", page.str("session_id"));
    assert_eq!(client.get(&path).await.ok()["close_reason"], "closed");
    assert_eq!(client.get(&format!("{path}/timeline")).await.ok()["steps"][0]["tool"], "fetch");
    assert_eq!(client.get("/v1/usage?from=2020-01-01T00:00:00Z").await.ok()["period"]["sessions"], 1);
    assert_eq!(fetch(&client, &site.url("/status?code=404"), json!({})).await.ok()["http_status"], 404);
    fetch(&client, &site.url("/"), json!({ "allowed_domains": ["shop.test"] })).await.refused("egress_blocked");
    fetch(&client, &site.url("/"), json!({ "cdp": true })).await.refused("invalid_request");
    assert!(client.get("/v1/sessions?status=open").await.ok().list("sessions").is_empty());
}

#[tokio::test]
async fn main_content_is_the_whole_article_and_nothing_around_it() {
    let strict = (
        [(header::CONTENT_SECURITY_POLICY, "require-trusted-types-for 'script'")],
        axum::response::Html("<nav>Menu</nav>Hello"),
    );
    let source = r#"{"a_b": ["*x*", 1]}"#;
    let json = ([(header::CONTENT_TYPE, "application/json")], source);
    let routes = Router::new().route("/bare", get(strict)).route("/data", get(json));
    let (site, client) = (Site::builder().page("/", &article()).routes(routes).start().await, common_client().await);
    let main = json!({ "main_content": true });
    let read = client.open(&site.url("/")).await.call("read", main.clone()).await.ok();
    let content = read.str("content");
    assert!(
        ["# The ferry", "## Fares", "| Monday | 4.50 |", "Timetable", "4. Pay"].iter().all(|it| content.contains(it)),
        "{content}"
    );
    assert!(!["Sport", "biscuits", "hats", "First!", "Imprint"].iter().any(|it| content.contains(it)), "{content}");
    assert_eq!(fetch(&client, &site.url("/"), main.clone()).await.ok()["content"], content);

    let bare = fetch(&client, &site.url("/bare"), main.clone()).await.ok();
    assert!(bare.str("content").contains("Menu") && bare.str("note").contains("no main part"), "{bare:?}");
    assert_eq!(fetch(&client, &site.url("/data"), main).await.ok()["content"], source);
    client.open(&site.url("/data")).await.snapshot().await.lacks("Pretty");
}

#[tokio::test]
async fn later_parts_come_from_any_node_without_a_load_and_only_to_the_same_caller() {
    let (site, database) = (Site::with_pages(&[("/", &article())]).await, Database::create().await);
    let node = || Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start();
    let (first, second) = tokio::join!(node(), node());
    let (client, url) = (first.fresh_client(), site.url("/"));
    let whole = fetch(&client, &url, json!({})).await.ok();
    let (mut joined, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let at = client.at(if joined.is_empty() { &first.url } else { &second.url });
        let part = fetch(&at, &url, json!({ "offset": offset, "max_chars": 300 })).await.ok();
        joined.push_str(part.str("content"));
        offset = part["next_offset"].clone();
    }
    assert_eq!((joined.as_str(), site.requests_to("/").len()), (whole.str("content"), 2));

    let token = async |bounds| client.with_token(client.post("/v1/tokens", bounds).await.ok().str("token"));
    let later = json!({ "offset": 300 });
    fetch(&token(json!({ "allowed_domains": ["shop.test"] })).await, &url, later.clone())
        .await
        .refused("egress_blocked");
    fetch(&token(json!({ "tools": ["click"] })).await, &url, later.clone()).await.refused("forbidden");
    fetch(&token(json!({ "tools": ["fetch"] })).await, &url, json!({ "formats": ["pdf"] })).await.refused("forbidden");
    assert!(fetch(&first.fresh_client(), &url, later).await.ok().str("note").contains("loaded again"));
}

#[tokio::test]
async fn an_address_that_is_a_file_gives_its_text_with_the_profiles_login() {
    let sign_in = ([(header::SET_COOKIE, "user=ada; Max-Age=600")], axum::response::Html("Welcome"));
    let site = Site::builder().folder("tests/documents").routes(Router::new().route("/in", get(sign_in))).start().await;
    let (client, profile) = (fresh_client().await, json!({ "profile": "shop" }));
    fetch(&client, &site.url("/in"), profile.clone()).await.ok();
    let file = fetch(&client, &site.url("/orders.xlsx"), profile).await.ok();
    assert!(file.str("content").contains("| Latches | 12 |") && file["title"] == "orders.xlsx", "{file:?}");
    assert_eq!(site.wait_for("/orders.xlsx").await.header("cookie"), Some("user=ada"));
    client.get(file.str("file_path")).await.ok();
    let scan = client
        .call_over_mcp("browser_fetch", json!({ "url": site.url("/scan.pdf"), "page": 1, "timeout_ms": 60_000 }))
        .await;
    assert_eq!(scan["result"]["content"][1]["type"], "image", "{scan:?}");
    fetch(&client, &site.url("/locked.pdf"), json!({})).await.refused("unreadable_file");
}

#[tokio::test]
async fn past_the_quota_fetches_wait_their_turn() {
    let (site, service) = (Site::with_pages(&[("/", "Hello")]).await, shared_service().await);
    let (client, url) = (service.fresh_client(), site.url("/"));
    service.set_quota(&client, json!({ "max_sessions": 1 })).await.ok();
    for reply in join_all((0..4).map(|_| fetch(&client, &url, json!({})))).await {
        assert_eq!(reply.ok()["content"], "Hello");
    }
    service.set_quota(&client, json!({ "max_sessions": 0 })).await.ok();
    fetch(&client, &url, json!({})).await.refused("tenant_suspended");
}
