//! What a node is made of.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use url::Url;
use uuid::Uuid;

use super::{
    feed_waits::FeedWaits, lease::Lease, lifetimes::Lifetimes, sessions::Sessions, warm_contexts::WarmContexts,
};
use crate::{
    browser::Pool,
    budget::{Budget, BudgetLimits},
    context::TokenGate,
    contract::Result,
    net::{Egress, LocalService},
    session::{Host, Workspace},
    store::Store,
};

/// The bytes of replies that may wait for Postgres to come back. Without room, a key stays claimed until it expires.
const DEFERRED_REPLIES: BudgetLimits = BudgetLimits {
    what: "memory for unstored replies",
    tenant: 16 << 20,
    node: 64 << 20,
    reserve: 16 << 20,
    light: 1 << 20,
};

pub struct NodeSettings {
    /// Where other nodes reach this one.
    pub url: String,
    pub max_sessions: usize,
    pub lifetimes: Lifetimes,
    pub warm_contexts: usize,
}

pub struct Node {
    /// The part of the node that its sessions see.
    pub(super) host: Arc<Host>,
    pub(super) sessions: Sessions,
    pub(super) lease: Arc<Lease>,
    pub(super) pool: Arc<Pool>,
    pub(super) warm_contexts: Arc<WarmContexts>,
    pub(super) deferred_replies: Budget,
    pub(super) feed_waits: FeedWaits,
    pub(super) lifetimes: Lifetimes,
    pub(super) stopping: CancellationToken,
}

impl Node {
    pub fn new(
        settings: NodeSettings,
        store: Store,
        pool: Pool,
        egress: Arc<Egress>,
        gate: Arc<TokenGate>,
    ) -> Arc<Self> {
        let (lease, pool) = (Arc::new(Lease::new(settings.url)), Arc::new(pool));
        let warm_contexts = Arc::new(WarmContexts::new(pool.clone(), egress.clone(), gate, settings.warm_contexts));
        let held = lease.clone();
        let fence = Arc::new(move || held.check());
        Arc::new(Self {
            host: Arc::new(Host {
                node_id: lease.node_id,
                store,
                egress,
                token_redactor: pool.redactor(),
                fence,
                contexts: warm_contexts.clone(),
                load: pool.load().clone(),
                workspace: Workspace::new(pool.scratch_folder(), pool.account()),
            }),
            sessions: Sessions::new(settings.max_sessions, lease.clone()),
            deferred_replies: Budget::new(DEFERRED_REPLIES),
            feed_waits: FeedWaits::default(),
            lease,
            pool,
            warm_contexts,
            lifetimes: settings.lifetimes,
            stopping: CancellationToken::new(),
        })
    }

    pub fn id(&self) -> Uuid {
        self.lease.node_id
    }

    /// Reads a URL as a caller wrote it.
    pub fn resolve(&self, url: &str) -> Result<Url> {
        self.host.resolve(url)
    }

    pub fn local_service(&self) -> &LocalService {
        self.host.egress.local()
    }

    pub(super) fn store(&self) -> &Store {
        &self.host.store
    }
}
