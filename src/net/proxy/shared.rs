//! What the tasks of one proxy have in common.

use std::sync::{Arc, OnceLock};

use tokio_util::sync::CancellationToken;

use super::claim::Claim;
use super::pool::{OriginConnection, Pool};
use crate::net::destination::Destination;
use crate::net::{Egress, Failure, Policy};

pub(super) struct Shared {
    pub egress: Arc<Egress>,
    pub claim: OnceLock<Claim>,
    pub pool: Pool,
    pub stop: CancellationToken,
}

impl Shared {
    /// Runs a task that cannot outlive the proxy.
    pub fn spawn<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) {
        let stop = self.stop.clone();
        tokio::spawn(async move {
            // The end is looked at first, so that not one more byte is relayed after it.
            tokio::select! {
                biased;
                () = stop.cancelled() => {}
                _ = task => {}
            }
        });
    }

    pub async fn connect(&self, policy: &Policy, destination: &Destination) -> Result<OriginConnection, Failure> {
        let (connection, driver) = OriginConnection::open(&self.egress, policy, destination).await?;
        self.spawn(driver);
        Ok(connection)
    }

    /// Returns a connection to the pool once its response has been read to the end.
    pub fn reuse_when_done(self: &Arc<Self>, mut connection: OriginConnection) {
        if connection.sender.is_ready() {
            return self.pool.put(connection);
        }
        let owner = self.clone();
        self.spawn(async move {
            if connection.sender.ready().await.is_ok() {
                owner.pool.put(connection);
            }
        });
    }
}
