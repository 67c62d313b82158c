//! The one way to a connection: entered for a tenant, with a deadline, and with a share of the pool.

use std::{fmt::Display, time::Duration};

use sqlx::{
    Connection, FromRow, PgPool, Postgres,
    postgres::{PgArguments, PgConnectOptions, PgPoolOptions, PgRow},
    query::{Query, QueryAs},
};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until, timeout},
};

use super::borrowed::Borrowed;
use crate::{
    budget::{Budget, BudgetLimits, Grant, TenantBudget},
    contract::{Code, Error, Result},
};

const SHARED: BudgetLimits = BudgetLimits { what: "database connections", tenant: 6, node: 10, reserve: 4, light: 1 };
/// A pooler has few connections for all nodes together: PgBouncer has 20 unless it is told otherwise. So a node takes
/// fewer there, and gives each back soon, to whichever node has waited longest.
const POOLED: BudgetLimits = BudgetLimits { tenant: 3, node: 5, reserve: 2, ..SHARED };
const POOLED_IDLE_TIME: Duration = Duration::from_millis(250);
const POOLED_LIFETIME: Duration = Duration::from_secs(1);
/// One renews. The other stands in for one that has gone silent.
const LEASE_CONNECTIONS: u32 = 2;
const CONNECT_DEADLINE: Duration = Duration::from_secs(3);
/// Once Postgres is known to be down, a call only checks whether it is back.
const CONNECT_DEADLINE_WHEN_DOWN: Duration = Duration::from_millis(350);
const QUERY_DEADLINE: Duration = Duration::from_secs(5);
const BULK_DEADLINE: Duration = Duration::from_secs(60);
/// Postgres itself ends a query at its deadline. This much later, its silence is an outage.
const ANSWER_GRACE: Duration = Duration::from_secs(1);
/// Clean-up touches every tenant's rows, so it must not hold one's while it waits for another's.
const MAINTENANCE_LOCK_DEADLINE: &str = "500ms";

pub struct Connections {
    shared: PgPool,
    shares: Budget,
    lookups: TenantBudget,
    for_lease: PgPool,
    is_down: watch::Sender<bool>,
}

/// Whose query it is.
#[derive(Clone, Copy)]
pub enum User<'a> {
    Tenant(&'a str),
    /// It has a share, as a tenant does.
    Maintenance,
    /// A quick look at the nodes or for a share, which anyone can cause. These take turns, and wait for no clean-up.
    Lookup,
    /// It waits for nobody.
    Lease,
}

#[derive(Clone, Copy)]
pub struct Queries<'a> {
    connections: &'a Connections,
    user: User<'a>,
    deadline: Duration,
}

impl Connections {
    pub fn new(options: &PgConnectOptions, is_pooled: bool) -> Self {
        // Entering a connection tests it.
        let pool = |size| PgPoolOptions::new().max_connections(size).test_before_acquire(false);
        let (limits, shared) = match is_pooled {
            true => (POOLED, pool(POOLED.node as u32).idle_timeout(POOLED_IDLE_TIME).max_lifetime(POOLED_LIFETIME)),
            false => (SHARED, pool(SHARED.node as u32)),
        };
        Self {
            shared: shared.connect_lazy_with(options.clone()),
            shares: Budget::new(limits),
            lookups: Budget::new(BudgetLimits::one_each("lookups")).of(""),
            for_lease: pool(LEASE_CONNECTIONS).connect_lazy_with(options.clone()),
            is_down: watch::Sender::new(false),
        }
    }

    pub fn queries<'a>(&'a self, user: User<'a>) -> Queries<'a> {
        Queries { connections: self, user, deadline: QUERY_DEADLINE }
    }

    /// How long a call should wait for a sign of life from Postgres.
    pub fn patience(&self) -> Duration {
        if *self.is_down.borrow() { CONNECT_DEADLINE_WHEN_DOWN } else { CONNECT_DEADLINE }
    }

    pub async fn close(&self) {
        let _ = timeout(CONNECT_DEADLINE, async { tokio::join!(self.shared.close(), self.for_lease.close()) }).await;
    }

    /// Returns once Postgres is known to be down, but not before a short look for it is over.
    async fn found_down(&self) -> Error {
        sleep_until(Instant::now() + CONNECT_DEADLINE_WHEN_DOWN).await;
        let _ = self.is_down.subscribe().wait_for(|is_down| *is_down).await;
        unavailable()
    }

    fn note_outage(&self, cause: &dyn Display) -> Error {
        if !self.is_down.send_replace(true) {
            tracing::error!(%cause, "Postgres is unavailable");
        }
        unavailable()
    }
}

pub(super) fn unavailable() -> Error {
    Code::DatabaseUnavailable.because("The database is unavailable. Sessions are kept; try again.").retry_after(1)
}

impl<'a> Queries<'a> {
    pub fn of(self, user: User<'a>) -> Self {
        Self { user, ..self }
    }

    /// For queries that move files or many rows.
    pub fn bulk(self) -> Self {
        Self { deadline: BULK_DEADLINE, ..self }
    }

