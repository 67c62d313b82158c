//! What the operator decides for the store.

use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::vault::Vault;

pub struct StoreSettings {
    pub vault: Vault,
    pub default_quota: Quota,
    pub file_retention: Duration,
    pub history_retention: Duration,
    pub usage_retention: Duration,
}

/// The limits in force for a tenant.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Quota {
    /// Open sessions that are not parked, over all nodes.
    pub max_sessions: i32,
    pub max_parked_sessions: i32,
    /// Requests a second, on each node.
    pub rate: i32,
    /// Bytes of screenshots, files, profiles, secrets and parked sessions.
    pub max_stored_bytes: i64,
}
