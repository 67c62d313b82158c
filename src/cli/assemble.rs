//! Makes the service's parts from its settings.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use nix::unistd::{User, geteuid};
use url::Url;

use super::{
    secrets,
    settings::{LimitSettings, NetworkSettings, SessionSettings},
};
use crate::{
    account::Account,
    browser::{
        ExtraCerts, Installer, Interception, LaunchSettings, NodeLoad, Pool, PoolSettings, Scratch, core_count,
        node_memory,
    },
    context::TokenGate,
    net::{Egress, LocalOrigin, LocalService},
    node::{Lifetimes, NodeSettings},
    redact::Redactor,
    store::{Quota, StoreSettings, Vault},
};

/// A session on a typical real page, with its share of a process.
const BYTES_PER_SESSION: u64 = 100 << 20;
const RESERVED_BYTES: u64 = 512 << 20;

/// The address at which this machine reaches a listener.
pub fn local_url(mut address: SocketAddr) -> String {
    match address.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    format!("http://{address}")
}

pub fn egress(network: &NetworkSettings, own_url: &str) -> Result<Arc<Egress>> {
    let token = secrets::read("TABYARD_INTERNAL_TOKEN", &network.internal_token, &network.internal_token_file)?;
    let is_sendable = token.iter().flat_map(|token| token.bytes()).all(|byte| byte.is_ascii_graphic() || byte == b' ');
    ensure!(is_sendable, "TABYARD_INTERNAL_TOKEN goes in a header, so it must be printable ASCII");
    let origin = network.internal_origin.clone().map_or_else(|| LocalOrigin::parse(own_url), Ok);
    let origin = origin.map_err(|cause| anyhow!("TABYARD_INTERNAL_ORIGIN: {cause}"))?;
    // Parsed here, because the flag parser would print a bad value with its password.
    let upstream = secrets::read("TABYARD_UPSTREAM_PROXY", &network.upstream_proxy, &network.upstream_proxy_file)?;
    let upstream =
        upstream.map(|text| text.parse()).transpose().map_err(|cause| anyhow!("TABYARD_UPSTREAM_PROXY: {cause}"))?;
    let local = LocalService { origin, header: network.internal_header.clone(), token };
    Ok(Egress::new(local, network.egress_allow.clone().unwrap_or_default(), upstream))
}

pub async fn pool(
    settings: &SessionSettings,
    data_dir: PathBuf,
    egress: &Egress,
    gate: Arc<TokenGate>,
) -> Result<Pool> {
    let browser = &settings.browser;
    if browser.no_sandbox {
        tracing::warn!("Chromium's sandbox is off, because TABYARD_NO_SANDBOX is set");
    }
    let scratch = scratch().await?;
    let account = (geteuid().is_root() && !browser.no_sandbox).then(|| account_for_browsers(&scratch)).transpose()?;
    let extra_certs = match &settings.network.extra_ca_certs {
        Some(path) => Some(ExtraCerts::load(path).await.map_err(|cause| anyhow!("TABYARD_EXTRA_CA_CERTS: {cause}"))?),
        None => None,
    };
    let installer = Installer::new(settings.download.browser_download_url.clone(), &data_dir);
    let pool_settings = PoolSettings {
        configured_browser: browser.chromium.clone(),
        data_dir,
        download_when_missing: browser.browser_download,
        max_process_age: browser.max_process_age,
        load: NodeLoad::new(
            settings.limits.cores.map_or_else(core_count, usize::from),
            settings.limits.max_queue_delay,
        ),
        launch: LaunchSettings {
            sandbox: !browser.no_sandbox,
            account,
            extra_certs,
            page_memory_mb: browser.page_memory_mb,
        },
    };
    let interception = Interception {
        origins: egress.local().origin.origins(),
        on_paused: Box::new(move |process, paused| gate.on_paused(process, paused)),
        redactor: Redactor::of_token(egress.local().token.as_deref()),
    };
    Ok(Pool::new(pool_settings, interception, scratch, installer).await)
}

fn account_for_browsers(scratch: &Scratch) -> Result<Account> {
    let why = "Chromium's sandbox does not start as root, so pages run as the user nobody";
    let account = Account::first_of([User::from_name("nobody")]).context("there is no such user").context(why)?;
    scratch.let_in(account).context(why).map(|()| account)
}

pub async fn scratch() -> Result<Scratch> {
    tokio::task::spawn_blocking(Scratch::create).await?.context("no temporary folder could be made; set TMPDIR")
}

pub fn store_settings(limits: &LimitSettings, vault: Vault) -> StoreSettings {
    let default_quota = Quota {
        max_sessions: limits.tenant_max_sessions,
        max_parked_sessions: limits.tenant_max_parked_sessions,
        rate: limits.tenant_rate,
        max_stored_bytes: limits.tenant_max_stored_bytes,
    };
    StoreSettings {
        vault,
        default_quota,
        file_retention: limits.retention,
        history_retention: limits.history_retention,
        usage_retention: limits.usage_retention,
    }
}

pub fn node_settings(settings: &SessionSettings, advertise_url: Option<&Url>, address: SocketAddr) -> NodeSettings {
    let from_address = || match sysinfo::System::host_name().filter(|_| address.ip().is_unspecified()) {
        Some(host) => format!("http://{host}:{}", address.port()),
        None => local_url(address),
    };
    NodeSettings {
        url: advertise_url.map_or_else(from_address, ToString::to_string),
        max_sessions: settings.limits.max_sessions.map_or_else(sessions_that_fit, |count| count as usize),
        lifetimes: settings.limits.session_lifetime.map_or_else(Lifetimes::default, Lifetimes::at_most),
        warm_contexts: settings.browser.warm_contexts.into(),
    }
}

fn sessions_that_fit() -> usize {
    let (_, memory) = node_memory();
    (memory.saturating_sub(RESERVED_BYTES) / BYTES_PER_SESSION).max(2) as usize
}
