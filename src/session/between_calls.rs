//! Stores what a session's pages do while no call is there to do it: their traffic, the entries that their writes need,
//! and the downloads that finish.

use std::time::Duration;

use tokio::time::sleep;

use super::{core::Session, transfers, writes};

const PERIOD: Duration = Duration::from_secs(3);

/// Returns when the session has ended.
pub async fn keep_storing(session: &Session) {
    while session.ended.run_until_cancelled(sleep(PERIOD)).await.is_some() {
        // Without the lease Postgres is probably away, and what was taken from the count would be lost.
        if (session.host.fence)().is_err() {
            continue;
        }
        store_traffic(session).await;
        let _ = writes::store_needed(session).await;
        let context = session.state().live_context();
        if let Some(context) = context {
            session.ended.run_until_cancelled(transfers::store_downloads(session, &context)).await;
        }
    }
    store_traffic(session).await;
}

/// A write that fails may have been committed, so it is not made again: nothing is counted twice.
pub(super) async fn store_traffic(session: &Session) {
    if let bytes @ 1.. = session.terms.policy.traffic.take() {
        let _ = session.store().add_traffic(session.id(), bytes).await;
    }
}
