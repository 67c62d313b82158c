//! The one way to a connection: entered for a tenant, with a deadline, and with a share of the pool.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use sqlx::{
    FromRow, PgPool, Postgres,
    pool::PoolConnection,
    postgres::{PgArguments, PgRow},
    query::{Query, QueryAs},
};
use tokio::{
    sync::OwnedSemaphorePermit,
    time::{Instant, timeout, timeout_at},
};

use crate::{
    contract::{Code, Error, Result},
    shares::Shares,
};

pub(super) const MAX_CONNECTIONS: u32 = 12;
const CONNECT_DEADLINE: Duration = Duration::from_secs(3);
/// Once Postgres is known to be down, a call only checks whether it is back.
const CONNECT_DEADLINE_WHEN_DOWN: Duration = Duration::from_millis(400);
const QUERY_DEADLINE: Duration = Duration::from_secs(5);
const BULK_DEADLINE: Duration = Duration::from_secs(60);
/// So that one tenant's flood leaves connections for the others.
const CONNECTIONS_PER_TENANT: usize = MAX_CONNECTIONS as usize / 2;

pub struct Connections {
    pool: PgPool,
    shares: Shares,
    is_down: AtomicBool,
}

#[derive(Clone, Copy)]
pub struct Queries<'a> {
    connections: &'a Connections,
    /// None for maintenance.
    tenant: Option<&'a str>,
    deadline: Duration,
}

impl Connections {
    pub fn new(pool: PgPool) -> Self {
        Self { pool, shares: Shares::new(CONNECTIONS_PER_TENANT), is_down: AtomicBool::new(false) }
    }

    pub fn queries<'a>(&'a self, tenant: Option<&'a str>) -> Queries<'a> {
        Queries { connections: self, tenant, deadline: QUERY_DEADLINE }
    }

    pub async fn close(&self) {
        let _ = timeout(CONNECT_DEADLINE, self.pool.close()).await;
    }

    /// Both settings are written on every entry, so nothing is left over from the connection's last user.
    async fn enter(&self, tenant: Option<&str>, deadline: Instant) -> Result<PoolConnection<Postgres>> {
        const ENTER: &str =
            "select set_config('tabyard.tenant', $1, false), set_config('tabyard.maintenance', $2, false)";
        // A restart of Postgres leaves the pool full of dead connections.
        for _ in 0..=MAX_CONNECTIONS {
            let acquired = timeout_at(deadline, self.pool.acquire()).await.map_err(|late| self.unavailable(&late))?;
            let mut connection = acquired.map_err(|cause| self.unavailable(&cause))?;
            let maintenance = if tenant.is_none() { "on" } else { "off" };
            let entry = sqlx::query(ENTER).bind(tenant.unwrap_or_default()).bind(maintenance);
            if let Ok(Ok(_)) = timeout_at(deadline, entry.execute(&mut *connection)).await {
                self.is_down.store(false, Ordering::Relaxed);
                return Ok(connection);
            }
            connection.close_on_drop();
        }
        Err(self.unavailable(&"no connection works"))
    }

    fn unavailable(&self, cause: &dyn std::fmt::Display) -> Error {
        if !self.is_down.swap(true, Ordering::Relaxed) {
            tracing::error!(%cause, "Postgres is unavailable");
        }
        Code::DatabaseUnavailable.because("The database is unavailable. Sessions are kept; try again.").retry_after(1)
    }
}

impl Queries<'_> {
    /// For queries that move files or many rows.
    pub fn bulk(self) -> Self {
        Self { deadline: BULK_DEADLINE, ..self }
    }

    pub async fn all<T>(self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let (mut connection, _share) = self.open().await?;
        let outcome = timeout(self.deadline, query.fetch_all(&mut *connection)).await;
        self.judge(connection, outcome.ok())
    }

    pub async fn first<T>(self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        Ok(self.all(query).await?.into_iter().next())
    }

    /// Returns whether any row was affected.
    pub async fn run(self, query: Query<'_, Postgres, PgArguments>) -> Result<bool> {
        let (mut connection, _share) = self.open().await?;
        let outcome = timeout(self.deadline, query.execute(&mut *connection)).await;
        Ok(self.judge(connection, outcome.ok())?.rows_affected() > 0)
    }

    async fn open(self) -> Result<(PoolConnection<Postgres>, Option<OwnedSemaphorePermit>)> {
        let (connections, asked_at) = (self.connections, Instant::now());
        // Maintenance always waits in full, so that it finds even a distant server again.
        let Some(tenant) = self.tenant else {
            return Ok((connections.enter(None, asked_at + CONNECT_DEADLINE).await?, None));
        };
        let share =
            timeout(BULK_DEADLINE, connections.shares.of(tenant).acquire_owned()).await.ok().and_then(Result::ok);
        let share = share.ok_or_else(|| {
            Code::QuotaExceeded.because("This tenant has too many calls waiting for the database.").retry_after(1)
        })?;
        let deadline = match connections.is_down.load(Ordering::Relaxed) {
            true => asked_at + CONNECT_DEADLINE_WHEN_DOWN,
            false => Instant::now() + CONNECT_DEADLINE,
        };
        Ok((connections.enter(Some(tenant), deadline).await?, Some(share)))
    }

    fn judge<T>(self, mut connection: PoolConnection<Postgres>, outcome: Option<sqlx::Result<T>>) -> Result<T> {
        // Connection faults, lost races, exhausted resources and shutdowns; and a standby's refusal to write.
        const PASSING_STATES: [&str; 5] = ["08", "40", "53", "57", "25006"];
        match outcome {
            Some(Ok(value)) => Ok(value),
            Some(Err(sqlx::Error::Database(cause)))
                if !cause.code().is_some_and(|code| PASSING_STATES.iter().any(|class| code.starts_with(class))) =>
            {
                Err(Error::internal(cause))
            }
            Some(Err(cause @ sqlx::Error::ColumnDecode { .. })) => Err(Error::internal(cause)),
            failure => {
                connection.close_on_drop();
                let cause = failure.and_then(Result::err).map_or("no answer in time".into(), |cause| cause.to_string());
                Err(self.connections.unavailable(&cause))
            }
        }
    }
}
