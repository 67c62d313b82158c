use super::*;

#[tokio::test]
async fn plain_http_loses_only_its_hop_by_hop_headers() {
    let (server, proxy) = (Server::start().await, allowing_loopback().await);
    let host = &server.host;
    let mut browser = Wire::to(&proxy).await;
    let kept = "X-ToKen: s3cret\r\nX-Tabyard-Tenant: acme\r\nContent-Length: 4\r\n\r\nbody";
    let hop = "Proxy-Connection: keep-alive\r\nConnection: X-Hop\r\nX-Hop: 1\r\n";
    browser.send(&format!("POST http://{host}/a|b?c={{d}} HTTP/1.1\r\nHost: {host}\r\n{hop}{kept}")).await;
    let mut origin = server.accept().await;
    assert_eq!(origin.until("body").await, format!("POST /a|b?c={{d}} HTTP/1.1\r\nHost: {host}\r\n{kept}"));

    let kept = "set-COOKIE: a=1\r\nSet-Cookie: b=2\r\nContent-Length: 4\r\n\r\nbody";
    origin.send(&format!("HTTP/1.1 404 Gone Fishing\r\nKeep-Alive: timeout=5\r\n{kept}")).await;
    assert_eq!(browser.until("body").await, format!("HTTP/1.1 404 Gone Fishing\r\n{kept}"));
}

#[tokio::test]
async fn a_stream_flows_until_the_browser_hangs_up() {
    let (server, proxy) = (Server::start().await, allowing_loopback().await);
    let mut browser = Wire::get(&proxy, &server.host).await;
    let mut origin = server.accept().await;
    origin.head().await;
    origin.send("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n").await;
    browser.head().await;
    for event in ["data: 1\n\n", "data: 2\n\n"] {
        origin.send(event).await;
        browser.until(event).await;
    }
    drop(browser);
    assert_eq!(origin.rest().await, "");
}

#[tokio::test]
async fn hanging_up_before_the_response_closes_the_origin_connection() {
    let (server, proxy) = (Server::start().await, allowing_loopback().await);
    let browser = Wire::get(&proxy, &server.host).await;
    let mut origin = server.accept().await;
    origin.head().await;
    drop(browser);
    assert_eq!(origin.rest().await, "");
}

async fn answer(origin: &mut Wire, browser: &mut Wire) {
    origin.head().await;
    origin.send(OK).await;
    assert_eq!(browser.until("ok").await, OK);
}

#[tokio::test]
async fn origin_connections_are_reused_but_never_between_proxies() {
    let server = Server::start().await;
    let egress = egress(NO_LOCAL_SERVICE, "localhost", None);
    let (first, second) = (claimed(egress.clone(), false).await, claimed(egress, false).await);
    let mut browser = Wire::get(&first, &server.host).await;
    let mut origin = server.accept().await;
    answer(&mut origin, &mut browser).await;

    let mut browser = Wire::get(&second, &server.host).await;
    answer(&mut server.accept().await, &mut browser).await;
    answer(&mut origin, &mut Wire::get(&first, &server.host).await).await;

    // The origin drops the reused connection without an answer, and the request is sent again.
    let mut browser = Wire::get(&first, &server.host).await;
    origin.head().await;
    drop(origin);
    answer(&mut server.accept().await, &mut browser).await;
}

#[tokio::test]
async fn the_next_address_is_tried_when_one_fails() {
    let (server, proxy) = (Server::start().await, allowing_loopback().await);
    let mut browser = Wire::get(&proxy, &server.host.replace("127.0.0.1", "second.test")).await;
    answer(&mut server.accept().await, &mut browser).await;
}

#[tokio::test]
async fn a_failure_is_a_network_error_and_is_forgotten_after_a_success() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let host = socket.local_addr().unwrap().to_string();
    let proxy = allowing_loopback().await;
    assert_network_error(&proxy, &host).await;
    assert!(failure(&proxy, &host).unwrap().to_string().contains("connection refused"));

    let server = Server { listener: socket.listen(1).unwrap(), host };
    let mut browser = Wire::get(&proxy, &server.host).await;
    answer(&mut server.accept().await, &mut browser).await;
    assert_eq!(failure(&proxy, &server.host), None);
}

#[tokio::test]
async fn public_http_goes_to_the_upstream_in_absolute_form() {
    let server = Server::start().await;
    let proxy = claimed(egress(NO_LOCAL_SERVICE, "", Some(&format!("me:pw@{}", server.host))), false).await;
    let mut browser = Wire::get(&proxy, "public.test").await;
    let mut upstream = server.accept().await;
    let expected =
        "GET http://public.test/ HTTP/1.1\r\nHost: public.test\r\nproxy-authorization: Basic bWU6cHc=\r\n\r\n";
    assert_eq!(upstream.head().await, expected);
    upstream.send("HTTP/1.1 407 Login\r\nContent-Length: 0\r\n\r\n").await;
    assert_eq!(browser.rest().await, "");
    assert!(failure(&proxy, "public.test").unwrap().to_string().contains("407"));
}
