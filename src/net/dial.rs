//! Connecting to the first of several addresses that answers.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::network::Network;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// As in RFC 8305: a silent address delays the next one only briefly.
const HEAD_START: Duration = Duration::from_millis(250);
const MAX_ATTEMPTS: usize = 16;

pub(super) async fn dial(network: &dyn Network, addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
    let stream = timeout(CONNECT_TIMEOUT, first_to_answer(network, addresses, port)).await??;
    stream.set_nodelay(true)?;
    Ok(stream)
}

async fn first_to_answer(network: &dyn Network, addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
    let mut untried = addresses.iter().take(MAX_ATTEMPTS);
    let mut attempts = FuturesUnordered::new();
    let mut first_error = None;
    loop {
        attempts.extend(untried.next().map(|&address| network.connect(SocketAddr::new(address, port))));
        tokio::select! {
            finished = attempts.next() => match finished {
                Some(Ok(stream)) => return Ok(stream),
                Some(Err(error)) => first_error = first_error.or(Some(error)),
                None => return Err(first_error.unwrap_or_else(|| io::ErrorKind::NotFound.into())),
            },
            () = sleep(HEAD_START), if untried.len() > 0 => {}
        }
    }
}
