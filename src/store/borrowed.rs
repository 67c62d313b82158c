//! A connection that is out of its pool.

use std::time::Duration;

use sqlx::{Connection, PgConnection, Postgres, pool::PoolConnection};

use crate::{
    budget::Grant,
    contract::{Error, Result},
};

const ENTRY_PATIENCE: Duration = Duration::from_secs(1);

/// A query goes on in Postgres when its caller hangs up. So if this is dropped, the connection counts against its
/// user's share until that query has ended.
pub struct Borrowed {
    connection: Option<PoolConnection<Postgres>>,
    place: Vec<Grant>,
    /// The longest that its query can take.
    patience: Duration,
}

impl Borrowed {
    pub fn new(connection: PoolConnection<Postgres>, place: Vec<Grant>) -> Self {
        Self { connection: Some(connection), place, patience: ENTRY_PATIENCE }
    }

    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    pub fn connection(&mut self) -> Result<&mut PgConnection> {
        self.connection.as_deref_mut().ok_or_else(|| Error::internal("a connection was used after its end"))
    }

    /// For a connection whose query has ended.
    pub fn give_back(mut self) {
        self.connection.take();
    }

    /// Closes it without a goodbye, which a silent server would never take. Returns its place in the pool.
    pub fn discard(mut self) -> Vec<Grant> {
        drop(self.connection.take().map(PoolConnection::detach));
        std::mem::take(&mut self.place)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        let (place, patience) = (std::mem::take(&mut self.place), self.patience);
        tokio::spawn(async move {
            if !matches!(tokio::time::timeout(patience, connection.ping()).await, Ok(Ok(()))) {
                drop(connection.detach());
            }
            drop(place);
        });
    }
}
