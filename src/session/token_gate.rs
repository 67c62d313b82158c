//! Adds the internal token to the requests that earn it. The browser holds back every request to the local service,
//! but does not say whose it is: that comes from the session which saw the request start.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::watch;
use url::Url;

use crate::{
    browser::Process,
    cdp::{
        commands::{ContinueRequest, Header},
        events::RequestPaused,
    },
    net::{Egress, Policy, Starter, TokenRequest, earns_token},
};

/// A page reports a request on another route than the request takes, so the report can come second.
const REPORT_PATIENCE: Duration = Duration::from_secs(2);
/// As long as a redirect may take to come.
const MEMORY: Duration = Duration::from_secs(120);
const MAX_PER_PROCESS: usize = 20_000;

#[derive(Clone)]
struct Sighting {
    starter: Starter,
    tenant: Arc<str>,
    internal: bool,
    at: Instant,
}

/// By browser process, so that one tenant's flood cannot push out another's. A first hop is under the id of its
/// request, and a hop that got the token under the id of its pause, which the next hop names.
type Sightings = HashMap<u64, HashMap<String, Sighting>>;

pub struct TokenGate {
    egress: Arc<Egress>,
    sightings: watch::Sender<Sightings>,
}

impl TokenGate {
    pub fn new(egress: Arc<Egress>) -> Arc<Self> {
        Arc::new(Self { egress, sightings: watch::Sender::default() })
    }

    pub(super) fn sighted(&self, process: u64, request_id: String, starter: Starter, policy: &Policy) {
        let tenant = policy.tenant.as_str().into();
        self.remember(process, request_id, Sighting { starter, tenant, internal: policy.internal, at: Instant::now() });
    }

    fn remember(&self, process: u64, id: String, sighting: Sighting) {
        self.sightings.send_modify(|sightings| {
            let own = sightings.entry(process).or_default();
            if own.len() >= MAX_PER_PROCESS {
                let mut times: Vec<_> = own.values().map(|sighting| sighting.at).collect();
                let median = *times.select_nth_unstable(MAX_PER_PROCESS / 2).1;
                own.retain(|_, sighting| sighting.at > median);
            }
            own.insert(id, sighting);
        });
    }

    pub(super) fn forget_old(&self) {
        self.sightings.send_if_modified(|sightings| {
            sightings.values_mut().for_each(|own| own.retain(|_, sighting| sighting.at.elapsed() < MEMORY));
            sightings.retain(|_, own| !own.is_empty());
            false
        });
    }

    pub fn on_paused(self: &Arc<Self>, process: &Process, paused: RequestPaused) {
        let (gate, process, channel) = (self.clone(), process.id, process.channel.clone());
        tokio::spawn(async move {
            let local = gate.egress.local();
            let granted = gate.judge(process, &paused).await;
            let own = paused.request.headers.into_iter().filter(|(name, _)| !local.is_reserved_header(name));
            let added = granted.iter().flat_map(|sighting| local.credentials(&sighting.tenant));
            let headers = own.chain(added).map(|(name, value)| Header { name, value }).collect();
            if let Some(sighting) = granted {
                gate.remember(process, paused.request_id.clone(), Sighting { at: Instant::now(), ..sighting });
            }
            channel.send(ContinueRequest { request_id: paused.request_id, headers });
        });
    }

    async fn judge(&self, process: u64, paused: &RequestPaused) -> Option<Sighting> {
        let find = |sightings: &Sightings, id: &String| sightings.get(&process)?.get(id).cloned();
        let sighting = match &paused.redirected_request_id {
            Some(previous_hop) => find(&self.sightings.borrow(), previous_hop)?,
            None => {
                let (id, mut changes) = (paused.network_id.as_ref()?, self.sightings.subscribe());
                let reported = changes.wait_for(|sightings| find(sightings, id).is_some());
                find(&*tokio::time::timeout(REPORT_PATIENCE, reported).await.ok()?.ok()?, id)?
            }
        };
        let origin = &self.egress.local().origin;
        // The browser writes these two, so a foreign one overrules: a local service worker may be passing it on.
        let names_foreign_page = paused.request.headers.iter().any(|(name, value)| {
            let tells_source = name.eq_ignore_ascii_case("referer") || name.eq_ignore_ascii_case("origin");
            tells_source && !value.is_empty() && value != "null" && !origin.contains_str(value)
        });
        let request = TokenRequest {
            destination: &Url::parse(&paused.request.url).ok()?,
            starter: if names_foreign_page { Starter::Foreign } else { sighting.starter },
            // A hop is found only if the one before it got the token.
            chain_stayed_local: true,
            internal_scope: sighting.internal,
        };
        earns_token(&request, origin).then_some(sighting)
    }
}
