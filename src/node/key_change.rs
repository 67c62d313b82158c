//! Carries all that is stored over to a new encryption key, while the service runs.

use std::time::Duration;

use crate::{
    contract::Result,
    store::{Rotated, Store},
};

const RETRY_PERIOD: Duration = Duration::from_secs(2);

/// Returns once the old key is needed no more.
pub async fn finish_key_change(store: Store) {
    if !store.maintenance().has_old_key() {
        return;
    }
    metrics::gauge!("tabyard_old_key_needed").set(1);
    tracing::info!("stored values are encrypted anew as soon as all nodes have this TABYARD_ENCRYPTION_KEY");
    let mut changed = 0;
    let unreadable = loop {
        match go_round(&store).await {
            // Only a round that finds nothing proves that no write has slipped in behind it.
            Ok(Some(Rotated { old: 0, unreadable })) => break unreadable,
            Ok(Some(Rotated { old, .. })) => changed += old,
            Ok(None) | Err(_) => tokio::time::sleep(RETRY_PERIOD).await,
        }
    };
    if unreadable > 0 {
        return tracing::error!(changed, unreadable, "some stored values open with neither key; check both keys");
    }
    metrics::gauge!("tabyard_old_key_needed").set(0);
    tracing::info!(changed, "no stored value needs TABYARD_OLD_ENCRYPTION_KEY");
}

/// None while a node seals with another key.
async fn go_round(store: &Store) -> Result<Option<Rotated>> {
    let store = store.maintenance();
    if !store.do_keys_agree().await? {
        return Ok(None);
    }
    let rotated = store.rotate().await?;
    if !store.do_keys_agree().await? {
        return Ok(None);
    }
    if rotated.old == 0 {
        store.retire_old_key().await?;
    }
    Ok(Some(rotated))
}
