//! Judging a destination, and dialling only what was judged.

mod listeners;
mod rule;
#[cfg(test)]
mod tests;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio::io::BufReader;
use tokio::net::TcpStream;
use url::Url;

pub(super) use self::listeners::Listener;
use self::listeners::Listeners;
use self::rule::{AddressRule, Candidate, Route};
use super::address::{final_address, is_public, reaches_loopback};
use super::destination::Destination;
use super::dial::dial;
use super::network::{Network, SystemNetwork};
use super::resolver::Resolver;
use super::{
    AllowList, AllowedDomains, ByteCount, Failure, LocalService, Refusal, RefusalReason, UpstreamProxy, WriteRule,
};
use crate::budget::{Budget, BudgetLimits};

/// Those that sessions have beyond the few that each is assured of.
const EXTRA_CONNECTIONS: BudgetLimits =
    BudgetLimits { what: "connections", tenant: 1024, node: 4096, reserve: 1024, light: 320 };

/// The node's rules for outgoing traffic, shared by every proxy.
pub struct Egress {
    local: LocalService,
    allow: AllowList,
    upstream: Option<UpstreamProxy>,
    network: Arc<dyn Network>,
    resolver: Resolver,
    listeners: Listeners,
    pub(super) extra_connections: Budget,
}

/// One session's rights.
#[derive(Clone, Debug)]
pub struct Policy {
    pub tenant: String,
    /// The session was opened with the `internal` scope.
    pub internal: bool,
    /// Counts what passes its proxies.
    pub traffic: ByteCount,
    pub domains: AllowedDomains,
    pub writes: WriteRule,
    pub proxy: Option<UpstreamProxy>,
    /// For a session with DevTools clients, who see all that the browser sends: a random text that the browser gets in
    /// place of the internal token, and that the proxy replaces.
    pub token_placeholder: Option<String>,
    /// It was opened with a task token, whose holder is not told how a refusal could be lifted.
    pub is_for_task: bool,
}

pub(super) struct Connection {
    pub stream: TcpStream,
    /// Set when `stream` leads to the upstream proxy and not to the destination itself.
    pub upstream: Option<UpstreamProxy>,
}

impl Egress {
    pub fn new(local: LocalService, allow: AllowList, upstream: Option<UpstreamProxy>) -> Arc<Self> {
        Self::on_network(local, allow, upstream, Arc::new(SystemNetwork))
    }

    pub(super) fn on_network(
        local: LocalService,
        allow: AllowList,
        upstream: Option<UpstreamProxy>,
        network: Arc<dyn Network>,
    ) -> Arc<Self> {
        let resolver = Resolver::new(network.clone());
        let (listeners, extra_connections) = (Listeners::default(), Budget::new(EXTRA_CONNECTIONS));
        Arc::new(Self { local, allow, upstream, network, resolver, listeners, extra_connections })
    }

    pub fn local(&self) -> &LocalService {
        &self.local
    }

    /// Judges `url` without dialling, for a clear error ahead of a navigation. The proxy judges it again.
    pub async fn check(&self, policy: &Policy, url: &Url) -> Result<(), Failure> {
        let destination = Destination::of_url(url)
            .ok_or_else(|| Failure::unreachable(format_args!("a {}: URL", url.scheme()), "it is not http or https"))?;
        self.route(policy, &destination).await.map(drop)
    }

    /// The same for the session's own proxy, if it has one.
    pub async fn check_proxy(&self, policy: &Policy) -> Result<(), Failure> {
        let Some(proxy) = &policy.proxy else { return Ok(()) };
        self.route_to_proxy(policy, proxy).await.map(drop)
    }

    pub(super) fn listen(&self) -> std::io::Result<Listener> {
        self.listeners.bind()
    }

    pub(super) async fn connect(&self, policy: &Policy, destination: &Destination) -> Result<Connection, Failure> {
        let route = self.route(policy, destination).await?;
        let Some(proxy) = self.own_proxy_for(policy, destination) else {
            return self.follow(route, &policy.tenant, destination).await;
        };
        let route = self.route_to_proxy(policy, proxy).await?;
        let Connection { stream, upstream } =
            self.follow(route, &policy.tenant, &proxy.destination).await.map_err(Failure::of_own_proxy)?;
        let mut stream = BufReader::new(stream);
        if let Some(operators) = upstream {
            operators.ask_for_tunnel(&mut stream, &proxy.destination).await.map_err(Failure::of_own_proxy)?;
        }
        // A proxy says nothing until it is asked, so the buffer is empty.
        Ok(Connection { stream: stream.into_inner(), upstream: Some(proxy.clone()) })
    }

