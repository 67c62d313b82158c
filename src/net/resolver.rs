//! Name lookups. One cannot be cancelled, so without bounds a page full of slow names would take every thread.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use url::Host;

use super::destination::{is_localhost_name, literal_of, name_of};
use super::network::{LOOPBACK, Network};
use crate::budget::{Budget, BudgetLimits};

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(8);
const LOOKUPS: BudgetLimits = BudgetLimits { what: "name lookups", tenant: 48, node: 256, reserve: 64, light: 4 };

pub(super) struct Resolver {
    network: Arc<dyn Network>,
    lookups: Budget,
}

impl Resolver {
    pub fn new(network: Arc<dyn Network>) -> Self {
        Self { network, lookups: Budget::new(LOOKUPS) }
    }

    /// At least one address, or an error.
    pub async fn resolve(&self, tenant: &str, host: &Host) -> io::Result<Vec<IpAddr>> {
        if let Some(address) = literal_of(host) {
            return Ok(vec![address]);
        }
        if name_of(host).is_some_and(is_localhost_name) {
            return Ok(LOOPBACK.into());
        }
        let addresses = timeout(LOOKUP_TIMEOUT, self.look_up(tenant, &host.to_string())).await??;
        if addresses.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(addresses.iter().map(IpAddr::to_canonical).collect())
    }

    async fn look_up(&self, tenant: &str, name: &str) -> io::Result<Vec<IpAddr>> {
        let place = self.lookups.of(tenant).take(1).await;
        let lookup = self.network.look_up(name);
        // A task of its own holds the place until the lookup really ends.
        let running = tokio::spawn(async move {
            let _place = place;
            lookup.await
        });
        running.await?
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::net::testing::{FakeNetwork, ip};

    #[tokio::test]
    async fn one_tenant_s_slow_names_leave_lookups_for_another() {
        let resolver = Resolver::new(Arc::new(FakeNetwork));
        let [silent, public] = ["silent.test", "public.test"].map(|name| Host::parse(name).unwrap());
        for _ in 0..2 * LOOKUPS.node {
            let abandoned = tokio::task::unconstrained(resolver.resolve("flooder", &silent));
            assert!(abandoned.now_or_never().is_none());
        }
        assert!(resolver.lookups.of("flooder").try_take(1).is_err());
        assert_eq!(resolver.resolve("other", &public).await.unwrap(), [ip("11.0.0.1")]);
    }
}
