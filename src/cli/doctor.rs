//! `tabyard doctor`: tries each thing that a service needs, and says how to get what is missing.

use std::{process::ExitCode, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use tokio::{process::Command, time::timeout};

use super::{
    assemble,
    output::print_line,
    secrets,
    settings::{SessionSettings, StorageSettings},
};
use crate::{
    browser::Pool,
    context::TokenGate,
    store::{Cluster, DatabaseUrl, Store},
};

const DEADLINE: Duration = Duration::from_secs(15);
/// What each is for, how fontconfig is asked for it, and its Debian package.
const FONTS: [(&str, &str, &str); 3] = [
    ("Latin", ":lang=en", "fonts-liberation"),
    ("Chinese, Japanese and Korean", ":lang=ja", "fonts-noto-cjk"),
    ("emoji", ":charset=1f680", "fonts-noto-color-emoji"),
];

#[derive(Args)]
pub struct DoctorSettings {
    #[command(flatten)]
    storage: StorageSettings,
    #[command(flatten)]
    sessions: SessionSettings,
}

pub async fn run(DoctorSettings { storage, sessions }: DoctorSettings) -> Result<ExitCode> {
    let egress = assemble::egress(&sessions.network, "http://127.0.0.1:8080")?;
    let pool = assemble::pool(&sessions, storage.folder.path()?, &egress, TokenGate::new(egress.clone())).await?;
    let (browser, sandbox) = browser_and_sandbox(&pool, !sessions.browser.no_sandbox).await;
    pool.shut_down().await;
    let (fonts, postgres) = (fonts().await, postgres(&storage).await);
    // Pages work without fonts, though their pictures show boxes.
    let is_ready = browser.is_ok() && sandbox.is_ok() && postgres.is_ok();
    for (name, finding) in [("browser", browser), ("sandbox", sandbox), ("fonts", fonts), ("Postgres", postgres)] {
        print_line(&match finding {
            Ok(found) => format!("ok       {name}: {found}"),
            Err(advice) => format!("MISSING  {name}: {advice:#}"),
        })?;
    }
    Ok(if is_ready { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn browser_and_sandbox(pool: &Pool, has_sandbox: bool) -> (Result<String>, Result<String>) {
    let untried = || Err(anyhow!("it cannot be tried without a browser that starts"));
    let found = match pool.default_browser().await {
        Ok(found) => found,
        Err(error) => return (Err(anyhow!(error.detail)), untried()),
    };
    match pool.slot("doctor", None, true).await {
        Ok(_) if has_sandbox => (Ok(found), Ok("the browser starts in it".into())),
        Ok(_) => (Ok(found), Ok("off, because TABYARD_NO_SANDBOX is set".into())),
        Err(error) if error.detail.to_lowercase().contains("sandbox") => (Ok(found), Err(anyhow!(error.detail))),
        Err(error) => (Err(anyhow!(error.detail)), untried()),
    }
}

async fn fonts() -> Result<String> {
    if cfg!(target_os = "macos") {
        return Ok("those of the system".into());
    }
    let (mut scripts, mut packages) = (Vec::new(), Vec::new());
    for (script, pattern, package) in FONTS {
        let listed = timeout(DEADLINE, Command::new("fc-list").arg(pattern).kill_on_drop(true).output()).await?;
        if listed
            .context("they cannot be listed without fc-list (Debian, Ubuntu: `apt install fontconfig`)")?
            .stdout
            .is_empty()
        {
            scripts.push(script);
            packages.push(package);
        }
    }
    ensure!(
        scripts.is_empty(),
        "none for {}, so pictures and PDFs show boxes there. Debian, Ubuntu: `apt install {}`",
        scripts.join(" or "),
        packages.join(" ")
    );
    Ok(FONTS.map(|(script, ..)| script).join("; "))
}

async fn postgres(storage: &StorageSettings) -> Result<String> {
    if let Some(url) = secrets::database_url(storage)? {
        let (options, _tls_relay) =
            DatabaseUrl::parse(&url).context("DATABASE_URL")?.open().await.context("DATABASE_URL")?;
        let version =
            timeout(DEADLINE, Store::server_version(&options)).await.context("DATABASE_URL does not answer")?;
        return Ok(format!("version {}, at DATABASE_URL", version.context("DATABASE_URL")?));
    }
    let folder = assemble::scratch().await?;
    let cluster = Cluster::start(folder.path()).await?;
    let version = timeout(DEADLINE, Store::server_version(&cluster.options())).await;
    cluster.stop().await;
    Ok(format!("version {}, for a private database", version??))
}
