//! Moments that waits are measured from and to.

use std::time::Duration;

use tokio::time::Instant;

/// A page gets this long to answer one question, even when the caller allowed no time for waiting.
const ANSWER_TIME: Duration = Duration::from_secs(1);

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
