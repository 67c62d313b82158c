//! The private Postgres: the system's programs, run on a Unix socket in the data folder.

mod error;
mod folder;
mod programs;
mod server;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub use self::error::ClusterError;
use self::folder::Folder;
use self::server::{PORT, Postgres, ROLE, Running};

const RESTART_PAUSE: Duration = Duration::from_secs(1);

/// A running cluster. Postgres stops when this is dropped or the process dies; [`Cluster::stop`] also waits for it.
pub struct Cluster {
    options: PgConnectOptions,
    stop: oneshot::Sender<()>,
    supervisor: JoinHandle<()>,
}

impl Cluster {
    /// Starts the cluster in `data_dir`, creating it on first use.
    pub async fn start(data_dir: &Path) -> Result<Self, ClusterError> {
        let postgres = Postgres::prepare(Folder::claim(data_dir).await?).await?;
        let options = PgConnectOptions::new_without_pgpass()
            .socket(postgres.socket_dir())
            .port(PORT)
            .ssl_mode(PgSslMode::Disable)
            .username(ROLE)
            .database(ROLE);
        let running = postgres.start(&options).await?;
        let (stop, stopped) = oneshot::channel();
        let supervisor = tokio::spawn(supervise(postgres, running, stopped));
        Ok(Self { options, stop, supervisor })
    }

    /// Connects as a role that owns its database and is bound by row-level security.
    pub fn options(&self) -> PgConnectOptions {
        self.options.clone()
    }

    /// Shuts Postgres down and frees the data folder.
    pub async fn stop(self) {
        drop(self.stop);
        if let Err(error) = self.supervisor.await {
            tracing::error!(%error, "the private Postgres lost its supervisor");
        }
    }
}

/// Nobody else knows of this Postgres, so nobody else would bring it back after a crash.
async fn supervise(postgres: Postgres, mut running: Running, mut stopped: oneshot::Receiver<()>) {
    loop {
        tokio::select! {
            _ = &mut stopped => return running.stop().await,
            () = running.exited() => tracing::error!("the private Postgres exited; starting it again"),
        }
        if tokio::time::timeout(RESTART_PAUSE, &mut stopped).await.is_ok() {
            return;
        }
        match postgres.spawn() {
            Ok(restarted) => running = restarted,
            Err(error) => tracing::error!(%error, "could not start the private Postgres again"),
        }
    }
}
