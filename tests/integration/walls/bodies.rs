//! Large request bodies.

use super::upload;
use crate::support::*;

const MEGABYTE: usize = 1 << 20;

async fn begin_post(client: &Client, path: &str, headers: &str) -> Socket {
    Socket::request(client, &format!("POST {path}"), headers).await.unwrap()
}

#[tokio::test]
async fn a_body_declared_too_large_is_refused_before_it_is_sent_and_also_after() {
    let client = fresh_client().await;
    for (path, megabytes) in [("/v1/sessions", 11), ("/mcp", 11), ("/v1/files", 51)] {
        let length = format!("Content-Length: {}", megabytes * MEGABYTE);
        for headers in [format!("{length}\r\nExpect: 100-continue"), length] {
            assert_eq!(begin_post(&client, path, &headers).await.status().await, 413, "{path} {headers}");
        }
    }
    let mut heedless = begin_post(&client, "/v1/sessions", &format!("Content-Length: {}", 40 * MEGABYTE)).await;
    heedless.send(&" ".repeat(40 * MEGABYTE)).await;
    assert_eq!(heedless.status().await, 413);
}

#[tokio::test]
async fn a_body_of_undeclared_length_is_read_whole_up_to_the_limit() {
    let client = fresh_client().await;
    for (padding, expected) in [(1, 200), (3 * MEGABYTE, 200), (10 * MEGABYTE - 1, 413)] {
        let mut post = begin_post(&client, "/v1/tools/browser_list_browsers", "Transfer-Encoding: chunked").await;
        post.send(&format!("1\r\n{{\r\n{padding:x}\r\n{}\r\n1\r\n}}\r\n0\r\n\r\n", " ".repeat(padding))).await;
        assert_eq!(post.status().await, expected, "{padding}");
    }
}

#[tokio::test]
async fn stalled_large_bodies_hold_up_only_their_own_tenant_s_large_bodies() {
    let (flooder, bystander) = (fresh_client().await, fresh_client().await);
    let headers = format!("Content-Length: {}\r\nExpect: 100-continue", 2 * MEGABYTE);
    let mut stalled = Vec::new();
    for _ in 0..8 {
        let mut post = begin_post(&flooder, "/v1/sessions", &headers).await;
        assert_eq!(post.status().await, 100);
        stalled.push(post);
    }
    let mut ninth = begin_post(&flooder, "/v1/sessions", &headers).await;
    upload(&bystander, "large.bin", vec![0; 2 * MEGABYTE]).await.ok();
    upload(&flooder, "small.bin", vec![0]).await.ok();
    assert!(ninth.is_quiet(), "a ninth large body was asked for");
    stalled.pop();
    assert_eq!(ninth.status().await, 100);
}

#[tokio::test]
async fn a_body_of_many_small_values_is_refused_by_every_door() {
    let (client, site) = (common_client().await, Site::start().await);
    let session = client.open(&site.url("/arrival.html")).await;
    let many = json!(vec![json!({ "a": 0 }); 30_000]);
    let arguments = json!({ "session_id": session.id, "commands": many });
    for reply in [
        session.call("click", json!({ "element": many })).await,
        client.post_with_key(&format!("{}/click", session.path()), &unique("key"), json!({ "element": many })).await,
        client.post("/v1/sessions", json!({ "url": site.url("/"), "allowed_domains": many })).await,
        client.post("/v1/tools/browser_act", arguments.clone()).await,
        client.call_over_mcp("browser_act", arguments).await,
    ] {
        assert!(reply.refused("invalid_request").str("detail").contains("more than 50000 values"));
    }
    let quoted =
        client.post("/v1/tools/browser_act", json!({ "session_id": session.id, "commands": many.to_string() }));
    assert!(quoted.await.refused("invalid_request").str("detail").contains("invalid type: string"));
    let punctuation = "[{,".repeat(60_000);
    assert_eq!(session.evaluate(&format!("'{punctuation}'.length")).await, 180_000);
}

#[tokio::test]
async fn a_storage_state_may_have_any_number_of_values() {
    let (client, site) = (common_client().await, Site::start().await);
    let records = json!([{ "key": 1, "value": vec![json!({ "a": 0 }); 30_000] }]);
    let database = json!({ "name": "app", "version": 1, "stores": [{ "name": "rows", "records": records }] });
    let state = json!({ "origins": [{ "origin": site.url(""), "indexedDB": [database] }] });
    let body = json!({ "url": site.url("/arrival.html"), "storage_state": state });
    let exported = client.open_with(body).await.call("storage_state", json!({})).await.ok();
    assert_eq!(exported["origins"][0]["indexedDB"][0]["stores"][0]["records"], records);
}

#[tokio::test]
async fn calls_that_wait_hold_their_bodies_room_even_after_a_hang_up() {
    let (client, site) = (fresh_client().await.with_scopes(&["evaluate"]), Site::start().await);
    let (session, path) = (client.open(&site.url("/arrival.html")).await, "/v1/tools/browser_list_browsers");
    let body = json!({ "expression": "fetch('/hang')", "timeout_ms": 120_000 }).to_string() + &" ".repeat(9 * MEGABYTE);
    let length = format!("Content-Length: {}", body.len());
    let mut first = begin_post(&client, &format!("{}/evaluate", session.path()), &length).await;
    first.send(&body).await;
    site.wait_for("/hang").await;
    drop(first);

    let mut second = begin_post(&client, path, &format!("{length}\r\nExpect: 100-continue")).await;
    client.post(path, json!({})).await.ok();
    assert!(second.is_quiet(), "a body was asked for without room");
    session.close().await;
    assert_eq!(second.status().await, 100);
}
