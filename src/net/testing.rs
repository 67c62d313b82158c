//! What the tests of this module share.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use http::HeaderName;
use proptest::test_runner::{Config, RngSeed};
use tokio::net::TcpStream;

use super::destination::Destination;
use super::network::Network;
use super::{AllowedDomains, Egress, LocalOrigin, LocalService, Policy};

pub fn seeded() -> Config {
    Config { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn ip(text: &str) -> IpAddr {
    text.parse().unwrap()
}

pub fn destination(text: &str) -> Destination {
    Destination::of_authority(text, None).unwrap()
}

pub fn local_service(origin: &str) -> LocalService {
    let origin = LocalOrigin::parse(origin).unwrap();
    LocalService { origin, header: HeaderName::from_static("x-token"), token: Some("s3cret".to_owned()) }
}

pub fn policy(internal: bool) -> Policy {
    Policy {
        tenant: "acme".to_owned(),
        internal,
        traffic: Default::default(),
        domains: AllowedDomains::default(),
        writes: Default::default(),
        is_for_task: false,
        proxy: None,
        token_placeholder: None,
    }
}

pub fn egress(local: &str, allow: &str, upstream: Option<&str>) -> Arc<Egress> {
    let upstream = upstream.map(|upstream| upstream.parse().unwrap());
    Egress::on_network(local_service(local), allow.parse().unwrap(), upstream, Arc::new(FakeNetwork))
}

/// Knows a few names, and connects to nothing but 127.0.0.1.
pub struct FakeNetwork;

impl Network for FakeNetwork {
    fn look_up(&self, name: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
        let addresses = match name {
            "public.test" => "11.0.0.1",
            "private.test" | "backend.test" => "10.0.0.7",
            "mixed.test" => "10.0.0.7 11.0.0.1",
            "loopback.test" => "127.0.0.1",
            "second.test" => "::1 127.0.0.1",
            "silent.test" => return Box::pin(std::future::pending()),
            _ => "",
        };
        Box::pin(async move { Ok(addresses.split_whitespace().map(ip).collect()) })
    }

    fn connect(&self, address: SocketAddr) -> BoxFuture<'static, io::Result<TcpStream>> {
        if address.ip() != Ipv4Addr::LOCALHOST {
            return Box::pin(async { Err(io::ErrorKind::HostUnreachable.into()) });
        }
        Box::pin(TcpStream::connect(address))
    }

    fn has_interface(&self, address: IpAddr) -> bool {
        address == ip("10.0.0.2")
    }
}
