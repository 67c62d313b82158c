//! Follows the events of all of a context's tabs and workers, and passes them on to its session.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use parking_lot::Mutex;

use super::{
    storage::{Change, IndexedStorage, WebStorage, first_party_origin},
    token::{Provenance, TokenGate},
};
use crate::{
    cdp,
    contract::{Event, TabId},
    net::{LocalOrigin, Policy},
    page::{Cause, FileRequest, PasswordEdit, Source, TabObserver},
};

/// Bounds the copies that a page can have waiting to be printed.
const MAX_FILE_REQUESTS: usize = 5;

pub struct Tracker {
    pub provenance: Mutex<Provenance>,
    pub web_storage: Mutex<WebStorage>,
    pub databases: Mutex<IndexedStorage>,
    pub file_requests: Mutex<VecDeque<FileRequest>>,
    pub gate: Arc<TokenGate>,
    process_id: u64,
    /// The rules and the journal of the session that has claimed the context.
    owner: OnceLock<(Policy, Arc<dyn TabObserver>)>,
}

impl Tracker {
    pub fn new(local: LocalOrigin, gate: Arc<TokenGate>, process_id: u64) -> Self {
        let provenance = Mutex::new(Provenance::new(local));
        Self {
            provenance,
            web_storage: Mutex::default(),
            databases: Mutex::default(),
            file_requests: Mutex::default(),
            gate,
            process_id,
            owner: OnceLock::new(),
        }
    }

    pub fn claim(&self, policy: Policy, journal: Arc<dyn TabObserver>) {
        let _ = self.owner.set((policy, journal));
    }

    pub fn forget_tab(&self, tab: TabId) {
        self.provenance.lock().close_tab(tab);
        // Reports of changes end with the tab, but its last writes may not.
        self.doubt_databases(tab, Change::Everything);
        self.web_storage.lock().close_tab(tab);
    }

    fn doubt_databases(&self, tab: TabId, change: Change<'_>) {
        let shown = self.web_storage.lock().origin_shown_in(tab);
        let mut databases = self.databases.lock();
        if let Some(origin) = shown.filter(|origin| databases.has_databases(origin)) {
            databases.note(&origin, change);
        }
    }

    fn follow_databases(&self, tab: TabId, event: &cdp::Event) {
        match event {
            cdp::Event::DatabaseChanged(changed) => {
                if let Some(origin) = first_party_origin(&changed.storage_key) {
                    self.databases
                        .lock()
                        .note(origin, changed.database_name.as_deref().map_or(Change::List, Change::Database));
                }
            }
            // Clear-Site-Data is not reported.
            cdp::Event::Committed(page) if page.frame.parent_id.is_none() => self.doubt_databases(tab, Change::List),
            _ => {}
        }
    }
}

impl TabObserver for Tracker {
    fn saw(&self, source: &Source, event: &cdp::Event) {
        if let Some(tab) = source.tab {
            self.web_storage.lock().follow(tab, event);
            self.follow_databases(tab, event);
        }
        let sightings = self.provenance.lock().follow(source, event);
        let Some((policy, journal)) = self.owner.get() else { return };
        journal.saw(source, event);
        for (subject, starter) in sightings {
            self.gate.sighted(self.process_id, subject, starter, policy);
        }
    }

    fn noticed(&self, text: String, came_at: i64) {
        if let Some((_, journal)) = self.owner.get() {
            journal.noticed(text, came_at);
        }
    }

    fn saw_cause(&self, tab: TabId, cause: Cause) {
        if let Some((_, journal)) = self.owner.get() {
            journal.saw_cause(tab, cause);
        }
    }

    fn saw_password(&self, edit: PasswordEdit) {
        if let Some((_, journal)) = self.owner.get() {
            journal.saw_password(edit);
        }
    }

    fn request_file(&self, request: FileRequest) {
        let mut file_requests = self.file_requests.lock();
        if file_requests.len() < MAX_FILE_REQUESTS {
            return file_requests.push_back(request);
        }
        drop(file_requests);
        if !matches!(request, FileRequest::AwaitDownload(_)) {
            let detail = "The page printed or embedded too many files at once.".into();
            self.report(Event::DownloadFailed { name: "document.pdf".into(), detail });
        }
    }

    fn report(&self, event: Event) {
        if let Some((_, journal)) = self.owner.get() {
            journal.report(event);
        }
    }
}
