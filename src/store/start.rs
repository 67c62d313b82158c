//! What a node does in Postgres before it serves: it checks the way there and its keys, and applies the migrations.

use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::{ConnectOptions, Connection, PgConnection, Row, postgres::PgConnectOptions, raw_sql};
use tokio::time::timeout;
use url::Url;

use super::{keys_in_use, vault::Vault};

const DEADLINE: Duration = Duration::from_secs(10);
const POOLER_ROUNDS: usize = 3;
/// The options of a URL that the driver reads.
const URL_OPTIONS: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey ssl-key \
    statement-cache-capacity host hostaddr port dbname user password options";
const POOLED: &str = "it leads to a pooler in transaction or statement mode, which would hand one tenant's settings to \
    another's query. Use the pooler's session mode, or the server's direct address";

/// The parser's own message can quote the URL, and so its password.
pub fn parse_database_url(text: &str) -> anyhow::Result<PgConnectOptions> {
    let url = Url::parse(text).ok().filter(|url| url.scheme().starts_with("postgres"));
    let url = url.context("it is not a URL such as postgres://user:password@host/database")?;
    for (name, _) in url.query_pairs() {
        if !URL_OPTIONS.split_ascii_whitespace().any(|known| known == name) && !name.starts_with("options[") {
            tracing::warn!(option = ?name, "DATABASE_URL has an option that is ignored");
        }
    }
    PgConnectOptions::from_url(&url).ok().context(
        "one of its options is not valid; sslmode takes disable, allow, prefer, require, verify-ca or verify-full",
    )
}

/// Nodes that start together take turns, on the migrator's advisory lock.
pub(super) async fn prepare(options: &PgConnectOptions, vault: &Vault) -> anyhow::Result<()> {
    let connecting = async {
        let (mut own, mut other) = tokio::try_join!(options.connect(), options.connect())?;
        refuse_shared_servers(&mut own, &mut other).await?;
        other.close().await?;
        anyhow::Ok(own)
    };
    let mut connection = timeout(DEADLINE, connecting).await.context("Postgres did not answer")??;
    // Row-level security would otherwise hide every row from a migration, which would then change none.
    raw_sql("set tabyard.maintenance = 'on'").execute(&mut connection).await?;
    sqlx::migrate!().run(&mut connection).await.context("the migrations failed")?;
    timeout(DEADLINE, keys_in_use::join(&mut connection, vault)).await.context("Postgres did not answer")??;
    let bypasses = sqlx::query_scalar("select rolsuper or rolbypassrls from pg_roles where rolname = current_user");
    if bypasses.fetch_one(&mut connection).await? {
        tracing::warn!(
            "the role in DATABASE_URL is a superuser or has BYPASSRLS, so row-level security does not bind it; \
             use an ordinary role that owns the database"
        );
    }
    Ok(connection.close().await?)
}

/// A pooler does not say which mode it is in. But while one client is in a transaction, a pooler that shares server
/// processes has either given it the other's process, or soon gives the other a new one.
async fn refuse_shared_servers(own: &mut PgConnection, other: &mut PgConnection) -> anyhow::Result<()> {
    // Some proxies share processes only until a client sets something.
    for connection in [&mut *own, &mut *other] {
        raw_sql("set lock_timeout to default").execute(connection).await?;
    }
    let first = server_process(own).await?;
    for _ in 0..POOLER_ROUNDS {
        raw_sql("begin").execute(&mut *other).await.context(POOLED)?;
        let is_shared = server_process(other).await? == first || server_process(own).await? != first;
        raw_sql("rollback").execute(&mut *other).await?;
        if is_shared {
            bail!(POOLED);
        }
    }
    Ok(())
}

/// Without a prepared statement, which such a pooler may lose.
async fn server_process(connection: &mut PgConnection) -> sqlx::Result<i32> {
    raw_sql("select pg_backend_pid()").fetch_one(connection).await?.try_get(0)
}
