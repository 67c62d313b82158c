use super::*;

fn reason(proxy: &Proxy, host: &str) -> Option<RefusalReason> {
    match failure(proxy, host)? {
        Failure::Refused(refusal) => Some(refusal.reason),
        Failure::Unreachable(_) => None,
    }
}

#[tokio::test]
async fn an_unclaimed_proxy_refuses_everything() {
    let server = Server::start().await;
    let proxy = Proxy::start(egress(NO_LOCAL_SERVICE, "localhost", None), Default::default()).await.unwrap();
    assert_network_error(&proxy, &server.host).await;
}

#[tokio::test]
async fn a_refusal_is_a_network_error_and_is_reported_to_the_first_owner() {
    let server = Server::start().await;
    let proxy = Proxy::start(egress(&server.host, "localhost", None), Default::default()).await.unwrap();
    let reported = Arc::new(Mutex::new(Vec::new()));
    let log = reported.clone();
    proxy.claim(policy(false), Box::new(move |refusal| log.lock().push(refusal.clone())));
    proxy.claim(policy(true), Box::new(|_| {}));

    assert_network_error(&proxy, &server.host).await;
    let refusal = Refusal { host: server.host.clone(), reason: RefusalReason::NeedsInternalScope, has_advice: true };
    assert_eq!(*reported.lock(), [refusal.clone(), refusal.clone()]);
    assert_eq!(failure(&proxy, &server.host), Some(refusal.into()));
}

#[tokio::test]
async fn a_proxy_never_dials_itself_or_a_sibling() {
    let egress = egress(NO_LOCAL_SERVICE, "localhost,0.0.0.0", None);
    let (proxy, sibling) = (claimed(egress.clone(), false).await, claimed(egress, true).await);
    for port in [proxy.address.port(), sibling.address.port()] {
        for name in ["127.0.0.1", "localhost", "0.0.0.0", "loopback.test"] {
            let host = format!("{name}:{port}");
            assert_network_error(&proxy, &host).await;
            assert_eq!(reason(&proxy, &host), Some(RefusalReason::ProxyListener));
        }
    }
}

#[tokio::test]
async fn only_recent_failures_are_remembered() {
    let proxy = allowing_loopback().await;
    for number in 0..200 {
        Wire::get(&proxy, &format!("unknown{number}.test")).await.rest().await;
    }
    assert_eq!(failure(&proxy, "unknown0.test"), None);
    assert!(failure(&proxy, "unknown199.test").unwrap().to_string().contains("name not found"));
}

#[tokio::test]
async fn connections_past_the_limit_are_closed_at_once() {
    let proxy = allowing_loopback().await;
    let mut open = Vec::new();
    for _ in 0..serve::MAX_CONNECTIONS {
        open.push(Wire::to(&proxy).await);
    }
    assert_eq!(Wire::connect(&proxy, "unknown.test:1").await.rest().await, "");
}

#[tokio::test]
async fn dropping_the_proxy_ends_every_connection() {
    let (server, proxy) = (Server::start().await, allowing_loopback().await);
    let mut tunnel = Wire::connect(&proxy, &server.host).await;
    tunnel.head().await;
    let tunnel_origin = server.accept().await;
    let request = Wire::get(&proxy, &server.host).await;
    let mut request_origin = server.accept().await;
    request_origin.head().await;

    let shared = Arc::downgrade(&proxy.shared);
    drop(proxy);
    for mut wire in [tunnel, tunnel_origin, request, request_origin] {
        assert_eq!(wire.rest().await, "");
    }
    // The accept loop holds the listener and a reference, so this shows that both are gone.
    soon(async {
        while shared.strong_count() > 0 {
            tokio::task::yield_now().await;
        }
    })
    .await;
}