    pub async fn all<T>(self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let mut borrowed = self.open().await?;
        let outcome = timeout(self.deadline + ANSWER_GRACE, query.fetch_all(borrowed.connection()?)).await;
        self.judge(borrowed, outcome.ok())
    }

    pub async fn first<T>(self, query: QueryAs<'_, Postgres, T, PgArguments>) -> Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        Ok(self.all(query).await?.into_iter().next())
    }

    /// Returns whether any row was affected.
    pub async fn run(self, query: Query<'_, Postgres, PgArguments>) -> Result<bool> {
        let mut borrowed = self.open().await?;
        let outcome = timeout(self.deadline + ANSWER_GRACE, query.execute(borrowed.connection()?)).await;
        Ok(self.judge(borrowed, outcome.ok())?.rows_affected() > 0)
    }

    async fn open(self) -> Result<Borrowed> {
        let Connections { shared, shares, lookups, for_lease, .. } = self.connections;
        // No tenant's name is empty or has a space.
        let needed = match self.user {
            User::Tenant(tenant) => vec![shares.of(tenant)],
            User::Maintenance => vec![shares.of("")],
            User::Lookup => vec![lookups.clone(), shares.of(" ")],
            // It always waits in full, so that it finds even a distant server again.
            User::Lease => return self.enter(for_lease, Vec::new()).await,
        };
        let entering = async {
            let mut place = Vec::new();
            for share in needed {
                place.push(share.take_within(1, BULK_DEADLINE).await.map_err(|_| unavailable())?);
            }
            self.enter(shared, place).await
        };
        tokio::select! {
            entered = entering => entered,
            refusal = self.connections.found_down() => Err(refusal),
        }
    }

    async fn enter(self, pool: &PgPool, mut place: Vec<Grant>) -> Result<Borrowed> {
        let entering = async {
            // A restart of Postgres leaves the pool full of dead connections.
            for _ in 0..=SHARED.node {
                let connection = pool.acquire().await.map_err(|cause| cause.to_string())?;
                let mut borrowed = Borrowed::new(connection, std::mem::take(&mut place));
                if let Ok(connection) = borrowed.connection()
                    && self.settings().execute(connection).await.is_ok()
                {
                    return Ok(borrowed.with_patience(self.deadline + ANSWER_GRACE));
                }
                place = borrowed.discard();
            }
            Err("no connection works".to_owned())
        };
        let entered = timeout(CONNECT_DEADLINE, entering).await.unwrap_or_else(|late| Err(late.to_string()));
        let borrowed = entered.map_err(|cause| self.connections.note_outage(&cause))?;
        self.connections.is_down.send_if_modified(std::mem::take);
        Ok(borrowed)
    }

    /// All are written on every entry, so nothing is left over from the connection's last user.
    fn settings(self) -> Query<'static, Postgres, PgArguments> {
        let (tenant, maintenance, lock_deadline) = match self.user {
            User::Tenant(tenant) => (tenant, "off", "0"),
            User::Maintenance => ("", "on", MAINTENANCE_LOCK_DEADLINE),
            User::Lookup | User::Lease => ("", "on", "0"),
        };
        let settings = sqlx::query(
            "select set_config('tabyard.tenant', $1, false), set_config('tabyard.maintenance', $2, false),
                    set_config('lock_timeout', $3, false), set_config('statement_timeout', $4, false)",
        );
        settings.bind(tenant).bind(maintenance).bind(lock_deadline).bind(self.deadline.as_millis().to_string())
    }

    fn judge<T>(self, mut borrowed: Borrowed, outcome: Option<sqlx::Result<T>>) -> Result<T> {
        // A query that lost a race, or waited too long. That says nothing about other tenants' queries.
        const STALLED: [&str; 3] = ["40", "55P03", "57014"];
        // Connection faults, exhausted resources and shutdowns; and a standby's refusal to write.
        const OUTAGES: [&str; 4] = ["08", "53", "57", "25006"];
        let is_among = |states: &[&str], cause: &dyn sqlx::error::DatabaseError| {
            cause.code().is_some_and(|code| states.iter().any(|state| code.starts_with(state)))
        };
        let judged = match outcome {
            Some(Ok(value)) => Ok(value),
            Some(Err(sqlx::Error::Database(cause))) if is_among(&STALLED, &*cause) => Err(unavailable()),
            Some(Err(sqlx::Error::Database(cause))) if !is_among(&OUTAGES, &*cause) => Err(Error::internal(cause)),
            Some(Err(cause @ sqlx::Error::ColumnDecode { .. })) => Err(Error::internal(cause)),
            failure => {
                borrowed.discard();
                let cause = failure.and_then(Result::err).map_or("no answer in time".into(), |cause| cause.to_string());
                return Err(self.connections.note_outage(&cause));
            }
        };
        // They would stay as large as the largest value that has passed through them.
        borrowed.connection()?.shrink_buffers();
        borrowed.give_back();
        judged
    }
}
