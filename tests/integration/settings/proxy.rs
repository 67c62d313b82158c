//! A site stands in for the proxy, since a server also takes a request that names a whole URL.

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;

#[tokio::test]
async fn a_sessions_proxy_is_judged_like_any_address_and_survives_a_restore() {
    let proxy = Site::with_pages(&[("/", "Through the proxy")]).await;
    let [direct, closed, local] = [Site::start().await, Site::start().await, Site::start().await];
    let allowed = format!("127.0.0.1:{},127.0.0.1:{}", proxy.port, direct.port);
    let service = Service::builder().env("TABYARD_EGRESS_ALLOW", allowed).env("TABYARD_INTERNAL_ORIGIN", local.url(""));
    let service =
        service.env("TABYARD_INTERNAL_TOKEN", "t0ken-of-the-local-service").env("TABYARD_LOG", "trace").start().await;
    let client = service.fresh_client().with_scopes(&["internal"]);
    let through = |site: &Site| {
        let proxy = json!({ "server": format!("127.0.0.1:{}", site.port), "username": "me", "password": "pr0xy-pw" });
        json!({ "url": direct.url("/"), "proxy": proxy })
    };
    for refused in [&closed, &local] {
        client.post("/v1/sessions", through(refused)).await.refused("egress_blocked");
    }
    let session = client.open_with(through(&proxy)).await;
    session.park().await;
    session.snapshot().await.shows("Through the proxy");
    session.call("navigate", json!({ "url": closed.url("/") })).await.refused("egress_blocked");
    session.call("navigate", json!({ "url": "/inside" })).await.ok();
    let secure = session.call("navigate", json!({ "url": direct.url("/").replace("http", "https") })).await;
    assert!(secure.refused("navigation_failed").str("detail").contains("proxy answered HTTP 404"));

    assert!(direct.requests().is_empty() && closed.requests().is_empty() && proxy.requests_to("/inside").is_empty());
    assert_eq!(local.wait_for("/inside").await.header("proxy-authorization"), None);
    assert_eq!(proxy.requests_to("/").len(), 2);
    assert!(proxy.requests().iter().all(|seen| seen.header("proxy-authorization") == Some("Basic bWU6cHIweHktcHc=")));
    let timeline = client.get(&format!("{}/timeline", session.path())).await.ok().text();
    assert!(!(service.logs() + &timeline).contains("pr0xy-pw"));
}

#[tokio::test]
async fn a_reply_that_is_not_valid_http_is_taken_or_has_its_fault_named() {
    let site = Site::start().await;
    let session = common_client().await.open(&site.url("/status")).await;
    for (reply, fault) in [
        ("HTTP/1.1 200\nBad Name: 1\nFolded: a\n b\nContent-Length : 5\n\nhello", None),
        ("http/1.1 200 OK\r\n\r\nhello", Some("in capitals")),
        ("HTTP/1.1  200  OK\r\n\r\nhello", Some("status line")),
        ("HTTP/1.1 200 OK\r\nContent-Length:\r\n\r\nhello", Some("Content-Length")),
        ("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\nhello\n0\n\n", Some("LF without CR")),
    ] {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let server = tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                stream.read(&mut [0; 8192]).await.and(stream.write_all(reply.as_bytes()).await).ok();
            }
        });
        let outcome = session.call("navigate", json!({ "url": url })).await;
        match fault {
            None => drop(outcome.ok().shows("hello")),
            Some(fault) => {
                assert!(outcome.clone().refused("navigation_failed").str("detail").contains(fault), "{outcome:?}")
            }
        }
        server.abort();
    }
}
