//! Each tenant's request rate on this node.

use std::{
    collections::HashMap,
    num::NonZeroU32,
    sync::Arc,
    time::{Duration, Instant},
};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;

use crate::{
    contract::{Code, Result},
    node::{Node, quotas},
};

/// How soon a quota that was set through another node is noticed.
const FRESH_FOR: Duration = Duration::from_secs(2);
const FORGET_AFTER: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Rates {
    node: Arc<Node>,
    buckets: Arc<Mutex<HashMap<String, Bucket>>>,
}

struct Bucket {
    limiter: DefaultDirectRateLimiter,
    rate: NonZeroU32,
    read_at: Instant,
}

impl Rates {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, buckets: Arc::default() }
    }

    pub async fn spend(&self, tenant: &str) -> Result<()> {
        if !self.buckets.lock().contains_key(tenant) {
            self.buckets.lock().retain(|_, bucket| bucket.read_at.elapsed() < FORGET_AFTER);
            self.refresh(tenant).await?;
        }
        let mut buckets = self.buckets.lock();
        let Some(bucket) = buckets.get_mut(tenant) else { return Ok(()) };
        if bucket.read_at.elapsed() > FRESH_FOR {
            bucket.read_at = Instant::now();
            let (rates, tenant) = (self.clone(), tenant.to_owned());
            tokio::spawn(async move { rates.refresh(&tenant).await });
        }
        bucket.limiter.check().map_err(|_| {
            Code::QuotaExceeded
                .because(format!("This tenant may make {} requests a second. Slow down.", bucket.rate))
                .retry_after(1)
        })
    }

    pub async fn refresh(&self, tenant: &str) -> Result<()> {
        let rate = quotas::requests_a_second(&self.node, tenant).await?;
        let rate = NonZeroU32::new(rate).unwrap_or(NonZeroU32::MIN);
        let mut buckets = self.buckets.lock();
        if buckets.get(tenant).is_none_or(|bucket| bucket.rate != rate) {
            let limiter = RateLimiter::direct(Quota::per_second(rate));
            buckets.insert(tenant.to_owned(), Bucket { limiter, rate, read_at: Instant::now() });
        }
        Ok(())
    }
}
