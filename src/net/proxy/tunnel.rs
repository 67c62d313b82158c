//! `CONNECT` tunnels, which carry HTTPS and every WebSocket.

use std::io;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::claim::Claim;
use super::handshake::with_credentials;
use super::opening::{Traffic, read_allowed};
use crate::net::destination::Destination;
use crate::net::head::{HEAD_TIMEOUT, read_head};
use crate::net::{Egress, Failure, LocalService, Policy, RefusalReason};

/// How long one direction may go on after the other has ended.
const LINGER: Duration = Duration::from_secs(5);

/// A byte stream to `destination`, through the upstream proxy where that applies.
pub(super) async fn connect(
    egress: &Egress,
    policy: &Policy,
    destination: &Destination,
) -> Result<BufReader<TcpStream>, Failure> {
    let connection = egress.connect(policy, destination).await?;
    let mut stream = BufReader::new(connection.stream);
    if let Some(upstream) = &connection.upstream {
        upstream.ask_for_tunnel(&mut stream, destination).await?;
    }
    Ok(stream)
}

pub(super) async fn run(
    upgrade: OnUpgrade,
    mut origin: BufReader<TcpStream>,
    (destination, traffic): (&Destination, Traffic),
    local: &LocalService,
    claim: &Claim,
) -> io::Result<()> {
    let upgraded = timeout(HEAD_TIMEOUT, upgrade).await?.map_err(io::Error::other)?;
    let (mut browser, policy) = (BufReader::new(TokioIo::new(upgraded)), &claim.policy);
    let mut opening = Vec::new();
    if policy.writes.is_gated() {
        let read = timeout(HEAD_TIMEOUT, read_allowed(&mut browser, destination, traffic, &policy.writes)).await??;
        let Some(allowed) = read else {
            claim.report(&Failure::refused(destination, RefusalReason::UnlistedSocket));
            return Ok(());
        };
        opening = allowed;
    }
    let (from_browser, to_browser) = tokio::io::split(browser);
    let mut browser = BufReader::new(opening.as_slice().chain(from_browser));
    if local.origin.is_named_by(destination) && local.origin.url().scheme() == "http" {
        // Only a WebSocket handshake can work here. Anything else, such as TLS, would stall until the deadline.
        if timeout(HEAD_TIMEOUT, browser.fill_buf()).await??.first() != Some(&b'G') {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let head = with_credentials(&read_head(&mut browser).await?, local, policy);
        timeout(HEAD_TIMEOUT, origin.write_all(&head.ok_or(io::ErrorKind::InvalidData)?)).await??;
    }
    let (from_origin, to_origin) = tokio::io::split(origin);
    match select(pin!(relay(browser, to_origin)), pin!(relay(from_origin, to_browser))).await {
        Either::Left((ended, other)) => ended.and(timeout(LINGER, other).await?),
        Either::Right((ended, other)) => ended.and(timeout(LINGER, other).await?),
    }
}

async fn relay(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin) -> io::Result<()> {
    let copied = tokio::io::copy(&mut from, &mut to).await;
    to.shutdown().await.and(copied.map(drop))
}
