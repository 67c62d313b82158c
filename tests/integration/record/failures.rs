use super::*;

const TROUBLES: &str = r#"<a href="/none">Missing</a> <a href="/drop">Dead</a>
    <button onclick="fetch('/status?code=503', { method: 'POST' })">Save</button>
    <button onclick="fetch('/keep', { method: 'POST' })">Keep</button>"#;

async fn failures(session: &Session) -> Value {
    timeline(session).await.list("steps").iter().map(|step| step["failure"].clone()).collect()
}

async fn failed_steps(session: &Session) -> Value {
    session.client.get(&session.path()).await.ok()["failed_steps"].clone()
}

#[tokio::test]
async fn a_step_fails_by_its_call_its_page_or_its_write() {
    let site = Site::with_pages(&[("/", TROUBLES)]).await;
    let session = fresh_client().await.open(&site.url("/")).await;
    let click = |element: &str| json!({ "element": element, "settle_ms": 30_000 });
    session.call("click", click("Keep")).await.ok();
    assert_eq!(failed_steps(&session).await, 0);
    session.call("click", json!({ "element": "Nothing", "timeout_ms": 0 })).await.refused("element_not_found");
    session.call("click", click("Save")).await.ok();
    session.click("Missing").await;
    session.snapshot().await;
    session.call("navigate", json!({ "history": "back" })).await.ok();
    session.call("click", click("Dead")).await.refused("navigation_failed");
    session.close().await;

    let expected =
        json!([null, null, "element_not_found", "write_failed", "http_error", null, null, "navigation_failed", null]);
    assert_eq!((failures(&session).await, failed_steps(&session).await), (expected, json!(4)));
    assert!(timeline(&session).await["steps"][4]["error"].is_null(), "the call itself succeeded");
}

#[tokio::test]
async fn sessions_are_listed_by_failure_and_by_when_they_were_opened() {
    let (site, client) = (Site::with_pages(&[("/", TROUBLES)]).await, fresh_client().await);
    let mut sessions = Vec::new();
    for (bot, path) in [("a", "/none"), ("b", "/"), ("c", "/none")] {
        sessions.push(client.open_with(json!({ "url": site.url(path), "bot_id": bot })).await);
    }
    let bots = async |query: &str| {
        let listed = client.get(&format!("/v1/sessions?{query}")).await.ok();
        let row = |it: &Value| format!("{}{}", it["bot_id"].as_str().unwrap(), it["failed_steps"]);
        listed.list("sessions").iter().map(row).collect::<String>()
    };
    let record = client.get(&sessions[1].path()).await;
    let middle = record.str("created_at");
    for (query, expected) in [
        ("failed=true".to_owned(), "c1a1"),
        ("failed=false".to_owned(), "b0"),
        ("failed=&from=&to=".to_owned(), "c1b0a1"),
        (format!("from={middle}"), "c1b0"),
        (format!("to={middle}"), "a1"),
        (format!("from={}&failed=true", middle.replace('Z', "+00:00")), "c1"),
        (format!("from={middle}&to={middle}"), ""),
        ("from=0000-01-01T00:00:00%2B23:59&to=9999-12-31T23:59:59-23:59".to_owned(), "c1b0a1"),
    ] {
        assert_eq!(bots(&query).await, expected, "{query}");
    }
    let cursor = client.get("/v1/sessions?failed=true&limit=1").await.str("next_cursor").to_owned();
    assert_eq!(bots(&format!("failed=true&cursor={cursor}")).await, "a1");
    for (name, value) in [("failed", "maybe"), ("from", "yesterday"), ("to", "2027-01-31")] {
        let refusal = client.get(&format!("/v1/sessions?{name}={value}")).await.refused("invalid_request");
        assert!(refusal.str("detail").starts_with(name), "{refusal:?}");
    }
}

#[tokio::test]
async fn an_error_page_in_an_earlier_releases_step_is_counted_once() {
    let (site, database) = tokio::join!(Site::start(), Database::create());
    let node = || Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start();
    let first = node().await;
    let session = first.client("acme").open(&site.url("/none")).await;
    session.call("click", json!({ "element": "Nothing", "timeout_ms": 0 })).await;
    session.close().await;
    // As the migration leaves them.
    database.sql("update steps set outcome = error; update sessions set failed_steps = 1").await;
    let expected = json!(["http_error", "element_not_found", null]);
    assert_eq!(failures(&session).await, expected);

    let _later = tokio::join!(node(), node());
    let unjudged = "select count(*) from steps where outcome is null";
    until("the steps to be judged", async || database.value(unjudged).await == "0").await;
    assert_eq!((failures(&session).await, failed_steps(&session).await), (expected, json!(2)));
}
