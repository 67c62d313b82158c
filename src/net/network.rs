//! What egress needs from the operating system, behind a trait so that tests can stand in for it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use futures_util::future::BoxFuture;
use tokio::net::TcpStream;

pub(super) const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

pub(super) trait Network: Send + Sync {
    fn look_up(&self, name: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>>;
    fn connect(&self, address: SocketAddr) -> BoxFuture<'static, io::Result<TcpStream>>;
    /// Whether one of this machine's interfaces has the address.
    fn has_interface(&self, address: IpAddr) -> bool;
}

pub(super) struct SystemNetwork;

impl Network for SystemNetwork {
    fn look_up(&self, name: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
        let name = name.to_owned();
        Box::pin(async move {
            let lookup = tokio::task::spawn_blocking(move || (name, 0).to_socket_addrs());
            let found = lookup.await?.map_err(|error| io::Error::new(io::ErrorKind::NotFound, error))?;
            Ok(found.map(|socket| socket.ip()).collect())
        })
    }

    fn connect(&self, address: SocketAddr) -> BoxFuture<'static, io::Result<TcpStream>> {
        Box::pin(TcpStream::connect(address))
    }

    /// Binding succeeds only on our own addresses, and sends nothing. An unclear answer counts as yes.
    fn has_interface(&self, address: IpAddr) -> bool {
        !UdpSocket::bind((address, 0)).is_err_and(|error| error.kind() == io::ErrorKind::AddrNotAvailable)
    }
}
