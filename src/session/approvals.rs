//! The writes that a session holds for approval.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::Instant};
use uuid::Uuid;

use crate::page::GatedRequest;

pub(super) const MAX_HELD: usize = 20;

pub struct Approvals {
    pub(super) room: Arc<Semaphore>,
    pub(super) awaited: Mutex<Vec<Awaited>>,
}

/// A write that waits for its approver, or since then for the site.
#[derive(Clone)]
pub(super) struct Awaited {
    pub id: Uuid,
    /// These two are redacted.
    pub method: String,
    pub url: String,
    pub request: GatedRequest,
    /// When it was let go, and the approver's note.
    pub sent: Option<(Instant, Option<String>)>,
}

impl Default for Approvals {
    fn default() -> Self {
        Self { room: Arc::new(Semaphore::new(MAX_HELD)), awaited: Mutex::default() }
    }
}
