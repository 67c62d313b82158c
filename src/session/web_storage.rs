//! A copy of a session's local and session storage, kept from the browser's reports of each change. Reading it from
//! the browser instead would need a page of each origin.
//!
//! A document that ends takes its last reports with it, so its origin is in doubt until it has been read back.

use std::{
    collections::{BTreeMap, HashMap},
    time::{Duration, Instant},
};

use url::Url;

use crate::{
    cdp::events::StorageChanged,
    contract::TabId,
    page::{STORAGE_PATH, StorageItems},
};

const MAX_BYTES: usize = 8 << 20;
/// What an entry costs besides its text.
const ENTRY_BYTES: usize = 64;
const MAX_DOUBTS: usize = 100;
/// A document can still write for a moment after the next one has begun.
const LAST_WRITES: Duration = Duration::from_secs(2);

pub type ByOrigin = BTreeMap<String, StorageItems>;

#[derive(Default)]
pub struct WebStorage {
    /// Local storage is under `None`, and each tab's session storage under its id.
    areas: HashMap<Option<TabId>, ByOrigin>,
    bytes: usize,
    /// The origin of each tab's page.
    shown: HashMap<TabId, String>,
    doubts: HashMap<String, Doubt>,
}

/// A reading counts only if this is the same at its end as at its start.
#[derive(Clone, Copy, PartialEq)]
pub struct Doubt {
    since: Instant,
    changes: u64,
}

impl WebStorage {
    pub fn apply(&mut self, tab: TabId, change: &StorageChanged) {
        // The key of a third-party frame's storage goes on after the slash. That storage is not kept.
        let origin = change.storage_id.storage_key.as_deref().and_then(|key| key.strip_suffix('/'));
        let Some(origin) = origin.filter(|origin| origin.starts_with("http") && !origin.contains('^')) else { return };
        let area = Some(tab).filter(|_| !change.storage_id.is_local_storage);
        if let Some(doubt) = self.doubts.get_mut(origin) {
            doubt.changes += 1;
        }
        match &change.key {
            Some(key) => self.set(area, origin, key, change.new_value.as_deref()),
            None => self.replace(area, origin, &StorageItems::new()),
        }
    }

    pub fn replace(&mut self, area: Option<TabId>, origin: &str, items: &StorageItems) {
        self.bytes -= self.areas.entry(area).or_default().remove(origin).map_or(0, |old| size_of(&old));
        items.iter().for_each(|(key, value)| self.set(area, origin, key, Some(value)));
    }

    /// Call it when a tab begins a new document.
    pub fn show(&mut self, tab: TabId, url: &str) {
        self.leave(tab);
        let page = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http") && url.path() != STORAGE_PATH);
        let Some(origin) = page.map(|url| url.origin().ascii_serialization()) else { return };
        // Clear-Site-Data is not reported.
        if self.areas.values().any(|origins| origins.contains_key(&origin)) {
            self.doubt(origin.clone());
        }
        self.shown.insert(tab, origin);
    }

    fn leave(&mut self, tab: TabId) {
        if let Some(origin) = self.shown.remove(&tab) {
            self.doubt(origin);
        }
    }

    fn doubt(&mut self, origin: String) {
        self.doubts.insert(origin, Doubt { since: Instant::now(), changes: 0 });
        if self.doubts.len() > MAX_DOUBTS {
            let oldest = self.doubts.values().map(|doubt| doubt.since).min();
            self.doubts.retain(|_, doubt| Some(doubt.since) != oldest);
        }
    }

    pub fn doubtful_tabs(&self) -> Vec<(TabId, String)> {
        let doubtful = self.shown.iter().filter(|(_, origin)| self.doubts.contains_key(*origin));
        doubtful.map(|(tab, origin)| (*tab, origin.clone())).collect()
    }

    /// The latest first.
    pub fn doubtful_origins_left(&self) -> Vec<String> {
        let is_left = |origin: &&String| self.shown.values().all(|shown| shown != *origin);
        let mut left: Vec<_> = self.doubts.keys().filter(is_left).cloned().collect();
        left.sort_by_key(|origin| std::cmp::Reverse(self.doubts.get(origin).map(|doubt| doubt.since)));
        left
    }

    pub fn begin_reading(&self, origin: &str) -> Option<(Doubt, Instant)> {
        self.doubts.get(origin).map(|doubt| (*doubt, Instant::now()))
    }

    /// A reading of local storage ends the doubt, so read a tab's session storage first.
    pub fn end_reading(
        &mut self,
        reading: Option<(Doubt, Instant)>,
        area: Option<TabId>,
        origin: &str,
        items: &StorageItems,
    ) {
        let Some((doubt, began)) = reading.filter(|(doubt, _)| self.doubts.get(origin) == Some(doubt)) else { return };
        self.replace(area, origin, items);
        if area.is_none() && began > doubt.since + LAST_WRITES {
            self.doubts.remove(origin);
        }
    }

    /// Past the bound, an item is dropped, so that an old value never stands for a new one.
    fn set(&mut self, area: Option<TabId>, origin: &str, key: &str, value: Option<&str>) {
        let origins = self.areas.entry(area).or_default();
        let items = origins.entry(origin.to_owned()).or_default();
        self.bytes -= items.remove(key).map_or(0, |old| item_size(key, &old));
        if let Some(value) = value.filter(|value| self.bytes + item_size(key, value) <= MAX_BYTES) {
            self.bytes += item_size(key, value);
            items.insert(key.to_owned(), value.to_owned());
        }
        if items.is_empty() {
            origins.remove(origin);
        }
    }

    pub fn copy_of(&self, area: Option<TabId>) -> ByOrigin {
        self.areas.get(&area).cloned().unwrap_or_default()
    }

    pub fn close_tab(&mut self, tab: TabId) {
        self.leave(tab);
        self.bytes -= self.areas.remove(&Some(tab)).iter().flat_map(BTreeMap::values).map(size_of).sum::<usize>();
    }
}

fn item_size(key: &str, value: &str) -> usize {
    ENTRY_BYTES + key.len() + value.len()
}

fn size_of(items: &StorageItems) -> usize {
    items.iter().map(|(key, value)| item_size(key, value)).sum()
}
