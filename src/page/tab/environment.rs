//! What a tab is given by the context that it is in.

use std::sync::{Weak, atomic::AtomicU64};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{
    cdp::Event,
    contract::{self, TabId},
};

/// Called on the connection's reading task, so it must not block.
pub trait TabObserver: Send + Sync {
    fn saw(&self, source: &Source, event: &Event);
    fn report(&self, event: contract::Event);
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
    pub observer: Weak<dyn TabObserver>,
}

/// Stored with the session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emulation {
    pub width: u32,
    pub height: u32,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub user_agent: Option<String>,
}

impl Emulation {
    /// The width and height.
    pub fn viewport(&self) -> (u32, u32) {
        (self.width, self.height)
    }
}

impl Default for Emulation {
    fn default() -> Self {
        Self { width: 1280, height: 720, locale: None, timezone: None, user_agent: None }
    }
}
