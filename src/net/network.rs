//! What egress needs from the operating system, behind a trait so that tests can stand in for it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use url::Host;

use super::destination::{is_localhost_name, literal_of, name_of};

pub(super) const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(8);

/// A lookup cannot be cancelled, so without a bound slow ones would take every blocking thread.
static LOOKUP_THREADS: Semaphore = Semaphore::const_new(128);

pub(super) trait Network: Send + Sync {
    fn look_up(&self, name: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>>;
    fn connect(&self, address: SocketAddr) -> BoxFuture<'static, io::Result<TcpStream>>;
    /// Whether one of this machine's interfaces has the address.
    fn has_interface(&self, address: IpAddr) -> bool;
}

/// At least one address, or an error.
pub(super) async fn resolve(network: &dyn Network, host: &Host) -> io::Result<Vec<IpAddr>> {
    if let Some(address) = literal_of(host) {
        return Ok(vec![address]);
    }
    if name_of(host).is_some_and(is_localhost_name) {
        return Ok(LOOPBACK.into());
    }
    let addresses = timeout(LOOKUP_TIMEOUT, network.look_up(&host.to_string())).await??;
    if addresses.is_empty() {
        return Err(io::ErrorKind::NotFound.into());
    }
    Ok(addresses.iter().map(IpAddr::to_canonical).collect())
}

pub(super) struct SystemNetwork;

impl Network for SystemNetwork {
    fn look_up(&self, name: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
        let name = name.to_owned();
        Box::pin(async move {
            let permit = LOOKUP_THREADS.acquire().await.map_err(io::Error::other)?;
            let lookup = tokio::task::spawn_blocking(move || {
                let _permit = permit;
                (name, 0).to_socket_addrs()
            });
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
