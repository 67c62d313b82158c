//! Follows the events of all of a context's tabs and workers, and passes them on to its session.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{
    storage::WebStorage,
    token::{Provenance, TokenGate},
};
use crate::{
    cdp,
    contract::{Event, TabId},
    net::{LocalOrigin, Policy},
    page::{Source, TabObserver},
};

pub struct Tracker {
    pub provenance: Mutex<Provenance>,
    pub web_storage: Mutex<WebStorage>,
    gate: Arc<TokenGate>,
    process_id: u64,
    /// The rules and the journal of the session that has claimed the context.
    owner: OnceLock<(Policy, Arc<dyn TabObserver>)>,
}

impl Tracker {
    pub fn new(local: LocalOrigin, gate: Arc<TokenGate>, process_id: u64) -> Self {
        let provenance = Mutex::new(Provenance::new(local));
        Self { provenance, web_storage: Mutex::default(), gate, process_id, owner: OnceLock::new() }
    }

    pub fn claim(&self, policy: Policy, journal: Arc<dyn TabObserver>) {
        let _ = self.owner.set((policy, journal));
    }

    pub fn forget_tab(&self, tab: TabId) {
        self.provenance.lock().close_tab(tab);
        self.web_storage.lock().close_tab(tab);
    }
}

impl TabObserver for Tracker {
    fn saw(&self, source: &Source, event: &cdp::Event) {
        if let Some(tab) = source.tab {
            self.web_storage.lock().follow(tab, event);
        }
        let sightings = self.provenance.lock().follow(source, event);
        let Some((policy, journal)) = self.owner.get() else { return };
        journal.saw(source, event);
        for (subject, starter) in sightings {
            self.gate.sighted(self.process_id, subject, starter, policy);
        }
    }

    fn report(&self, event: Event) {
        if let Some((_, journal)) = self.owner.get() {
            journal.report(event);
        }
    }
}
