//! Applies the migrations without holding up the nodes that are running.
//!
//! Every query of a table queues behind a migration that waits for that table, as it does behind a backup. So a migration
//! gives up soon, and tries again.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sqlx::{PgConnection, migrate::MigrateError, raw_sql};

/// Row-level security would otherwise hide every row from a migration, which would then change none.
const SETTINGS: &str = "set tabyard.maintenance = 'on'; set lock_timeout = '200ms'";
const LOCK_NOT_AVAILABLE: &str = "55P03";
const PAUSE: Duration = Duration::from_secs(1);
const TRIES_PER_LOG_LINE: usize = 30;
const PATIENCE: Duration = Duration::from_secs(6 * 3600);

/// Nodes that start together take turns, on the migrator's advisory lock.
pub(super) async fn apply(connection: &mut PgConnection) -> Result<()> {
    raw_sql(SETTINGS).execute(&mut *connection).await?;
    let (started, mut tries) = (Instant::now(), 0);
    while let Err(error) = sqlx::migrate!().run(&mut *connection).await {
        if !is_locked_out(&error) || started.elapsed() > PATIENCE {
            return Err(error).context("the migrations failed");
        }
        // The migrator keeps its own lock after a failure, and a node that restarts meanwhile needs it.
        raw_sql("select pg_advisory_unlock_all()").execute(&mut *connection).await?;
        if tries % TRIES_PER_LOG_LINE == 0 {
            tracing::warn!("the migrations wait for a lock, such as a backup's or another starting node's");
        }
        tries += 1;
        tokio::time::sleep(PAUSE).await;
    }
    Ok(raw_sql("set lock_timeout to default").execute(connection).await.map(drop)?)
}

fn is_locked_out(error: &MigrateError) -> bool {
    let (MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _)) = error else { return false };
    cause.as_database_error().is_some_and(|cause| cause.code().is_some_and(|code| code == LOCK_NOT_AVAILABLE))
}
