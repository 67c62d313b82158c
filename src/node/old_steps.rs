//! Counts the failures among the steps of earlier releases. A migration cannot, since it has no key to their records.

use std::time::Duration;

use crate::{
    contract::{Code, Result, SessionId},
    store::Store,
};

const RETRY_PERIOD: Duration = Duration::from_secs(2);

/// Returns once it has been through all sessions.
pub async fn judge_old_steps(store: Store) {
    let mut after = SessionId::nil();
    loop {
        match judge_next(&store, after).await {
            Ok(Some(session)) => after = session,
            Ok(None) => return,
            Err(_) => tokio::time::sleep(RETRY_PERIOD).await,
        }
    }
}

async fn judge_next(store: &Store, after: SessionId) -> Result<Option<SessionId>> {
    let Some((session, tenant)) = store.maintenance().unjudged_session(after).await? else { return Ok(None) };
    match store.tenant(&tenant).judge_steps(session).await {
        Err(error) if error.code == Code::DatabaseUnavailable => return Err(error),
        // One that cannot be read must not hold up the others. The next start tries it again.
        Err(error) => tracing::warn!(tenant, %session, error = error.code.name(), "old steps could not be judged"),
        Ok(()) => {}
    }
    Ok(Some(session))
}
