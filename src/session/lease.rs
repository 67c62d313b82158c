//! This node's right to act on its sessions.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use uuid::Uuid;

use crate::contract::{Code, Result};

pub const LENGTH: Duration = Duration::from_secs(10);
pub const RENEWAL_PERIOD: Duration = Duration::from_secs(2);
/// The node stops acting this long before others may take over, which covers input that is already on its way.
const MARGIN: Duration = Duration::from_secs(2);

pub struct Lease {
    pub node_id: Uuid,
    pub url: String,
    term: Mutex<Option<Term>>,
    /// One renewal at a time.
    pub renewing: tokio::sync::Mutex<()>,
}

#[derive(Clone, Copy)]
struct Term {
    until: Instant,
    /// When it was won back after lapsing, if it ever lapsed.
    regained: Option<Instant>,
}

impl Lease {
    pub fn new(url: String) -> Self {
        Self { node_id: Uuid::new_v4(), url, term: Mutex::default(), renewing: tokio::sync::Mutex::default() }
    }

    /// `asked_at` is when the renewal was sent, which is no later than when the database began the term.
    pub fn extend(&self, asked_at: Instant) {
        let mut term = self.term.lock();
        let regained =
            term.and_then(|old| if old.until < Instant::now() { Some(Instant::now()) } else { old.regained });
        *term = Some(Term { until: asked_at + LENGTH - MARGIN, regained });
    }

    pub fn holds(&self) -> bool {
        self.term.lock().is_some_and(|term| Instant::now() < term.until)
    }

    pub fn check(&self) -> Result<()> {
        if self.holds() {
            return Ok(());
        }
        let detail = "This node lost touch with the database, so it may not act on the session. Try again.";
        Err(Code::DatabaseUnavailable.because(detail).retry_after(1))
    }

    /// After an outage of the database every lease has lapsed, and the other nodes need a moment to renew theirs.
    pub fn may_judge_others(&self) -> bool {
        self.term.lock().is_some_and(|term| term.regained.is_none_or(|at| at.elapsed() > 2 * RENEWAL_PERIOD))
    }
}
