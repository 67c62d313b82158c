//! `tabyard serve`, from start-up to a clean end.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::Router;
use futures_util::FutureExt;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use sqlx::postgres::PgConnectOptions;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{assemble, output::print_line, secrets, settings::ServeSettings, telemetry};
use crate::{
    api::{self, App},
    auth::{self, AuthSettings, Scope, Verifier},
    context::TokenGate,
    node::{Node, Shutdown, Upkeep},
    store::{Cluster, Store},
};

const READY_TOKEN_TTL: Duration = Duration::from_secs(24 * 3600);

pub async fn run(settings: ServeSettings) -> Result<()> {
    telemetry::start(&settings).await?;
    let stop = stop_signal()?;
    // Each session holds a listener and its pages' connections.
    let _ = getrlimit(Resource::RLIMIT_NOFILE).and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));

    let (auth_settings, is_key_generated) = secrets::auth_settings(settings.keys.clone(), &settings.storage)?;
    let verifier = Verifier::new(auth_settings.clone()).map_err(anyhow::Error::msg)?;
    let store_settings = assemble::store_settings(&settings.limits, secrets::vault(&settings.keys, &settings.storage)?);
    let database = secrets::database_url(&settings.storage)?.map(|url| outside_database(&url)).transpose()?;
    let listener =
        TcpListener::bind(settings.listen).await.with_context(|| format!("TABYARD_LISTEN: {}", settings.listen))?;
    let (address, url) = listener.local_addr().map(|address| (address, assemble::local_url(address)))?;
    let egress = assemble::egress(&settings.network, &url)?;
    let gate = TokenGate::new(egress.clone());
    let pool = assemble::pool(&settings, &egress, gate.clone()).await?;

    let (options, cluster) = match database {
        Some(options) => (options, None),
        None => {
            Cluster::start(&settings.storage.data_dir()?).await.map(|cluster| (cluster.options(), Some(cluster)))?
        }
    };
    let outcome = async {
        let setting = if cluster.is_some() { "the private Postgres cluster" } else { "DATABASE_URL" };
        let store = Store::connect(options, store_settings).await.context(setting)?;
        let node = Node::new(assemble::node_settings(&settings, address), store, pool, egress, gate);
        Upkeep(&node).start(cluster.is_some()).await?;
        let calls = TaskTracker::new();
        let router = api::router(App::new(node.clone(), calls.clone(), settings.public_url.clone())?, verifier);
        let page = if settings.network.internal_origin.is_some() { "/" } else { "/docs" };
        let _ = print_line(&banner(&url, page, Some(&auth_settings).filter(|_| is_key_generated)));
        let served = tokio::select! {
            served = serve(listener, router, calls, stop.clone(), settings.drain_timeout) => served,
            never = stop.cancelled().then(|()| Shutdown(&node).hand_over_idle_sessions()) => match never {},
        };
        Shutdown(&node).finish().await;
        served
    };
    let outcome = outcome.await;
    if let Some(cluster) = cluster {
        cluster.stop().await;
    }
    outcome
}

/// The parser's own message can quote the URL, and so its password.
fn outside_database(url: &str) -> Result<PgConnectOptions> {
    let options = url.parse().ok().filter(|_| url.starts_with("postgres"));
    options.ok_or_else(|| anyhow!("DATABASE_URL is not a URL such as postgres://user:password@host/database"))
}

fn stop_signal() -> Result<CancellationToken> {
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

fn banner(url: &str, page: &str, generated_key: Option<&AuthSettings>) -> String {
    let links = format!("tabyard is listening on {url}\n  Swagger UI  {url}/docs\n  Dashboard   {url}/ui");
    let scopes = [Scope::Internal, Scope::Evaluate, Scope::Storage, Scope::Secrets];
    let Some(Ok(token)) = generated_key.map(|key| auth::issue(key, "demo", &scopes, READY_TOKEN_TTL)) else {
        return links;
    };
    format!(
        "{links}\n\nA token for the tenant \"demo\", good for a day:\n\nTOKEN={token}\n\nOpen a page:\n\n\
         curl {url}/v1/sessions -H 'Authorization: Bearer {token}' -d '{{\"url\": \"{page}\"}}'\n"
    )
}
