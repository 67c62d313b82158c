//! Any tenant's quota. Who may ask is for the route to check.

use super::core::Node;
use crate::{
    contract::Result,
    store::{QuotaOverride, Usage},
};

pub async fn usage(node: &Node, tenant: &str) -> Result<Usage> {
    node.store().tenant(tenant).usage().await
}

pub async fn requests_a_second(node: &Node, tenant: &str) -> Result<u32> {
    Ok(node.store().tenant(tenant).quota().await?.rate.unsigned_abs())
}

pub async fn set(node: &Node, tenant: &str, quota: &QuotaOverride) -> Result<()> {
    node.store().tenant(tenant).set_quota(quota).await.map(drop)
}
