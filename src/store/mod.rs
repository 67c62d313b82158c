//! Postgres. Every query goes through [`Store::tenant`] or [`Store::maintenance`], which is what row-level security
//! keys on.

mod approvals;
mod borrowed;
mod clean_up;
mod cluster;
mod connections;
mod events;
mod files;
mod growth;
mod handovers;
mod history;
mod idempotency;
mod keys_in_use;
mod ledger;
mod migrations;
mod needed_writes;
mod nodes;
mod own_roots;
mod parking;
mod profiles;
mod quotas;
mod rotation;
mod sealed_columns;
mod secrets;
mod sessions;
mod settings;
mod shares;
mod start;
mod steps;
mod task_tokens;
mod tenants;
mod tls_relay;
mod unjudged;
mod url;
mod vault;
mod webhooks;

use std::{sync::Arc, time::Duration};

pub use self::url::DatabaseUrl;
pub use approvals::{Approval, ApprovalState, NewApproval};
pub use cluster::Cluster;
use connections::{Connections, Queries, User};
pub use events::{FeedEvent, PlacedEvent};
pub use files::{FileKind, MAX_FILE_BYTES, NewFile, PIECE_BYTES, StoredFile};
use growth::Growth;
pub use handovers::{Attendance, HelpRequest};
pub use idempotency::{KeyStatus, KeyUse};
pub use ledger::{Grouping, Period, PeriodUsage, UsageGroup};
pub use parking::{NewParking, ParkedSession, ParkedSummary};
pub use profiles::{ProfileInfo, ProfileUpdate};
pub use quotas::{QuotaOverride, Usage};
pub use rotation::Rotated;
pub use sessions::{Activity, NewSession, Ownership, SessionFilter, SessionInfo, SessionStatus};
pub use settings::{Quota, StoreSettings};
use sha2::{Digest, Sha256};
pub use shares::FoundShare;
use sqlx::{ConnectOptions, postgres::PgConnectOptions};
pub use steps::{NewStep, Step};
pub use task_tokens::{FoundTaskToken, NewTaskToken};
pub use vault::Vault;
pub use webhooks::{Delivery, Endpoint, Webhook};

/// Of what this release stores. A node writes it beside its lease, and a restricted session names it as the least.
const FORMAT_VERSION: i32 = 3;

#[derive(Clone)]
pub struct Store {
    connections: Arc<Connections>,
    settings: Arc<StoreSettings>,
    growth: Arc<Growth>,
}

/// One tenant's rows, and no others.
pub struct TenantStore<'a> {
    tenant: &'a str,
    queries: Queries<'a>,
    settings: &'a StoreSettings,
    growth: &'a Growth,
}

/// Every tenant's rows, for leases, clean-up and finding a token. No caller's text reaches it, but as a hash.
pub struct Maintenance<'a> {
    queries: Queries<'a>,
    settings: &'a StoreSettings,
    growth: &'a Growth,
}

impl Store {
    /// Connects once, and changes nothing.
    pub async fn server_version(options: &sqlx::postgres::PgConnectOptions) -> anyhow::Result<String> {
        let mut connection = <sqlx::PgConnection as sqlx::Connection>::connect_with(options).await?;
        Ok(sqlx::query_scalar("show server_version").fetch_one(&mut connection).await?)
    }

    /// Applies the migrations. Fails if the database needs an encryption key that the settings lack.
    pub async fn connect(options: PgConnectOptions, settings: StoreSettings) -> anyhow::Result<Self> {
        // PgBouncer refuses `extra_float_digits`, and no float is read as text.
        let options = options.application_name("tabyard").extra_float_digits(None).disable_statement_logging();
        let is_pooled = start::prepare(&options, &settings.vault).await?;
        let connections = Arc::new(Connections::new(&options, is_pooled));
        Ok(Self { connections, settings: Arc::new(settings), growth: Arc::default() })
    }

    pub fn tenant<'a>(&'a self, tenant: &'a str) -> TenantStore<'a> {
        let queries = self.connections.queries(User::Tenant(tenant));
        TenantStore { tenant, queries, settings: &self.settings, growth: &self.growth }
    }

    pub fn maintenance(&self) -> Maintenance<'_> {
        let queries = self.connections.queries(User::Maintenance);
        Maintenance { queries, settings: &self.settings, growth: &self.growth }
    }

    /// How long a call should wait for a sign of life from Postgres.
    pub fn patience(&self) -> Duration {
        self.connections.patience()
    }

    pub async fn close(&self) {
        self.connections.close().await;
    }
}

/// Postgres cannot hold a NUL, and a page's title can.
fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

fn token_hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}
