//! More work than a node can do, and callers who leave.

use futures_util::future::join_all;
use nix::sys::signal::Signal;

use super::lean_service;
use crate::support::*;

const COUNTER: &str = "<button onclick=\"fetch('/count' + location.search, { method: 'POST' })\">Count</button>";

async fn counting_site() -> Site {
    Site::with_pages(&[("/", COUNTER), ("/count", "")]).await
}

#[tokio::test]
async fn what_would_wait_too_long_is_refused_untouched_and_an_open_goes_to_another_node() {
    let (site, database) = (counting_site().await, Database::create().await);
    let node = lean_service().database(&database).env("TABYARD_CORES", "1").env("TABYARD_MAX_QUEUE_DELAY", "1ms");
    let node = node.start().await;
    let (client, mut sessions) = (node.fresh_client(), Vec::new());
    for number in 0..8 {
        sessions.push(client.open(&site.url(&format!("/?{number}"))).await);
    }
    let batch =
        json!({ "commands": [{ "action": "click", "text": "Count" }], "timeout_ms": 60_000, "settle_ms": 60_000 });
    let crowd = async || join_all(sessions.iter().map(|session| session.call("act", batch.clone()))).await;
    let replies = crowd().await;
    assert!(replies.iter().any(|it| it.status == 200) && replies.iter().any(|it| it.status == 503));
    for (number, reply) in replies.into_iter().enumerate() {
        let clicks = site.requests_to("/count").iter().filter(|seen| seen.query == number.to_string()).count();
        assert_eq!(clicks, usize::from(reply.status == 200), "{reply:?}");
        if reply.status != 200 {
            let refusal = reply.refused("at_capacity");
            assert!(refusal["effect"] == "none" && refusal.header("retry-after").is_some());
        }
    }
    until("a lone node to say that it is overloaded", async || {
        crowd().await;
        client.get("/readyz").await.ok()["overloaded"] == true
    })
    .await;

    let other = lean_service().database(&database).start().await;
    until("it to leave new work to the other", async || {
        crowd().await;
        client.get("/readyz").await.status == 503
    })
    .await;
    join_all((0..6).map(|_| client.open_with(json!({ "url": site.url("/"), "timeout_ms": 60_000 })))).await;
    assert!(other.logs().contains("status=201"), "{}", other.logs());
}

#[tokio::test]
async fn a_call_whose_caller_has_left_before_its_turn_is_dropped_unless_it_has_a_key() {
    let (site, client) = (counting_site().await, common_client().await);
    let session = client.open(&site.url("/")).await;
    let running = async || session.call("watch", json!({})).await.ok().list("running").len();
    let queue = async |tool: &str, body: &str, header: &str| {
        let (before, line) = (running().await, format!("POST {}/{tool}", session.path()));
        let mut socket =
            Socket::request(&client, &line, &format!("Content-Length: {}\r\n{header}", body.len())).await.unwrap();
        socket.send(body).await;
        until("the call to arrive", async || running().await > before).await;
        socket
    };
    // Only an MCP call or a person's stops once it has begun.
    let first = queue("act", r#"{"commands": [{"action": "wait", "ms": 60000}]}"#, "X-Tabyard-Cancellable: 1").await;
    drop(queue("click", r#"{"element": "Count"}"#, &format!("Idempotency-Key: {}", session.id)).await);
    drop(queue("click", r#"{"element": "Count"}"#, "").await);
    until("the last to be dropped", async || running().await == 2).await;
    drop(first);
    until("the others to end", async || running().await == 0).await;
    assert_eq!(site.requests_to("/count").len(), 1);
}

#[tokio::test]
async fn a_burst_of_connections_waits_for_a_node_that_is_not_running_just_then() {
    allow_many_files();
    let service = lean_service().start().await;
    let client = service.fresh_client();
    service.signal(Signal::SIGSTOP);
    let connecting = join_all((0..500).map(|_| Socket::request(&client, "GET /healthz", "")));
    let sockets = tokio::time::timeout(PATIENCE, connecting).await.expect("the backlog is full");
    service.signal(Signal::SIGCONT);
    for socket in sockets {
        assert_eq!(socket.unwrap().status().await, 200);
    }
}
