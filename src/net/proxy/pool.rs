//! One proxy's HTTP connections to origins. They carry its owner's rights, so proxies never share them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;

use super::Shared;
use super::forward::Body;
use crate::net::destination::Destination;
use crate::net::{Failure, Policy, UpstreamProxy};

pub(super) const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
pub(super) const MAX_HEADERS: usize = 256;
const MAX_IDLE_CONNECTIONS: usize = 32;

pub(super) struct OriginConnection {
    pub sender: SendRequest<Body>,
    pub upstream: Option<UpstreamProxy>,
    destination: Destination,
}

impl OriginConnection {
    pub async fn open(shared: &Shared, policy: &Policy, destination: &Destination) -> Result<Self, Failure> {
        let connection = shared.egress.connect(policy, destination).await?;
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
        shared.spawn(driver);
        Ok(Self { sender, upstream: connection.upstream, destination: destination.clone() })
    }

    /// Returns the connection to the pool once its response has been read to the end.
    pub fn reuse_when_done(mut self, shared: &Arc<Shared>) {
        if self.sender.is_ready() {
            return shared.pool.put(self);
        }
        let owner = shared.clone();
        shared.spawn(async move {
            if self.sender.ready().await.is_ok() {
                owner.pool.put(self);
            }
        });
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

    fn put(&self, connection: OriginConnection) {
        let mut idle = self.0.lock();
        idle.push_back((Instant::now(), connection));
        if idle.len() > MAX_IDLE_CONNECTIONS {
            idle.pop_front();
        }
    }
}
