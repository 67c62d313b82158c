//! The deadlines of one call, and whether it has touched the page yet.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::time::Instant;

use crate::contract::{Effect, Result};

const ELEMENT_TIMEOUT: Duration = Duration::from_secs(5);
const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(10);
const SETTLE_TIMEOUT: Duration = Duration::from_secs(2);
/// A page gets this long to answer one question, even when the caller allowed no time for waiting.
const ANSWER_TIME: Duration = Duration::from_secs(1);

/// Fails when this node may no longer act on the session.
pub type Fence = Arc<dyn Fn() -> Result<()> + Send + Sync>;

pub struct Progress {
    timeout: Option<Duration>,
    pub settle: Duration,
    touched: AtomicBool,
    fence: Fence,
}

impl Progress {
    pub fn new(timeout: Option<Duration>, settle: Option<Duration>, fence: Fence) -> Self {
        Self { timeout, settle: settle.unwrap_or(SETTLE_TIMEOUT), touched: AtomicBool::new(false), fence }
    }

    /// For one command of a batch, which has an effect of its own.
    pub fn step(&self, timeout: Option<Duration>) -> Self {
        Self::new(timeout.or(self.timeout), Some(self.settle), self.fence.clone())
    }

    pub fn absorb(&self, step: &Self) {
        self.touched.fetch_or(step.effect() == Effect::Started, Ordering::Relaxed);
    }

    pub fn element_deadline(&self) -> Deadline {
        Deadline::after(self.timeout.unwrap_or(ELEMENT_TIMEOUT))
    }

    pub fn navigation_deadline(&self) -> Deadline {
        Deadline::after(self.timeout.unwrap_or(NAVIGATION_TIMEOUT))
    }

    /// Call it right before anything that the page can react to.
    pub fn touch(&self) -> Result<()> {
        (self.fence)()?;
        self.touched.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Takes back a touch that provably did not reach the page.
    pub fn rewind(&self, to: Effect) {
        self.touched.store(to == Effect::Started, Ordering::Relaxed);
    }

    pub fn effect(&self) -> Effect {
        if self.touched.load(Ordering::Relaxed) { Effect::Started } else { Effect::None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub at: Instant,
    pub span: Duration,
}

impl Deadline {
    pub fn after(span: Duration) -> Self {
        Self { at: Instant::now() + span, span }
    }

    pub fn remaining(self) -> Duration {
        self.at.saturating_duration_since(Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        Instant::now() + self.span - self.at
    }

    pub fn has_passed(self) -> bool {
        self.remaining().is_zero()
    }

    /// The deadline for an answer from the page.
    pub fn for_answer(self) -> Self {
        Self { at: self.at.max(Instant::now() + ANSWER_TIME), span: self.span.max(ANSWER_TIME) }
    }

    /// The deadline for the answer to a wait that the page itself ends at this deadline.
    pub fn for_wait(self) -> Self {
        Self { at: self.at.max(Instant::now()) + ANSWER_TIME / 2, span: self.span }
    }
}

/// When an action began. Work that began before it is not waited for.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub at: Instant,
    /// The same moment on the clock that pages read.
    pub epoch_ms: i64,
}

impl Mark {
    pub fn now() -> Self {
        Self { at: Instant::now(), epoch_ms: chrono::Utc::now().timestamp_millis() }
    }
}
