use super::{column, showing};
use crate::support::*;

async fn texts(session: &Session, filter: Value) -> Value {
    column(session.call("console", filter).await.ok().list("messages"), "text")
}

#[tokio::test]
async fn the_console_starts_before_the_first_script_and_can_be_filtered() {
    let page =
        "<script>console.log('first', 1, {a: 2}, [3]); console.warn('%s of %d%c', 'two', 3, 'color: red')</script>
        <script>throw 'thrown'</script>";
    let (session, _site) = showing(page).await;
    assert_eq!(texts(&session, json!({})).await, json!(["first 1 {a: 2} [3]", "two of 3", "Uncaught \"thrown\""]));
    assert_eq!(texts(&session, json!({"levels": ["log", "warn"], "limit": 1})).await, json!(["two of 3"]));
    session.call("act", json!({"commands": [{"action": "clearconsole"}]})).await.ok();
    assert_eq!(texts(&session, json!({})).await, json!([]));
}

#[tokio::test]
async fn frames_and_workers_are_logged_too() {
    let host = "<body><script>
        document.body.innerHTML = `<iframe src=//localhost:${location.port}/framed></iframe>`;
        new Worker(URL.createObjectURL(new Blob([`console.log('worker'); fetch('${origin}/status?from=worker')`])))
    </script>";
    let framed = "<script>console.log('frame'); fetch('/status?from=frame'); Promise.reject(Error('lost'))</script>";
    let site = Site::with_pages(&[("/", host), ("/framed", framed)]).await;
    let session = common_client().await.open(&site.url("/")).await;
    until("both to be logged", async || {
        let said = texts(&session, json!({})).await.to_string();
        let asked = session.call("network", json!({"url_contains": "from="})).await.ok();
        ["\"worker\"", "\"frame\"", "Error: lost"].iter().all(|text| said.contains(text))
            && column(asked.list("requests"), "status") == json!([200, 200])
    })
    .await;
}

#[tokio::test]
async fn the_network_log_has_every_hop_and_failure() {
    let (session, site) = showing("<link rel=icon href=data:,>").await;
    session.evaluate("await (await fetch('/redirect?to=/status?code=404', {method: 'POST'})).text()").await;
    session.evaluate("await fetch('/hang', {signal: AbortSignal.timeout(50)}).catch(() => {})").await;
    let log = eventually("the last request to end", async || {
        Some(session.call("network", json!({})).await.ok()).filter(|log| log["requests"][3]["error"].is_string())
    })
    .await;
    let requests = log.list("requests");
    assert_eq!(column(requests, "status"), json!([200, 302, 404, null]));
    assert_eq!(column(requests, "method"), json!(["GET", "POST", "GET", "GET"]));
    assert_eq!(column(requests, "type"), json!(["document", "fetch", "fetch", "fetch"]));
    assert_eq!(requests[0]["url"], site.url("/"));
    assert!(requests.iter().all(|request| request["duration_ms"].is_u64()), "{log:?}");
}
