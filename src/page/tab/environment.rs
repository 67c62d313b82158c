//! What a tab is given by the context that it is in.

use std::sync::{
    Arc, Weak,
    atomic::{AtomicU64, AtomicUsize, Ordering},
};

use parking_lot::Mutex;

use super::{emulation::Emulation, requests::RequestRules};
use crate::{
    cdp::Event,
    contract::{self, TabId},
    page::{
        deadline::Mark,
        script::{PasswordEdit, watch::Contents},
    },
    secret::Concealed,
};

/// Called on the connection's reading task, so it must not block.
pub trait TabObserver: Send + Sync {
    fn saw(&self, source: &Source, event: &Event);
    fn report(&self, event: contract::Event);
    /// A message has gone from a page. It came at this many milliseconds since 1970.
    fn noticed(&self, text: String, came_at: i64);
    fn saw_password(&self, edit: PasswordEdit);
    fn saw_cause(&self, _tab: TabId, _cause: Cause) {}
    fn request_file(&self, _request: FileRequest) {}
}

/// What began the write or the exception that a tab reports next. Times are in milliseconds since 1970.
#[derive(Clone, Copy)]
pub struct Cause {
    pub began: i64,
    /// When its document was loaded.
    pub loaded: i64,
}

/// A file that a page has asked for, and that is to be ready for the next reply.
pub enum FileRequest {
    /// A copy of a document of `origin`, unless it was too large.
    Print {
        origin: String,
        title: String,
        html: Option<String>,
    },
    /// A document of `origin` embeds this PDF.
    Fetch {
        origin: String,
        url: String,
    },
    AwaitDownload(Mark),
}

/// Where an event came from.
#[derive(Clone, Debug)]
pub struct Source {
    /// None for a worker that tabs share.
    pub tab: Option<TabId>,
    pub worker_url: Option<String>,
}

/// What a session's tabs have in common.
pub struct TabEnvironment {
    /// The session owns it, so that no navigation or recovery can issue an id twice.
    pub next_element_id: AtomicU64,
    pub emulation: Mutex<Emulation>,
    pub default_user_agent: String,
    /// The browser's own is shared by all sessions in its process, and is never read.
    pub clipboard: Mutex<Contents>,
    pub requests: Mutex<RequestRules>,
    /// How many are connected.
    pub devtools_clients: AtomicUsize,
    pub concealed: Mutex<Arc<Concealed>>,
    pub observer: Weak<dyn TabObserver>,
}

impl TabEnvironment {
    pub(super) fn has_devtools_client(&self) -> bool {
        self.devtools_clients.load(Ordering::Relaxed) > 0
    }
}
