//! The proxy end to end, on the wire, against listeners that each test starts on loopback.

mod forwarding;
mod refusals;
mod tunnels;

use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::*;
use crate::net::RefusalReason;
use crate::net::testing::{egress, policy};

const NO_LOCAL_SERVICE: &str = "backend.test:1";
const OK: &str = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

/// Turns a hang into a failure.
async fn soon<T>(future: impl Future<Output = T>) -> T {
    timeout(Duration::from_secs(60), future).await.unwrap()
}

struct Server {
    listener: TcpListener,
    host: String,
}

impl Server {
    async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { host: listener.local_addr().unwrap().to_string(), listener }
    }

    async fn accept(&self) -> Wire {
        Wire(soon(self.listener.accept()).await.unwrap().0)
    }
}

struct Wire(TcpStream);

impl Wire {
    async fn to(proxy: &Proxy) -> Self {
        Self(TcpStream::connect(proxy.address).await.unwrap())
    }

    async fn get(proxy: &Proxy, host: &str) -> Self {
        let mut wire = Self::to(proxy).await;
        wire.send(&format!("GET http://{host}/ HTTP/1.1\r\nHost: {host}\r\n\r\n")).await;
        wire
    }

    async fn connect(proxy: &Proxy, host: &str) -> Self {
        let mut wire = Self::to(proxy).await;
        wire.send(&format!("CONNECT {host} HTTP/1.1\r\nHost: {host}\r\n\r\n")).await;
        wire
    }

    async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    async fn until(&mut self, end: &str) -> String {
        let mut text = String::new();
        while !text.ends_with(end) {
            text.push(soon(self.0.read_u8()).await.unwrap().into());
        }
        text
    }

    async fn head(&mut self) -> String {
        self.until("\r\n\r\n").await
    }

    /// Everything up to the close or reset.
    async fn rest(&mut self) -> String {
        let mut bytes = Vec::new();
        soon(self.0.read_to_end(&mut bytes)).await.ok();
        String::from_utf8(bytes).unwrap()
    }
}

async fn claimed(egress: Arc<Egress>, internal: bool) -> Proxy {
    let proxy = Proxy::start(egress, Default::default()).await.unwrap();
    proxy.claim(policy(internal), Box::new(|_| {}));
    proxy
}

async fn allowing_loopback() -> Proxy {
    claimed(egress(NO_LOCAL_SERVICE, "localhost", None), false).await
}

fn failure(proxy: &Proxy, host: &str) -> Option<Failure> {
    proxy.failure_for(&Url::parse(&format!("http://{host}/any")).unwrap())
}

async fn assert_network_error(proxy: &Proxy, host: &str) {
    assert_eq!(Wire::get(proxy, host).await.rest().await, "");
    assert!(Wire::connect(proxy, host).await.head().await.starts_with("HTTP/1.1 502"));
}
