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
    /// The latest moment at which this node is known to have been out of touch with the database.
    troubled: Option<Instant>,
}

impl Lease {
    pub fn new(url: String) -> Self {
        Self { node_id: Uuid::new_v4(), url, term: Mutex::default(), renewing: tokio::sync::Mutex::default() }
    }

    /// `asked_at` is when the renewal was sent, which is no later than when the database began the term.
    pub fn extend(&self, asked_at: Instant) {
        let was_interrupted = self.was_interrupted();
        let mut term = self.term.lock();
        let troubled = term.and_then(|old| if was_interrupted { Some(Instant::now()) } else { old.troubled });
        *term = Some(Term { until: asked_at + LENGTH - MARGIN, troubled });
    }

    /// Whether a renewal has been missed since the last one that succeeded.
    pub fn was_interrupted(&self) -> bool {
        self.term.lock().is_none_or(|term| term.until + MARGIN + 2 * RENEWAL_PERIOD < Instant::now() + LENGTH)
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
        let is_calm = |term: Term| term.troubled.is_none_or(|at| at.elapsed() > 2 * RENEWAL_PERIOD);
        !self.was_interrupted() && self.term.lock().is_some_and(is_calm)
    }
}
