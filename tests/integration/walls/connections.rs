//! Connections that do no work, and replies that nobody reads.

use std::time::Duration;

use futures_util::future::join_all;

use crate::support::*;

const MEGABYTE: usize = 1 << 20;
/// A little longer than a reader may stall.
const STALL: Duration = Duration::from_secs(33);

/// The two mostly wait for a deadline of the service's, so they run side by side.
#[tokio::test]
async fn strangers_and_stalled_readers_are_dropped() {
    allow_many_files();
    tokio::join!(strangers_are_bounded_dropped_and_hold_up_no_shutdown(), a_stalled_reader_is_dropped());
}

async fn strangers_are_bounded_dropped_and_hold_up_no_shutdown() {
    let builder = Service::builder().env("TABYARD_WARM_CONTEXTS", "0").env("TABYARD_DRAIN_TIMEOUT", "1h");
    let mut service = builder.start().await;
    let client = service.fresh_client();
    let mut known = Socket::request(&client, "GET /v1/usage", "").await.unwrap();
    assert_eq!(known.status().await, 200);
    let mut strangers = Vec::new();
    for _ in 0..2000 {
        strangers.push(Socket::stranger(&service.url).await.unwrap());
    }
    client.get("/v1/usage").await.ok();
    until("the bound", async || strangers.iter().filter(|it| it.is_quiet()).count() <= 1024).await;
    join_all(strangers.iter_mut().map(Socket::drain)).await;
    assert!(known.is_quiet(), "a tenant's idle connection made way for strangers");

    let _late = Socket::stranger(&service.url).await.unwrap();
    known.send("GET /v1/usage HTTP/1.1\r\nHost: ").await;
    client.get("/v1/usage").await.ok();
    assert!(service.stop().await.success());
}

async fn a_stalled_reader_is_dropped() {
    let client = fresh_client().await;
    let file = client.send_file("large.bin", vec![7; 30 * MEGABYTE]).await.ok();
    let mut reader = Socket::request(&client, &format!("GET {}", file.str("file_path")), "").await.unwrap();
    assert_eq!(reader.status().await, 200);
    let port = format!(":{:04X} ", reader.port());
    let is_open = || {
        let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
        sockets.lines().filter(|line| line.contains(&port) && line.split_whitespace().nth(3) == Some("01")).count() == 2
    };
    tokio::time::sleep(STALL).await;
    until("the service to close its end", async || !is_open()).await;
    assert!(reader.drain().await < 30 * MEGABYTE as u64);
}

#[tokio::test]
async fn unread_replies_are_bounded_and_cost_only_their_tenant() {
    let (hoarder, site) = (fresh_client().await.with_scopes(&["storage"]), Site::start().await);
    let items = json!([{ "name": "large", "value": "x".repeat(4 * MEGABYTE) }]);
    let origins = [site.url(""), site.cross_site_url("")].map(|it| json!({ "origin": it, "localStorage": items }));
    let body = json!({ "url": site.url("/arrival.html"), "storage_state": { "origins": origins } });
    let session = hoarder.open_with(body).await;
    let (line, mut unread) = (format!("POST {}/storage_state", session.path()), Vec::new());
    loop {
        let mut socket = Socket::request(&hoarder, &line, "").await.unwrap();
        match socket.status().await {
            200 if unread.len() < 100 => unread.push(socket),
            status => break assert_eq!(status, 429),
        }
    }
    let bystander = fresh_client().await;
    let file = bystander.send_file("a.bin", vec![1; MEGABYTE]).await.ok();
    assert_eq!(bystander.get(file.str("file_path")).await.ok().body.len(), MEGABYTE);
    unread.clear();
    until("room", async || session.call("storage_state", json!({})).await.status == 200).await;
}
