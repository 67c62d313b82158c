//! One frame of a tab, and the navigation that is under way in it.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::document::Document;

/// A navigation that a page asked for can be dropped without a word, as for an unknown scheme.
pub const START_GRACE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Frame {
    pub parent: Option<String>,
    pub document: Option<Arc<Document>>,
    pub page_world: Option<String>,
    pub loading: Option<Loading>,
    /// When its latest navigation began.
    pub began: Option<Instant>,
    /// That navigation has committed, or moved it to another process, so a new document is on its way.
    pub replaced: bool,
    /// The PDF that its latest navigation was answered with.
    pub pdf_url: Option<String>,
}

/// A navigation that has neither committed nor ended.
#[derive(Clone, Copy, PartialEq)]
pub struct Loading {
    pub since: Instant,
    pub started: bool,
}

impl Loading {
    pub fn requested() -> Self {
        Self { since: Instant::now(), started: false }
    }

    /// When to stop expecting it, if it has not started.
    pub fn lapses_at(self) -> Option<Instant> {
        (!self.started).then(|| self.since + START_GRACE)
    }

    pub fn is_pending(self) -> bool {
        self.lapses_at().is_none_or(|at| Instant::now() < at)
    }
}

impl Frame {
    pub fn has_started_loading(&self) -> bool {
        self.loading.is_some_and(|loading| loading.started)
    }

    /// Whether a navigation that began since then has yet to give it a document.
    pub fn is_arriving(&self, since: Instant) -> bool {
        let is_loading = self.loading.is_some_and(|loading| loading.is_pending() && loading.since >= since);
        is_loading || (self.replaced && self.document.is_none() && self.began >= Some(since))
    }
}
