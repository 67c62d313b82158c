//! Idempotency keys: claimed before a call is made, and given its reply afterwards.

use std::time::Duration;

use bytes::Bytes;
use uuid::Uuid;

use super::core::Node;
use crate::{
    budget::TenantBudget,
    contract::{Code, Error, Result},
    store::{KeyStatus, KeyUse, Store},
};

const RETRY_PERIOD: Duration = Duration::from_secs(1);
const RETRY_DEADLINE: Duration = Duration::from_secs(15 * 60);

const LEAST_DEFERRED_BYTES: usize = 16 << 10;

/// One call's use of a key. Until its reply or its release is written the key stays claimed, so no call is made twice.
pub struct RequestKey {
    store: Store,
    tenant: String,
    key_use: KeyUse,
    deferred: TenantBudget,
    /// The status and the body. Without them, the key is freed.
    reply: Option<(u16, Bytes)>,
}

impl RequestKey {
    /// The key is this call's only if the status is `Granted`.
    pub async fn claim(node: &Node, tenant: &str, key: &str, request: &[u8]) -> Result<(Self, KeyStatus)> {
        let key_use = KeyUse { key: key.to_owned(), id: Uuid::new_v4() };
        let status = node.store().tenant(tenant).claim_key(&key_use, request, node.id()).await;
        let deferred = node.deferred_replies.of(tenant);
        let key = Self { store: node.store().clone(), tenant: tenant.to_owned(), key_use, deferred, reply: None };
        match status {
            Ok(status) => Ok((key, status)),
            // The claim may have been committed, and only its answer lost.
            Err(error) => Err(key.release(error).await),
        }
    }

    pub async fn answer(self, status: u16, body: Bytes) {
        Self { reply: Some((status, body)), ..self }.commit().await;
    }

    /// Frees the key of a call that did nothing, and passes its error on.
    pub async fn release(self, cause: Error) -> Error {
        match cause.code {
            Code::DatabaseUnavailable => self.defer(),
            _ => self.commit().await,
        }
        cause
    }

    async fn commit(self) {
        if self.met_outage().await {
            self.defer();
        }
    }

    fn defer(self) {
        let size = self.reply.as_ref().map_or(0, |(_, body)| body.len());
        let Ok(room) = self.deferred.try_take(size.max(LEAST_DEFERRED_BYTES)) else { return };
        tokio::spawn(tokio::time::timeout(RETRY_DEADLINE, async move {
            let (_room, mut tries) = (room, tokio::time::interval(RETRY_PERIOD));
            tries.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
            loop {
                tries.tick().await;
                if !self.met_outage().await {
                    return;
                }
            }
        }));
    }

    /// Tries the write once.
    async fn met_outage(&self) -> bool {
        let store = self.store.tenant(&self.tenant);
        let written = match &self.reply {
            Some((status, body)) => store.store_reply(&self.key_use, *status, body).await,
            None => store.release_key(&self.key_use).await,
        };
        written.is_err_and(|error| error.code == Code::DatabaseUnavailable)
    }
}
