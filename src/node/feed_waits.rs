//! Wakes the requests that wait for an event. An event can come from any node, so one query looks for all of them.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::store::Store;

pub const LOOK_PERIOD: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct FeedWaits {
    /// The last position of each feed that is waited for.
    ends: Mutex<HashMap<String, watch::Sender<Option<i64>>>>,
    /// Cancelled when the node begins to shut down.
    pub over: CancellationToken,
}

impl FeedWaits {
    /// It changes whenever the tenant's feed may have grown.
    pub fn subscribe(&self, tenant: &str) -> watch::Receiver<Option<i64>> {
        self.ends.lock().entry(tenant.to_owned()).or_default().subscribe()
    }

    pub async fn look(&self, store: &Store) {
        let tenants: Vec<_> = {
            let mut ends = self.ends.lock();
            ends.retain(|_, end| end.receiver_count() > 0);
            ends.keys().cloned().collect()
        };
        if tenants.is_empty() {
            return;
        }
        for found in store.maintenance().feed_ends(&tenants).await.unwrap_or_default() {
            if let Some(end) = self.ends.lock().get(&found.tenant) {
                end.send_if_modified(|end| {
                    std::mem::replace(end, found.position) != found.position || found.has_unplaced
                });
            }
        }
    }
}
