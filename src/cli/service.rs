//! A running service, from start-up to a clean end.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use axum::Router;
use futures_util::FutureExt;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::{
    net::{TcpListener, TcpSocket},
    signal::unix::{SignalKind, signal},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use url::Url;

use super::{assemble, settings::SessionSettings};
use crate::{
    api::{self, ApiSettings, App},
    auth::Verifier,
    context::TokenGate,
    node::{Node, feed, shutdown, upkeep},
    store::{Cluster, DatabaseUrl, Store, Vault},
};

/// Connections that may wait to be accepted. The system may allow fewer.
const BACKLOG: u32 = 4096;

pub enum Database {
    Outside(Box<DatabaseUrl>),
    /// A cluster of its own, in this folder.
    Private(PathBuf),
}

pub struct Service {
    pub listen: SocketAddr,
    pub advertise_url: Option<Url>,
    pub drain_timeout: Duration,
    pub database: Database,
    /// Where a downloaded browser is.
    pub data_dir: PathBuf,
    pub vault: Vault,
    pub verifier: Verifier,
    pub api: ApiSettings,
    pub sessions: SessionSettings,
}

impl Service {
    /// Runs until `stop`. `on_ready` gets the address at which it then takes calls.
    pub async fn run(self, stop: CancellationToken, on_ready: impl FnOnce(String)) -> Result<()> {
        // Each session holds a listener and its pages' connections.
        let _ = getrlimit(Resource::RLIMIT_NOFILE).and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));
        let listener = listen(self.listen).with_context(|| format!("TABYARD_LISTEN: {}", self.listen))?;
        let (address, url) = listener.local_addr().map(|address| (address, assemble::local_url(address)))?;
        let egress = assemble::egress(&self.sessions.network, &url)?;
        let gate = TokenGate::new(egress.clone());
        let pool = assemble::pool(&self.sessions, self.data_dir, &egress, gate.clone()).await?;

        let (options, _tls_relay, cluster) = match self.database {
            Database::Outside(url) => {
                url.open().await.map(|(options, relay)| (options, relay, None)).context("DATABASE_URL")?
            }
            Database::Private(folder) => {
                Cluster::start(&folder).await.map(|cluster| (cluster.options(), None, Some(cluster)))?
            }
        };
        let outcome = async {
            let setting = if cluster.is_some() { "the private Postgres cluster" } else { "DATABASE_URL" };
            let store_settings = assemble::store_settings(&self.sessions.limits, self.vault);
            // A migration may wait long for its locks.
            let Some(store) = stop.run_until_cancelled(Store::connect(options, store_settings)).await else {
                return Ok(());
            };
            let store = store.context(setting)?;
            let node_settings = assemble::node_settings(&self.sessions, self.advertise_url.as_ref(), address);
            let node = Node::new(node_settings, store, pool, egress, gate);
            upkeep::start(&node, cluster.is_some()).await?;
            let calls = TaskTracker::new();
            let router = api::router(App::new(node.clone(), self.verifier, calls.clone(), self.api)?);
            on_ready(url);
            let served = tokio::select! {
                served = serve(listener, router, calls, stop.clone(), self.drain_timeout) => served,
                never = stop.cancelled().then(|()| {
                    feed::end_waits(&node);
                    shutdown::hand_over_idle_sessions(&node)
                }) => match never {},
            };
            shutdown::save_sessions(&node).await;
            shutdown::finish(&node).await;
            served
        };
        let outcome = outcome.await;
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        outcome
    }
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub fn stop_signal() -> Result<CancellationToken> {
    let stop = CancellationToken::new();
    for kind in [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()] {
        let (mut signals, stop) = (signal(kind)?, stop.clone());
        tokio::spawn(async move { signals.recv().await.map(|()| stop.cancel()) });
    }
    Ok(stop)
}

async fn serve(
    listener: TcpListener,
    router: Router,
    calls: TaskTracker,
    stop: CancellationToken,
    drain_timeout: Duration,
) -> Result<()> {
    let serving = tokio::spawn(api::serve(listener, router, stop.clone()));
    stop.cancelled().await;
    tracing::info!("shutting down");
    calls.close();
    let drained = async {
        let served = serving.await;
        calls.wait().await;
        served
    };
    match tokio::time::timeout(drain_timeout, drained).await {
        Ok(served) => Ok(served?),
        Err(_) => {
            tracing::warn!("calls were still under way at TABYARD_DRAIN_TIMEOUT");
            Ok(())
        }
    }
}
