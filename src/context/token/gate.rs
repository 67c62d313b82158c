//! Adds the internal token to the requests that earn it. The browser holds back every request to the local service,
//! but does not say whose it is: that comes from its headers, or else from the session which saw it start.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::watch;
use url::Url;

use super::provenance::Subject;
use crate::{
    browser::Process,
    cdp::{
        Channel,
        commands::{ContinueRequest, Header},
        events::RequestPaused,
    },
    net::{Egress, Evidence, Policy, Starter, TokenRequest, earns_token},
};

/// A page reports a request only when the script that made it returns, which is after the request is held back.
const REPORT_PATIENCE: Duration = Duration::from_secs(30);
/// As long as a redirect may take to come.
const MEMORY: Duration = Duration::from_secs(600);
const MAX_PER_PROCESS: usize = 20_000;

/// What is known of one browser process, so that one tenant's flood cannot push out another's.
#[derive(Default)]
struct Record {
    /// Set once a session with the `internal` scope has run here. The proxies of the others refuse the local service.
    policy: Option<Policy>,
    channel: Option<Channel>,
    /// A hop that got the token is here under the id of its pause, which the next hop names.
    starters: HashMap<Subject, (Starter, Instant)>,
}

pub struct TokenGate {
    egress: Arc<Egress>,
    records: watch::Sender<HashMap<u64, Record>>,
}

impl TokenGate {
    pub fn new(egress: Arc<Egress>) -> Arc<Self> {
        Arc::new(Self { egress, records: watch::Sender::default() })
    }

    pub fn sighted(&self, process: u64, subject: Subject, starter: Starter, policy: &Policy) {
        self.records.send_modify(|records| {
            let record = records.entry(process).or_default();
            if policy.internal {
                record.policy.get_or_insert_with(|| policy.clone());
            }
            record.remember(subject, if policy.internal { starter } else { Starter::Unknown });
        });
    }

    pub fn forget_old(&self) {
        self.records.send_if_modified(|records| {
            records.retain(|_, Record { starters, channel, .. }| {
                let is_running = channel.as_ref().is_some_and(|channel| !channel.is_closed());
                starters.retain(|subject, (_, at)| {
                    at.elapsed() < MEMORY || (is_running && matches!(subject, Subject::Frame(_)))
                });
                is_running || (channel.is_none() && !starters.is_empty())
            });
            false
        });
    }

    pub fn on_paused(self: &Arc<Self>, process: &Process, paused: RequestPaused) {
        let (gate, process, channel) = (self.clone(), process.id, process.channel.clone());
        tokio::spawn(async move {
            let (local, starter) = (gate.egress.local(), gate.starter(process, &paused).await);
            let mut credentials = Vec::new();
            gate.records.send_if_modified(|records| {
                let record = records.entry(process).or_default();
                record.channel = Some(channel.clone());
                let Ok(destination) = &Url::parse(&paused.request.url) else { return false };
                // A later hop has a starter only if the one before it got the token.
                let (chain_stayed_local, internal_scope) = (true, record.policy.is_some());
                let request = TokenRequest { destination, starter, chain_stayed_local, internal_scope };
                if let Some(policy) = record.policy.as_ref().filter(|_| earns_token(&request, &local.origin)) {
                    credentials = local.for_browser(&policy.tenant, policy.token_placeholder.as_deref());
                    record.remember(Subject::Request(paused.request_id.clone()), starter);
                }
                false
            });
            let own = paused.request.headers.into_iter().filter(|(name, _)| !local.is_reserved_header(name));
            let headers = own.chain(credentials).map(|(name, value)| Header { name, value }).collect();
            channel.send(ContinueRequest { request_id: paused.request_id, headers });
        });
    }

    async fn starter(&self, process: u64, paused: &RequestPaused) -> Starter {
        let known = |records: &HashMap<u64, Record>, subject: &Subject| {
            records.get(&process)?.starters.get(subject).map(|(starter, _)| *starter)
        };
        let known_now = |subject: Subject| known(&self.records.borrow(), &subject).unwrap_or(Starter::Unknown);
        let evidence = Evidence { headers: &paused.request.headers, resource_type: &paused.resource_type };
        let by_headers = evidence.starter(&self.egress.local().origin);
        let subject = match (by_headers, &paused.redirected_request_id, &paused.network_id, &paused.frame_id) {
            (Starter::Foreign, ..) => return by_headers,
            (_, Some(previous_hop), ..) => return known_now(Subject::Request(previous_hop.clone())),
            (Starter::Unknown, _, Some(id), _) => Subject::Request(id.clone()),
            // No page reports a download, and its frame is the one that asked.
            (Starter::Unknown, _, None, Some(frame)) if evidence.is_download() => {
                return known_now(Subject::Frame(frame.clone()));
            }
            _ => return by_headers,
        };
        let mut changes = self.records.subscribe();
        let reported = changes.wait_for(|records| known(records, &subject).is_some());
        if tokio::time::timeout(REPORT_PATIENCE, reported).await.is_err() {
            tracing::warn!(kind = paused.resource_type, "no page reported a request to the local service");
        }
        known_now(subject)
    }
}

impl Record {
    fn remember(&mut self, subject: Subject, starter: Starter) {
        if self.starters.len() >= MAX_PER_PROCESS {
            let mut times: Vec<_> = self.starters.values().map(|(_, at)| *at).collect();
            let median = *times.select_nth_unstable(MAX_PER_PROCESS / 2).1;
            self.starters.retain(|_, (_, at)| *at > median);
        }
        if matches!(subject, Subject::Frame(_)) && starter != Starter::LocalPage {
            self.starters.remove(&subject);
        } else {
            self.starters.insert(subject, (starter, Instant::now()));
        }
    }
}
