//! The background service's own process.

use std::{fs::File, net::Ipv4Addr, time::Duration};

use anyhow::{Context, Result};
use clap::Args;
use http::Method;
use serde::{Deserialize, de::IgnoredAny};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep},
};

use super::folder::{Announcement, Folder};
use crate::{
    api::{ApiSettings, client::Client},
    auth::{self, AuthSettings, Scope, Verifier},
    cli::{
        service::{Database, Service, stop_signal},
        settings::{BackgroundSettings, DataFolder, LogSettings},
        telemetry,
    },
    keys::load_or_generate,
    store::Vault,
};

pub const COMMAND: &str = "run-in-background";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const TENANT: &str = "local";
const SCOPES: [Scope; 6] =
    [Scope::Internal, Scope::Evaluate, Scope::Storage, Scope::Network, Scope::Approve, Scope::Secrets];
const TOKEN_TTL: Duration = Duration::from_secs(10 * 365 * 86_400);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);
const IDLE_CHECK_PERIOD: Duration = Duration::from_secs(1);
/// A command that asks whether one runs holds the lock for a moment.
const CLAIM_ATTEMPTS: u32 = 20;
const CLAIM_PAUSE: Duration = Duration::from_millis(10);

#[derive(Args)]
pub struct RunSettings {
    #[command(flatten)]
    logs: LogSettings,
    #[command(flatten)]
    folder: DataFolder,
    #[command(flatten)]
    service: BackgroundSettings,
}

pub async fn has_sessions_in_use(client: &Client) -> Result<bool> {
    #[derive(Deserialize)]
    struct Listed {
        sessions: Vec<IgnoredAny>,
    }
    let mut found = false;
    for activity in ["active", "resting"] {
        let request = client.request(Method::GET, &format!("v1/sessions?status=open&activity={activity}&limit=1"));
        found |= !serde_json::from_slice::<Listed>(&client.send_for_json(request).await?)?.sessions.is_empty();
    }
    Ok(found)
}

/// Ends at once if another is running.
pub async fn run(RunSettings { logs, folder, service }: RunSettings) -> Result<()> {
    // It must outlive the terminal or the host of the command that started it.
    let _ = nix::unistd::setsid();
    let data_dir = folder.path()?;
    let folder = Folder::within(&data_dir);
    let Some(_claim) = claim(&folder).await? else { return Ok(()) };
    telemetry::start_logs(&logs);
    let (stop, key) = (stop_signal()?, |name| load_or_generate(&folder.0, name).context("TABYARD_DATA_DIR"));
    let keys = AuthSettings::with_secret(key("jwt-secret")?);
    let token = auth::issue(&keys, TENANT, &SCOPES, TOKEN_TTL).map_err(anyhow::Error::msg)?;
    let BackgroundSettings { stop_after_idle, sessions } = service;
    let service = Service {
        listen: (Ipv4Addr::LOCALHOST, 0).into(),
        advertise_url: None,
        drain_timeout: DRAIN_TIMEOUT,
        database: Database::Private(folder.0.clone()),
        data_dir,
        vault: Vault::new(&key("encryption-key")?)?,
        verifier: Verifier::new(keys).map_err(anyhow::Error::msg)?,
        api: ApiSettings::default(),
        sessions,
    };
    let (announce, announced) = oneshot::channel::<String>();
    let attending = async {
        let _stop_when_done = stop.clone().drop_guard();
        // Without an address the service has failed, and says why.
        let Ok(url) = announced.await else { return Ok(None) };
        let (client, settings) = (Client::new(url.parse()?, token)?, BackgroundSettings::given(None));
        folder.announce(
            &Announcement {
                url: client.url.clone(),
                pid: nix::unistd::getpid().as_raw(),
                version: VERSION.into(),
                settings,
            },
            &client.token,
        )?;
        let idle = stop.run_until_cancelled(until_idle(&folder, &client, stop_after_idle)).await;
        folder.withdraw();
        idle.transpose()
    };
    let (ran, attended) = tokio::join!(service.run(stop.clone(), |url| drop(announce.send(url))), attending);
    ran.and(attended.map(drop))
}

async fn claim(folder: &Folder) -> Result<Option<File>> {
    for _ in 0..CLAIM_ATTEMPTS {
        if let Some(claim) = folder.claim()? {
            return Ok(Some(claim));
        }
        sleep(CLAIM_PAUSE).await;
    }
    Ok(None)
}

/// Returns the lock that keeps new calls waiting until the service has gone.
async fn until_idle(folder: &Folder, client: &Client, limit: Duration) -> Result<File> {
    let mut in_use_at = Instant::now();
    loop {
        sleep(IDLE_CHECK_PERIOD).await;
        // Its data folder may have been deleted.
        anyhow::ensure!(folder.token_path().exists(), "{} has gone", folder.0.display());
        let Some(excluded) = folder.exclude_users()? else {
            in_use_at = Instant::now();
            continue;
        };
        if in_use_at.elapsed() < limit || excluded.metadata()?.modified()?.elapsed().is_ok_and(|since| since < limit) {
            continue;
        }
        match has_sessions_in_use(client).await {
            Ok(false) => return Ok(excluded),
            _ => in_use_at = Instant::now(),
        }
    }
}
