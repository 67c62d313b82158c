//! The HTTP proxy through which all of one browser context's traffic leaves.
//!
//! A request that is refused or fails must reach the browser as a network error and never as a page, which
//! would run with the destination's origin.

mod body;
mod claim;
mod forward;
mod handshake;
mod opening;
mod pool;
mod serve;
mod shared;
#[cfg(test)]
mod tests;
mod tunnel;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use tokio_util::sync::CancellationToken;
use url::Url;

use self::claim::Claim;
use self::opening::Traffic;
use self::pool::Pool;
use self::shared::Shared;
use super::destination::Destination;
use super::{Egress, Failure, Policy, Refusal};

/// Dropping it ends its listeners and every connection.
pub struct Proxy {
    pub(super) address: SocketAddr,
    address_for_sockets: SocketAddr,
    shared: Arc<Shared>,
}

impl Proxy {
    /// Listens on loopback, and refuses everything until [`Self::claim`]. Nothing passes once `stop` is cancelled.
    pub async fn start(egress: Arc<Egress>, stop: CancellationToken) -> io::Result<Self> {
        let (web, sockets) = (egress.listen()?, egress.listen()?);
        let (address, address_for_sockets) = (web.address, sockets.address);
        let shared = Arc::new(Shared { egress, claim: OnceLock::new(), pool: Pool::default(), stop });
        shared.spawn(serve::accept_connections([(web, Traffic::Web), (sockets, Traffic::Sockets)], shared.clone()));
        Ok(Self { address, address_for_sockets, shared })
    }

    /// In Chromium's notation, where WebSockets take the entry `socks` whatever kind of proxy that names.
    pub fn rules(&self) -> String {
        format!("http={0};https={0};socks=http://{1}", self.address, self.address_for_sockets)
    }

    /// Gives the proxy its owner; only the first claim counts. `on_refusal` must not block.
    pub fn claim(&self, policy: Policy, on_refusal: Box<dyn Fn(&Refusal) + Send + Sync>) {
        let secret = self.shared.egress.local().token.clone();
        if self.shared.claim.set(Claim::new(policy, secret, on_refusal)).is_err() {
            tracing::error!("a proxy was claimed twice, and keeps its first owner");
        }
    }

    /// Why the latest attempt at this URL's host and port failed. Known before the browser sees the failure.
    pub fn failure_for(&self, url: &Url) -> Option<Failure> {
        self.shared.claim.get()?.failure_at(&Destination::of_url(url)?)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.shared.stop.cancel();
    }
}
