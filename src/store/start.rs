//! What a node does in Postgres before it serves: it checks the way there and its keys, and applies the migrations.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use sqlx::{ConnectOptions, Connection, PgConnection, Row, postgres::PgConnectOptions, raw_sql};
use tokio::time::timeout;

use super::{keys_in_use, migrations, vault::Vault};

const DEADLINE: Duration = Duration::from_secs(10);
const POOLER_ROUNDS: usize = 3;
const POOLED: &str = "it leads to a pooler in transaction or statement mode, which would hand one tenant's settings to \
    another's query. Use the pooler's session mode, or the server's direct address";

/// Returns whether the way leads through a pooler.
pub(super) async fn prepare(options: &PgConnectOptions, vault: &Vault) -> anyhow::Result<bool> {
    let connecting = async {
        let (mut own, mut other) = tokio::try_join!(options.connect(), options.connect())?;
        refuse_shared_servers(&mut own, &mut other).await?;
        other.close().await?;
        anyhow::Ok((own, is_pooled(options).await?))
    };
    let (mut connection, is_pooled) = timeout(DEADLINE, connecting).await.context("Postgres did not answer")??;
    migrations::apply(&mut connection).await?;
    timeout(DEADLINE, keys_in_use::join(&mut connection, vault)).await.context("Postgres did not answer")??;
    let bypasses = sqlx::query_scalar("select rolsuper or rolbypassrls from pg_roles where rolname = current_user");
    if bypasses.fetch_one(&mut connection).await? {
        tracing::warn!(
            "the role in DATABASE_URL is a superuser or has BYPASSRLS, so row-level security does not bind it; \
             use an ordinary role that owns the database"
        );
    }
    connection.close().await?;
    Ok(is_pooled)
}

/// Only a pooler gives a new connection a server process that is older than it.
async fn is_pooled(options: &PgConnectOptions) -> sqlx::Result<bool> {
    const AGE: &str = "select (extract(epoch from clock_timestamp() - backend_start) * 1e6)::bigint
                       from pg_stat_activity where pid = pg_backend_pid()";
    for _ in 0..POOLER_ROUNDS {
        let (began, mut connection) = (Instant::now(), options.connect().await?);
        let microseconds: Option<i64> = sqlx::query_scalar(AGE).fetch_one(&mut connection).await?;
        let is_older = Duration::from_micros(microseconds.unwrap_or(0).max(0).unsigned_abs()) > began.elapsed();
        connection.close().await?;
        if is_older {
            return Ok(true);
        }
    }
    Ok(false)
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
