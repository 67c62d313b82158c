//! One proxy's HTTP connections to origins. They carry its owner's rights, so proxies never share them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;

use super::body::Body;
use crate::net::destination::Destination;
use crate::net::{Egress, Failure, Policy, UpstreamProxy};

pub(super) const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
pub(super) const MAX_HEADERS: usize = 256;
const MAX_IDLE_CONNECTIONS: usize = 32;

pub(super) struct OriginConnection {
    pub sender: SendRequest<Body>,
    pub upstream: Option<UpstreamProxy>,
    destination: Destination,
}

impl OriginConnection {
    /// The connection works for as long as the future that comes with it runs.
    pub async fn open(
        egress: &Egress,
        policy: &Policy,
        destination: &Destination,
    ) -> Result<(Self, impl Future<Output = hyper::Result<()>> + Send + use<>), Failure> {
        let connection = egress.connect(policy, destination).await?;
        // As lenient with responses as a browser is.
        let (sender, driver) = http1::Builder::new()
            .preserve_header_case(true)
            .max_headers(MAX_HEADERS)
            .allow_spaces_after_header_name_in_responses(true)
            .allow_obsolete_multiline_headers_in_responses(true)
            .ignore_invalid_headers_in_responses(true)
            .handshake(TokioIo::new(connection.stream))
            .await
            .map_err(|error| Failure::unreachable(destination, error))?;
        Ok((Self { sender, upstream: connection.upstream, destination: destination.clone() }, driver))
    }
}

/// Idle connections with the time they became so, oldest first.
#[derive(Default)]
pub(super) struct Pool(Mutex<VecDeque<(Instant, OriginConnection)>>);

impl Pool {
    pub fn take(&self, destination: &Destination) -> Option<OriginConnection> {
        self.close_expired();
        let mut idle = self.0.lock();
        let newest = idle.iter().rposition(|(_, connection)| connection.destination == *destination)?;
        idle.remove(newest).map(|(_, connection)| connection)
    }

    pub fn close_expired(&self) {
        self.0.lock().retain(|(since, connection)| since.elapsed() < IDLE_TIMEOUT && !connection.sender.is_closed());
    }

    pub fn put(&self, connection: OriginConnection) {
        let mut idle = self.0.lock();
        idle.push_back((Instant::now(), connection));
        if idle.len() > MAX_IDLE_CONNECTIONS {
            idle.pop_front();
        }
    }
}