    /// The local service gets the internal token, which no tenant's proxy may see.
    fn own_proxy_for<'a>(&self, policy: &'a Policy, destination: &Destination) -> Option<&'a UpstreamProxy> {
        policy.proxy.as_ref().filter(|_| !self.local.origin.is_named_by(destination))
    }

    /// It is judged like any address, but need not be in `allowed_domains`, and is never the local service.
    async fn route_to_proxy(&self, policy: &Policy, proxy: &UpstreamProxy) -> Result<Route, Failure> {
        let policy = Policy { internal: false, domains: AllowedDomains::default(), proxy: None, ..policy.clone() };
        self.route(&policy, &proxy.destination).await.map_err(Failure::of_own_proxy)
    }

    async fn follow(&self, route: Route, tenant: &str, destination: &Destination) -> Result<Connection, Failure> {
        let Route::Direct(addresses) = route else { return self.connect_upstream(tenant).await };
        let failed = |error| Failure::of_io(destination, &error);
        let stream = dial(&*self.network, &addresses, destination.port).await.map_err(failed)?;
        // A new proxy may have taken the port since the judgement.
        if self.listeners.contains(stream.peer_addr().map_err(failed)?) {
            return Err(Failure::refused(destination, RefusalReason::ProxyListener));
        }
        Ok(Connection { stream, upstream: None })
    }

    async fn connect_upstream(&self, tenant: &str) -> Result<Connection, Failure> {
        const NAME: &str = "the upstream proxy (TABYARD_UPSTREAM_PROXY)";
        let upstream = self.upstream.clone().ok_or_else(|| Failure::unreachable(NAME, "none is set"))?;
        let failed = |error| Failure::of_io(NAME, &error);
        let addresses = self.resolver.resolve(tenant, &upstream.destination.host).await.map_err(failed)?;
        let stream = dial(&*self.network, &addresses, upstream.destination.port).await.map_err(failed)?;
        Ok(Connection { stream, upstream: Some(upstream) })
    }

    async fn route(&self, policy: &Policy, destination: &Destination) -> Result<Route, Failure> {
        let refused = |reason| {
            Failure::Refused(Refusal { host: destination.to_string(), reason, has_advice: !policy.is_for_task })
        };
        let failed = |error| Failure::of_io(destination, &error);
        let is_local = self.local.origin.is_named_by(destination);
        if is_local && !policy.internal {
            return Err(refused(RefusalReason::NeedsInternalScope));
        }
        // Before any lookup, since a lookup alone carries data out.
        if !policy.domains.covers(destination) {
            return Err(refused(RefusalReason::OutsideAllowedDomains));
        }
        if is_local && policy.token_placeholder.is_some() && self.local.origin.url().scheme() == "https" {
            return Err(refused(RefusalReason::ClosedToDevTools));
        }
        if is_local {
            // Both of its names lead to the configured host: a stranger on [::1] must not get the token.
            return self.local_addresses(&policy.tenant).await.map(Route::Direct).map_err(failed);
        }
        let rule =
            AddressRule { allow: &self.allow, internal_scope: policy.internal, has_upstream: self.upstream.is_some() };
        match self.candidates(&policy.tenant, destination).await {
            // A name that is unknown here may be known where the session's proxy is.
            found if policy.proxy.is_some() => rule.through_own_proxy(destination, &found.unwrap_or_default()),
            found => rule.route(destination, &found.map_err(failed)?),
        }
        .map_err(refused)
    }

    async fn candidates(&self, tenant: &str, destination: &Destination) -> std::io::Result<Vec<Candidate>> {
        let on_local_port = destination.port == self.local.origin.destination().port;
        let local = async { if on_local_port { Some(self.local_addresses(tenant).await) } else { None } };
        let (addresses, local) = tokio::join!(self.resolver.resolve(tenant, &destination.host), local);
        let candidate = |address| Candidate {
            address,
            is_local_service: match &local {
                None => false,
                Some(Ok(local)) => local.iter().any(|&local| self.is_same_machine(local, address)),
                // Its whereabouts are unknown, so it could be at any private address.
                Some(Err(_)) => !is_public(address),
            },
            is_proxy_listener: self.listeners.contains(SocketAddr::new(address, destination.port)),
        };
        Ok(addresses?.into_iter().map(candidate).collect())
    }

    async fn local_addresses(&self, tenant: &str) -> std::io::Result<Vec<IpAddr>> {
        self.resolver.resolve(tenant, &self.local.origin.destination().host).await
    }

    /// A service on this machine may listen on all of its addresses.
    fn is_same_machine(&self, a: IpAddr, b: IpAddr) -> bool {
        let is_here = |address| reaches_loopback(address) || self.network.has_interface(final_address(address));
        final_address(a) == final_address(b) || (is_here(a) && is_here(b))
    }
}
