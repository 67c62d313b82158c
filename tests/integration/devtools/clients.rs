use super::*;

/// Each session lives on the first node, and its client reaches it through the second.
async fn run_through_another_node(name: &str, browser_id: Option<&str>) {
    let first = Service::builder().env("TABYARD_WARM_CONTEXTS", "1").start().await;
    let second = Service::builder().database(first.database()).env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let (site, client) = (desk().await, scripter(&first));
    let tests = node(&format!("tests/web/devtools/{name}.test.js")).env("SITE_URL", site.url(""));
    let tests = tests.env("TABYARD_URL", &first.url).env("TABYARD_TOKEN", &client.token);
    tests.env("SECOND_NODE_URL", &second.url).env("BROWSER_ID", browser_id.unwrap_or_default()).run().await;
    assert_eq!(site.requests_to("/sign-in").len(), 1);
    assert_eq!(site.wait_for("/hit").await.query, "from=frame");
    assert!(site.requests_to("/made-up").is_empty());
}

#[tokio::test]
async fn playwright_drives_a_session() {
    run_through_another_node("playwright", None).await;
}

#[tokio::test]
async fn puppeteer_drives_a_session_in_each_browser() {
    for browser in fresh_client().await.get("/v1/browsers").await.ok().list("browsers") {
        run_through_another_node("puppeteer", browser["browser_id"].as_str()).await;
    }
}

#[tokio::test]
async fn playwright_for_python_drives_a_session() {
    let (site, client) = (desk().await, scripter(shared_service().await));
    let session = open_for_scripts(&client, &site.url("/index.html"), json!({})).await;
    let file_id = python("tests/devtools/script.py").arg(session.opened.str("cdp_url")).arg(site.url("")).run().await;
    assert_eq!(client.get(&format!("/v1/files/{}", file_id.trim())).await.ok().text(), "fixture download\n");
    session.snapshot().await.shows("You are ada");
}
