//! Any tenant's quota and usage. Who may ask is for the route to check.

use super::core::Node;
use crate::{
    contract::Result,
    store::{Grouping, Period, PeriodUsage, QuotaOverride, Usage, UsageGroup},
};

pub async fn usage(node: &Node, tenant: &str) -> Result<Usage> {
    node.store().tenant(tenant).usage().await
}

pub async fn usage_in(node: &Node, tenant: &str, period: Period) -> Result<PeriodUsage> {
    node.store().tenant(tenant).usage_in(period).await
}

/// In the order of their keys, from the one after `after`.
pub async fn usage_groups(
    node: &Node,
    tenant: &str,
    period: Period,
    grouping: Grouping,
    after: Option<&str>,
    limit: u32,
) -> Result<Vec<UsageGroup>> {
    node.store().tenant(tenant).usage_groups(period, Some(grouping), after, limit).await
}

/// In the order of their names, from the one after `after`.
pub async fn tenants(node: &Node, after: &str, limit: u32) -> Result<Vec<String>> {
    node.store().maintenance().tenants(after, limit).await
}

pub async fn is_listed(node: &Node, tenant: &str) -> Result<bool> {
    node.store().tenant(tenant).is_listed().await
}

pub async fn requests_a_second(node: &Node, tenant: &str) -> Result<u32> {
    Ok(node.store().tenant(tenant).quota().await?.rate.unsigned_abs())
}

pub async fn set(node: &Node, tenant: &str, quota: &QuotaOverride) -> Result<()> {
    node.store().tenant(tenant).set_quota(quota).await.map(drop)
}
