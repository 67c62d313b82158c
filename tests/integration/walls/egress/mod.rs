//! Where pages may connect. Every destination is a loopback listener of the test's own; which addresses count as
//! public is tested in `src/net`, where nothing is dialled.

#[cfg(target_os = "linux")]
mod https;
mod requests;
mod upstream;

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};

use crate::support::{Reply, Session, json, until};

/// A TCP and a UDP port of the same number that nothing may reach. The kernel keeps whatever does.
struct Tripwire {
    port: u16,
    tcp: TcpListener,
    udp: UdpSocket,
}

impl Tripwire {
    fn set() -> Self {
        loop {
            let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
            let address = tcp.local_addr().unwrap();
            if let Ok(udp) = UdpSocket::bind(address) {
                tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
                return Self { port: address.port(), tcp, udp };
            }
        }
    }

    fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    #[track_caller]
    fn assert_untouched(&self) {
        assert_eq!(self.tcp.accept().map(drop).map_err(|error| error.kind()), Err(ErrorKind::WouldBlock), "over TCP");
        assert_eq!(self.udp.recv(&mut [0; 1]).map_err(|error| error.kind()), Err(ErrorKind::WouldBlock), "over UDP");
    }
}

/// Returns once `reply` and later ones have reported each of these hosts as blocked.
async fn expect_blocked(session: &Session, reply: &Reply, hosts: impl IntoIterator<Item = String>) {
    let mut missing: BTreeSet<_> = hosts.into_iter().collect();
    let mut strike = |reply: &Reply| {
        for event in reply.list("events").iter().filter(|event| event["type"] == "request_blocked") {
            missing.remove(event["host"].as_str().unwrap());
        }
        missing.is_empty()
    };
    if !strike(reply) {
        until("a request_blocked event for each host", async || {
            strike(&session.call("list_tabs", json!({})).await.ok())
        })
        .await;
    }
}
