use super::*;

async fn tunnel(proxy: &Proxy, server: &Server) -> (Wire, Wire) {
    let mut browser = Wire::connect(proxy, &server.host).await;
    assert_eq!(browser.head().await, "HTTP/1.1 200 OK\r\n\r\n");
    (browser, server.accept().await)
}

fn handshake(origin: &str, more: &str) -> String {
    format!("GET /ws HTTP/1.1\r\nUpgrade: websocket\r\nOrigin: {origin}\r\n{more}\r\n")
}

#[tokio::test]
async fn a_websocket_gets_the_token_only_from_a_local_page() {
    let server = Server::start().await;
    let proxy = claimed(egress(&server.host, "", None), true).await;
    let local = format!("http://{}", server.host);
    for (page, added) in [(local.as_str(), "x-token: s3cret\r\nX-Tabyard-Tenant: acme\r\n"), ("http://a.test", "")] {
        let (mut browser, mut origin) = tunnel(&proxy, &server).await;
        browser.send(&(handshake(page, "X-Token: forged\r\nX-Tabyard-Tenant: forged\r\n") + "ping")).await;
        assert_eq!(origin.until("ping").await, handshake(page, added) + "ping");
        origin.send("pong").await;
        drop(origin);
        assert_eq!(browser.rest().await, "pong");
    }
}

#[tokio::test]
async fn a_local_page_s_websocket_to_elsewhere_gets_no_token() {
    let (local, other) = (Server::start().await, Server::start().await);
    let proxy = claimed(egress(&local.host, &other.host, None), true).await;
    let (mut browser, mut origin) = tunnel(&proxy, &other).await;
    let sent = handshake(&format!("http://{}", local.host), "");
    browser.send(&sent).await;
    drop(browser);
    assert_eq!(origin.rest().await, sent);
}

#[tokio::test]
async fn an_https_local_service_is_tunnelled_untouched() {
    let server = Server::start().await;
    let proxy = claimed(egress(&format!("https://{}", server.host), "", None), true).await;
    let (mut browser, mut origin) = tunnel(&proxy, &server).await;
    browser.send("\x16hello").await;
    assert_eq!(origin.until("hello").await, "\x16hello");
}

#[tokio::test]
async fn an_endless_or_malformed_handshake_never_reaches_the_local_service() {
    let server = Server::start().await;
    let proxy = claimed(egress(&server.host, "", None), true).await;
    for bytes in ["\x16hello".to_owned(), "GET / HTTP/1.1\r\nno colon\r\n\r\n".to_owned(), "G".repeat(300_000)] {
        let (mut browser, mut origin) = tunnel(&proxy, &server).await;
        browser.0.write_all(bytes.as_bytes()).await.ok();
        assert_eq!(origin.rest().await, "");
    }
}

#[tokio::test]
async fn public_tunnels_go_through_the_upstream() {
    let server = Server::start().await;
    let proxy = claimed(egress(NO_LOCAL_SERVICE, "", Some(&format!("me:pw@{}", server.host))), false).await;
    let mut browser = Wire::connect(&proxy, "public.test:443").await;
    let mut upstream = server.accept().await;
    let expected =
        "CONNECT public.test:443 HTTP/1.1\r\nHost: public.test:443\r\nProxy-Authorization: Basic bWU6cHc=\r\n\r\n";
    assert_eq!(upstream.head().await, expected);
    upstream.send("HTTP/1.0 200 Established\r\n\r\nearly").await;
    assert_eq!(browser.until("early").await, "HTTP/1.1 200 OK\r\n\r\nearly");

    let mut browser = Wire::connect(&proxy, "public.test:443").await;
    let mut upstream = server.accept().await;
    upstream.send("HTTP/1.1 403 Forbidden\r\n\r\n").await;
    assert!(browser.head().await.starts_with("HTTP/1.1 502"));
    assert!(failure(&proxy, "public.test:443").unwrap().to_string().contains("403"));
}

#[tokio::test]
async fn a_sessions_own_proxy_is_reached_through_the_operators_and_gets_unknown_names() {
    let server = Server::start().await;
    let proxy = Proxy::start(egress(NO_LOCAL_SERVICE, "", Some(&server.host)), Default::default()).await.unwrap();
    proxy.claim(Policy { proxy: "me:pw@public.test:3128".parse().ok(), ..policy(false) }, Box::new(|_| {}));
    let mut browser = Wire::connect(&proxy, "unknown.test:443").await;
    let mut upstream = server.accept().await;
    for (host, has_login) in [("public.test:3128", false), ("unknown.test:443", true)] {
        let head = upstream.head().await;
        assert_eq!((head.starts_with(&format!("CONNECT {host} ")), head.contains("bWU6cHc=")), (true, has_login));
        upstream.send("HTTP/1.1 200 OK\r\n\r\n").await;
    }
    assert!(browser.head().await.starts_with("HTTP/1.1 200"));
    for host in ["private.test:80", "mixed.test:80"] {
        assert_network_error(&proxy, host).await;
    }
}

#[tokio::test]
async fn a_local_service_on_https_is_closed_to_a_session_with_devtools() {
    let (egress, url) = (egress("https://backend.test", "", None), Url::parse("https://backend.test/").unwrap());
    assert_eq!(egress.check(&policy(true), &url).await, Ok(()));
    let refusal = egress.check(&Policy { token_placeholder: Some("any".into()), ..policy(true) }, &url).await;
    assert!(matches!(refusal, Err(Failure::Refused(it)) if it.reason == RefusalReason::ClosedToDevTools));
}
