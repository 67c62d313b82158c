//! Every setting, as a flag and as an environment variable. None is `Debug`, because some are secrets.

use std::{
    collections::BTreeMap,
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use anyhow::Context;
use clap::{ArgAction, ArgMatches, Args, ValueEnum, builder::BoolishValueParser, parser::ValueSource, value_parser};
use http::HeaderName;
use url::Url;

use crate::{
    keys,
    net::{AllowList, LocalOrigin, parse_origin},
};

const LONGEST_DURATION: Duration = Duration::from_secs(100 * 365 * 86_400);

#[derive(Args)]
#[command(after_help = "Each setting is also read from the environment variable that is shown as its value.")]
pub struct ServeSettings {
    /// Address to serve on
    #[arg(long, env = "TABYARD_LISTEN", default_value = "127.0.0.1:8080", value_parser = address)]
    pub listen: SocketAddr,
    /// Where other nodes reach this one [default: from the listen address]
    #[arg(long, env = "TABYARD_ADVERTISE_URL", value_parser = http_url)]
    pub advertise_url: Option<Url>,
    /// Where clients reach the service, for its links, cdp_url and OAuth [default: from each request's Host]
    #[arg(long, env = "TABYARD_PUBLIC_URL", value_parser = http_url)]
    pub public_url: Option<Url>,
    /// The origins whose pages may show a share's page in a frame, separated by commas [default: none]
    #[arg(long, env = "TABYARD_EMBED_ORIGINS", value_delimiter = ',', value_parser = parse_origin)]
    pub embed_origins: Vec<Url>,
    /// How long a shutdown waits for calls that are under way
    #[arg(long, env = "TABYARD_DRAIN_TIMEOUT", default_value = "20s", value_parser = duration)]
    pub drain_timeout: Duration,
    /// Address to serve Prometheus metrics on [default: none]
    #[arg(long, env = "TABYARD_METRICS_LISTEN", value_parser = address)]
    pub metrics_listen: Option<SocketAddr>,
    #[command(flatten)]
    pub logs: LogSettings,
    #[command(flatten)]
    pub storage: StorageSettings,
    #[command(flatten)]
    pub keys: KeySettings,
    #[command(flatten)]
    pub hosts: HostSettings,
    #[command(flatten)]
    pub sessions: SessionSettings,
}

/// Those of the service that runs in the background.
#[derive(Args)]
pub struct BackgroundSettings {
    /// The background service stops once it has had no call for this long, and no session is in use
    #[arg(long, env = "TABYARD_STOP_AFTER_IDLE", default_value = "5m", value_parser = duration)]
    pub stop_after_idle: Duration,
    #[command(flatten)]
    pub sessions: SessionSettings,
}

impl BackgroundSettings {
    /// Those that are set in the environment or among `flags`, by the names of their variables.
    pub fn given(flags: Option<&ArgMatches>) -> BTreeMap<String, String> {
        let value_of = |setting: &clap::Arg| {
            let (id, name) = (setting.get_id().as_str(), setting.get_env()?.to_str()?);
            let flags = flags.filter(|flags| flags.value_source(id) == Some(ValueSource::CommandLine));
            let flag = flags.and_then(|flags| Some(flags.get_raw(id)?.next()?.to_string_lossy().into_owned()));
            let value = flag.or_else(|| std::env::var(name).ok()).filter(|value| !value.trim().is_empty())?;
            Some((name.to_owned(), value))
        };
        Self::augment_args(clap::Command::new("")).get_arguments().filter_map(value_of).collect()
    }
}

/// What every service takes for the sessions that they run.
#[derive(Args)]
pub struct SessionSettings {
    #[command(flatten)]
    pub browser: BrowserSettings,
    #[command(flatten)]
    pub download: DownloadSettings,
    #[command(flatten)]
    pub network: NetworkSettings,
    #[command(flatten)]
    pub limits: LimitSettings,
}

#[derive(Args)]
pub struct LogSettings {
    /// The least important events to log
    #[arg(long, env = "TABYARD_LOG", default_value = "info")]
    pub log: tracing::Level,
    #[arg(long, env = "TABYARD_LOG_FORMAT", default_value = "text", ignore_case = true)]
    pub log_format: LogFormat,
}

#[derive(Args)]
#[command(next_help_heading = "MCP hosts")]
pub struct HostSettings {
    /// The scopes that a host should ask the issuer for, separated by commas or spaces
    #[arg(long, env = "TABYARD_OAUTH_SCOPES", default_value = "", hide_default_value = true)]
    pub oauth_scopes: String,
    /// The values of Origin that /mcp takes beside the service's own, separated by commas
    #[arg(long, env = "TABYARD_MCP_ORIGINS", default_value = "https://claude.ai,https://chatgpt.com")]
    #[arg(value_delimiter = ',', value_parser = parse_origin)]
    pub mcp_origins: Vec<Url>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Storage")]
pub struct StorageSettings {
    /// Postgres to use. Without it, a private cluster runs in the data folder
    #[arg(long, env = "DATABASE_URL")]
    pub database_url: Option<String>,
    #[arg(long, env = "DATABASE_URL_FILE")]
    pub database_url_file: Option<PathBuf>,
    #[command(flatten)]
    pub folder: DataFolder,
}

#[derive(Args)]
pub struct DataFolder {
    /// Holds the private cluster, generated keys and a downloaded browser [default: the user's data folder]
    #[arg(long, env = "TABYARD_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

impl DataFolder {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let folder = self.data_dir.clone().or_else(keys::default_data_dir);
        Ok(std::path::absolute(folder.context("this user has no data folder; set TABYARD_DATA_DIR")?)?)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Keys (each _FILE form names a file that holds the secret)")]
pub struct KeySettings {
    /// HS256 key of at least 32 bytes [default: generated beside the private cluster]
    #[arg(long, env = "TABYARD_JWT_SECRET")]
    pub jwt_secret: Option<String>,
    #[arg(long, env = "TABYARD_JWT_SECRET_FILE")]
    pub jwt_secret_file: Option<PathBuf>,
    /// An identity provider's keys
    #[arg(long, env = "TABYARD_JWKS_URL", value_parser = http_url)]
    pub jwks_url: Option<Url>,
    /// The `iss` that tokens must have
    #[arg(long, env = "TABYARD_JWT_ISSUER")]
    pub jwt_issuer: Option<String>,
    /// The `aud` that tokens must have, or several separated by commas
    #[arg(long, env = "TABYARD_JWT_AUDIENCE")]
    pub jwt_audience: Option<String>,
    /// The claim that names the tenant. A dot leads into an object
    #[arg(long, env = "TABYARD_JWT_TENANT_CLAIM", default_value = "tenant_id")]
    pub jwt_tenant_claim: String,
    /// The claims that hold the scopes, separated by commas
    #[arg(long, env = "TABYARD_JWT_SCOPE_CLAIM", default_value = "scope,scp")]
    pub jwt_scope_claim: String,
    /// What stands before each scope's name, such as tabyard/. Scopes without it do not count
    #[arg(long, env = "TABYARD_JWT_SCOPE_PREFIX")]
    pub jwt_scope_prefix: Option<String>,
    /// The only tenant whose admin scope counts
    #[arg(long, env = "TABYARD_OPERATOR_TENANT", default_value = "operator")]
    pub operator_tenant: String,
    /// Secret of at least 32 bytes for saved logins, the same on every node [default: generated likewise]
    #[arg(long, env = "TABYARD_ENCRYPTION_KEY")]
    pub encryption_key: Option<String>,
    #[arg(long, env = "TABYARD_ENCRYPTION_KEY_FILE")]
    pub encryption_key_file: Option<PathBuf>,
    /// The key that is being replaced. What it encrypted is read, and encrypted anew
    #[arg(long, env = "TABYARD_OLD_ENCRYPTION_KEY")]
    pub old_encryption_key: Option<String>,
    #[arg(long, env = "TABYARD_OLD_ENCRYPTION_KEY_FILE")]
    pub old_encryption_key_file: Option<PathBuf>,
    /// Lost keys, by the names that a refused start gives. What they encrypted is given up
    #[arg(long, env = "TABYARD_LOST_ENCRYPTION_KEYS")]
    pub lost_encryption_keys: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserSettings {
    /// Browser binary [default: chromium-headless-shell, else Chromium or Chrome]
    #[arg(long, env = "TABYARD_CHROMIUM")]
    pub chromium: Option<PathBuf>,
    /// Run pages without Chromium's sandbox, the wall between them and this machine
    #[arg(long, env = "TABYARD_NO_SANDBOX", default_value = "false", default_missing_value = "true", num_args = 0..=1)]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub no_sandbox: bool,
    /// Blank contexts kept ready in each browser process
    #[arg(long, env = "TABYARD_WARM_CONTEXTS", default_value_t = 2, value_parser = value_parser!(u8).range(..=32))]
    pub warm_contexts: u8,
    /// An older process takes no new session, and exits when its last one ends
    #[arg(long, env = "TABYARD_MAX_PROCESS_AGE", default_value = "1h", value_parser = duration)]
    pub max_process_age: Duration,
    /// A page that holds more megabytes than this is ended
    #[arg(long, env = "TABYARD_PAGE_MEMORY_MB", default_value_t = 2048, value_parser = value_parser!(u64).range(128..=65_536))]
    pub page_memory_mb: u64,
    /// Download a browser when none is found
    #[arg(long, env = "TABYARD_BROWSER_DOWNLOAD", default_value = "false", default_missing_value = "true", num_args = 0..=1)]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub browser_download: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Browser")]
pub struct DownloadSettings {
    /// A mirror of Chrome for Testing
    #[arg(long, env = "TABYARD_BROWSER_DOWNLOAD_URL", value_parser = http_url)]
    pub browser_download_url: Option<Url>,
}

#[derive(Args)]
#[command(next_help_heading = "Network")]
pub struct NetworkSettings {
    /// The local service, against which paths resolve [default: this service]
    #[arg(long, env = "TABYARD_INTERNAL_ORIGIN", value_parser = LocalOrigin::parse)]
    pub internal_origin: Option<LocalOrigin>,
    /// The token that only the local service gets
    #[arg(long, env = "TABYARD_INTERNAL_TOKEN")]
    pub internal_token: Option<String>,
    #[arg(long, env = "TABYARD_INTERNAL_TOKEN_FILE")]
    pub internal_token_file: Option<PathBuf>,
    /// The header that carries it
    #[arg(long, env = "TABYARD_INTERNAL_HEADER", default_value = "X-Genesis-Internal-Token")]
    pub internal_header: HeaderName,
    /// Private addresses, CIDRs or host:port that pages may reach, separated by commas
    #[arg(long, env = "TABYARD_EGRESS_ALLOW")]
    pub egress_allow: Option<AllowList>,
    /// An HTTP proxy for pages' public traffic, such as http://user:password@host:3128
    #[arg(long, env = "TABYARD_UPSTREAM_PROXY")]
    pub upstream_proxy: Option<String>,
    #[arg(long, env = "TABYARD_UPSTREAM_PROXY_FILE")]
    pub upstream_proxy_file: Option<PathBuf>,
    /// A PEM file of further certificate authorities that pages trust
    #[arg(long, env = "TABYARD_EXTRA_CA_CERTS")]
    pub extra_ca_certs: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitSettings {
    /// Open sessions on this node [default: from its memory]
    #[arg(long, env = "TABYARD_MAX_SESSIONS", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub max_sessions: Option<u32>,
    /// The cores that this node can count on, where it shares a larger machine [default: all that it may use]
    #[arg(long, env = "TABYARD_CORES", value_parser = value_parser!(u16).range(1..))]
    pub cores: Option<u16>,
    /// A call that would wait longer than this for the processor is refused at once
    #[arg(long, env = "TABYARD_MAX_QUEUE_DELAY", default_value = "1200ms", value_parser = duration)]
    pub max_queue_delay: Duration,
    /// A tenant's open sessions that are not parked, over all nodes
    #[arg(long, env = "TABYARD_TENANT_MAX_SESSIONS", default_value_t = 25, value_parser = value_parser!(i32).range(0..))]
    pub tenant_max_sessions: i32,
    /// A tenant's parked sessions
    #[arg(long, env = "TABYARD_TENANT_MAX_PARKED_SESSIONS", default_value_t = 10_000, value_parser = value_parser!(i32).range(0..))]
    pub tenant_max_parked_sessions: i32,
    /// A tenant's requests a second, on each node
    #[arg(long, env = "TABYARD_TENANT_RATE", default_value_t = 100, value_parser = value_parser!(i32).range(1..=1_000_000_000))]
    pub tenant_rate: i32,
    /// A tenant's bytes of screenshots, files, profiles, secrets and parked sessions
    #[arg(long, env = "TABYARD_TENANT_MAX_STORED_BYTES", default_value_t = 1 << 30, value_parser = value_parser!(i64).range(0..))]
    pub tenant_max_stored_bytes: i64,
    /// The longest that a session lives [default: 24h, and up to 30d for one that asks]
    #[arg(long, env = "TABYARD_SESSION_LIFETIME", value_parser = duration)]
    pub session_lifetime: Option<Duration>,
    /// How long screenshots and files are kept
    #[arg(long, env = "TABYARD_RETENTION", default_value = "7d", value_parser = duration)]
    pub retention: Duration,
    /// How long closed sessions, their timelines and events are kept
    #[arg(long, env = "TABYARD_HISTORY_RETENTION", default_value = "30d", value_parser = duration)]
    pub history_retention: Duration,
    /// How long the ledger of usage is kept
    #[arg(long, env = "TABYARD_USAGE_RETENTION", default_value = "400d", value_parser = duration)]
    pub usage_retention: Duration,
}

/// A plain number counts seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let span = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(&text.to_lowercase()));
    span.ok()
        .filter(|span| *span <= LONGEST_DURATION)
        .ok_or_else(|| "expected a duration such as 90s, 15m or 7d".into())
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:8080".into())
}

pub fn http_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "expected a URL that starts with http:// or https://".into())
}

/// The items of a setting that is separated by commas.
pub fn items(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
}
