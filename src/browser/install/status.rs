//! What callers are told of the download.

use serde::{Deserialize, Serialize};

/// How far the browser download has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InstallState {
    /// No download was asked for.
    Idle,
    /// The browser is being fetched, unpacked or checked.
    Downloading,
    /// The downloaded browser is ready.
    Installed,
    /// The last attempt failed, and can be repeated.
    Failed,
}

/// The progress of the browser download.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct InstallStatus {
    /// How far the download has come.
    pub state: InstallState,
    /// Bytes of the archive received so far.
    pub downloaded_bytes: u64,
    /// The archive's size, once the server has told it.
    pub total_bytes: Option<u64>,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

impl InstallStatus {
    pub(super) fn new(state: InstallState) -> Self {
        Self { state, downloaded_bytes: 0, total_bytes: None, error: None }
    }
}
