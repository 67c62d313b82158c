//! The address rule: which of a destination's addresses may be dialled. It does no I/O.

use std::net::IpAddr;

use crate::net::address::is_public;
use crate::net::destination::Destination;
use crate::net::{AllowList, RefusalReason};

/// One address that a destination resolved to, and what is known to listen there at its port.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub address: IpAddr,
    pub is_local_service: bool,
    pub is_proxy_listener: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Route {
    Direct(Vec<IpAddr>),
    Upstream,
}

pub(super) struct AddressRule<'a> {
    pub allow: &'a AllowList,
    pub internal_scope: bool,
    pub has_upstream: bool,
}

impl AddressRule<'_> {
    pub fn route(&self, destination: &Destination, candidates: &[Candidate]) -> Result<Route, RefusalReason> {
        let mut allowed = Vec::new();
        let mut refusal = None;
        for candidate in candidates {
            match self.refusal(destination, candidate) {
                None => allowed.push(candidate.address),
                Some(reason) => refusal = refusal.or(Some(reason)),
            }
        }
        if self.has_upstream {
            // The upstream picks the address, so it gets only names whose every address is public.
            if refusal.is_none() && !allowed.is_empty() && allowed.iter().copied().all(is_public) {
                return Ok(Route::Upstream);
            }
            allowed.retain(|&address| !is_public(address));
        }
        if allowed.is_empty() {
            return Err(refusal.unwrap_or(RefusalReason::PrivateAddress));
        }
        Ok(Route::Direct(allowed))
    }

    /// The proxy picks the address, so all must be allowed.
    pub fn through_own_proxy(
        &self,
        destination: &Destination,
        candidates: &[Candidate],
    ) -> Result<Route, RefusalReason> {
        candidates.iter().find_map(|candidate| self.refusal(destination, candidate)).map_or(Ok(Route::Upstream), Err)
    }

    fn refusal(&self, destination: &Destination, candidate: &Candidate) -> Option<RefusalReason> {
        if candidate.is_proxy_listener {
            Some(RefusalReason::ProxyListener)
        } else if candidate.is_local_service && !self.internal_scope {
            Some(RefusalReason::NeedsInternalScope)
        } else if is_public(candidate.address) || self.allow.covers(destination, candidate.address) {
            None
        } else {
            // The scope opens the local service under its own name only: any other may be DNS rebinding.
            Some(RefusalReason::PrivateAddress)
        }
    }
}
