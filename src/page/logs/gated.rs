//! What the write gate did with requests, and which entries of `allowed_writes` they would need.

use std::collections::VecDeque;

use uuid::Uuid;

use super::exchange::{Exchange, MAX_URL_CHARS};
use crate::{
    contract::{MAX_ALLOWED_WRITES, clip},
    net::{AllowedWrites, Outgoing},
};

const MAX_WAITING: usize = 200;

/// A request that the gate has held or refused. The page's own report of it may come earlier, later or never.
#[derive(Clone)]
pub struct GatedRequest {
    pub browser_id: Option<String>,
    pub method: String,
    pub url: String,
    pub approval_id: Option<Uuid>,
    pub is_blocked: bool,
}

impl GatedRequest {
    pub(super) fn is(&self, exchange: &Exchange) -> bool {
        self.browser_id.as_ref() == Some(&exchange.browser_id)
            && self.method == exchange.shown.method
            && clip(&self.url, MAX_URL_CHARS) == exchange.shown.url
    }
}

/// Those that have yet to be matched with their pages' reports.
#[derive(Default)]
pub(super) struct Unmatched(pub VecDeque<GatedRequest>);

impl Unmatched {
    pub fn add(&mut self, request: GatedRequest) {
        self.0.retain(|known| known.approval_id.is_none() || known.approval_id != request.approval_id);
        self.0.drain(..(self.0.len() + 1).saturating_sub(MAX_WAITING));
        self.0.push_back(request);
    }
}

#[derive(Default)]
pub struct NeededWrites {
    entries: Vec<String>,
    taken: usize,
}

impl NeededWrites {
    pub fn note(&mut self, request: &Outgoing<'_>) {
        if self.entries.len() >= MAX_ALLOWED_WRITES {
            return;
        }
        for entry in AllowedWrites::needed_for(request).into_iter().take(MAX_ALLOWED_WRITES) {
            if entry.len() <= MAX_URL_CHARS && !self.entries.contains(&entry) {
                self.entries.push(entry);
            }
        }
    }

    /// Those that have come since this was last asked.
    pub fn take_new(&mut self) -> Vec<String> {
        let from = std::mem::replace(&mut self.taken, self.entries.len());
        self.entries[from..].to_vec()
    }
}
