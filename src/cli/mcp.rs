//! `tabyard mcp`: MCP on standard input and output, for a host that starts its servers itself.

use std::{net::Ipv4Addr, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tokio::{io::AsyncWriteExt, sync::oneshot};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{
    assemble, secrets,
    service::{Database, Service, stop_signal},
    settings::{DataFolder, LogSettings, SessionSettings, http_url},
    task_bounds::BoundSettings,
    telemetry,
};
use crate::{
    api::{ApiSettings, Bridge, ToolSet},
    auth::{self, AuthSettings, Scope, Verifier},
    keys::new_secret,
    store::Vault,
};

const TENANT: &str = "local";
/// Its key ends with the process.
const TOKEN_TTL: Duration = Duration::from_secs(10 * 365 * 86_400);
/// Hosts kill a server that takes more than a few seconds to exit, and nobody waits for these calls any more.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = "Each setting is also read from the environment variable that is shown as its value.")]
pub struct McpSettings {
    /// A running service to use. Without it, this command runs its own, and removes all of its data when it ends
    #[arg(long, env = "TABYARD_URL", value_parser = http_url)]
    url: Option<Url>,
    /// A token for that service
    #[arg(long, env = "TABYARD_TOKEN")]
    token: Option<String>,
    #[arg(long, env = "TABYARD_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    /// The tools to offer [default: all]
    #[arg(long, env = "TABYARD_TOOL_SET", ignore_case = true)]
    set: Option<ToolSet>,
    #[command(flatten)]
    logs: LogSettings,
    #[command(flatten)]
    folder: DataFolder,
    #[command(flatten)]
    sessions: SessionSettings,
    #[command(flatten)]
    bounds: BoundSettings,
}

pub async fn run(settings: McpSettings) -> Result<()> {
    telemetry::start_logs(&settings.logs);
    let stop = stop_signal()?;
    // Alone, it is the limit of the command's own service, which needs no token to keep it.
    let max_sessions = settings.sessions.limits.max_sessions;
    let is_bounded = settings.bounds.are_given() || max_sessions.is_some() && settings.url.is_some();
    let bounds = is_bounded.then(|| settings.bounds.request(max_sessions));
    match (settings.url.clone(), secrets::read("TABYARD_TOKEN", &settings.token, &settings.token_file)?) {
        (Some(url), Some(token)) => Bridge::new(url, token, settings.set)?.serve_stdio(bounds, &stop).await,
        (Some(_), None) => bail!("TABYARD_URL needs TABYARD_TOKEN; `tabyard token --tenant NAME --ttl 30d` makes one"),
        (None, Some(_)) => bail!("TABYARD_TOKEN needs TABYARD_URL, the address of the service that it is for"),
        (None, None) => with_own_service(settings, bounds, stop).await,
    }
}

/// Its port, keys and database are its own, so any number can run at once.
async fn with_own_service(settings: McpSettings, bounds: Option<Value>, stop: CancellationToken) -> Result<()> {
    let (folder, keys) = (assemble::scratch().await?, AuthSettings::with_secret(new_secret()));
    let scopes = [Scope::Internal, Scope::Evaluate, Scope::Storage, Scope::Network, Scope::Approve];
    let token = auth::issue(&keys, TENANT, &scopes, TOKEN_TTL).map_err(anyhow::Error::msg)?;
    // Hosts keep this log in files that users pass around, so it names a file and not the token.
    let token_file = folder.path().join("token");
    let mut file = tokio::fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(&token_file).await?;
    file.write_all(token.as_bytes()).await.and(file.flush().await)?;
    let service = Service {
        listen: (Ipv4Addr::LOCALHOST, 0).into(),
        advertise_url: None,
        drain_timeout: DRAIN_TIMEOUT,
        database: Database::Temporary(folder.path().to_owned()),
        data_dir: settings.folder.path()?,
        vault: Vault::new(&new_secret())?,
        verifier: Verifier::new(keys).map_err(anyhow::Error::msg)?,
        api: ApiSettings::default(),
        sessions: settings.sessions,
    };
    let (announce, announced) = oneshot::channel::<String>();
    let serving_host = async {
        let _stop_when_done = stop.clone().drop_guard();
        // Without an address the service has failed, and says why.
        let Ok(url) = announced.await else { return Ok(()) };
        tracing::info!("to watch the sessions, open {url}/ui and sign in with the token in {}", token_file.display());
        Bridge::new(url.parse().context("the service's own address")?, token, settings.set)?
            .serve_stdio(bounds, &stop)
            .await
    };
    let (ran, served) = tokio::join!(service.run(stop.clone(), |url| drop(announce.send(url))), serving_host);
    tokio::task::spawn_blocking(|| drop(folder)).await?;
    ran.and(served)
}
