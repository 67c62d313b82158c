//! A copy of a session's local and session storage, kept from the browser's reports of each change. Reading it from
//! the browser instead would need a page of each origin.
//!
//! A document that ends takes its last reports with it, so its origin is unverified until it has been read back.

use std::{
    collections::{BTreeMap, HashMap},
    time::{Duration, Instant},
};

use url::Url;

use crate::{
    cdp::{Event, events::StorageChanged},
    contract::TabId,
    page::{STORAGE_PATH, StorageItems},
};

const MAX_BYTES: usize = 8 << 20;
/// What an entry costs besides its text.
const ENTRY_BYTES: usize = 64;
const MAX_UNVERIFIED: usize = 100;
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
    unverified: HashMap<String, Unverified>,
}

/// A reading counts only if this is the same at its end as at its start.
#[derive(Clone, Copy, PartialEq)]
pub struct Unverified {
    since: Instant,
    changes: u64,
}

impl WebStorage {
    pub fn follow(&mut self, tab: TabId, event: &Event) {
        match event {
            Event::StorageChanged(change) => self.apply(tab, change),
            Event::Committed(page) if page.frame.parent_id.is_none() => self.show(tab, &page.frame.url),
            _ => {}
        }
    }

    fn apply(&mut self, tab: TabId, change: &StorageChanged) {
        let Some(origin) = change.storage_id.storage_key.as_deref().and_then(first_party_origin) else { return };
        let area = Some(tab).filter(|_| !change.storage_id.is_local_storage);
        if let Some(mark) = self.unverified.get_mut(origin) {
            mark.changes += 1;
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

    /// A tab has begun a new document.
    fn show(&mut self, tab: TabId, url: &str) {
        self.leave(tab);
        let page = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http") && url.path() != STORAGE_PATH);
        let Some(origin) = page.map(|url| url.origin().ascii_serialization()) else { return };
        // Clear-Site-Data is not reported.
        if self.areas.values().any(|origins| origins.contains_key(&origin)) {
            self.mark_unverified(origin.clone());
        }
        self.shown.insert(tab, origin);
    }

    fn leave(&mut self, tab: TabId) {
        if let Some(origin) = self.shown.remove(&tab) {
            self.mark_unverified(origin);
        }
    }

    fn mark_unverified(&mut self, origin: String) {
        self.unverified.insert(origin, Unverified { since: Instant::now(), changes: 0 });
        if self.unverified.len() > MAX_UNVERIFIED {
            let oldest = self.unverified.values().map(|mark| mark.since).min();
            self.unverified.retain(|_, mark| Some(mark.since) != oldest);
        }
    }

    pub fn origin_shown_in(&self, tab: TabId) -> Option<String> {
        self.shown.get(&tab).cloned()
    }

    pub fn tab_showing(&self, origin: &str) -> Option<TabId> {
        self.shown.iter().find(|(_, shown)| *shown == origin).map(|(tab, _)| *tab)
    }

    pub fn unverified_tabs(&self) -> Vec<(TabId, String)> {
        let tabs = self.shown.iter().filter(|(_, origin)| self.unverified.contains_key(*origin));
        tabs.map(|(tab, origin)| (*tab, origin.clone())).collect()
    }

    /// The latest first.
    pub fn unverified_origins_left(&self) -> Vec<String> {
        let is_left = |origin: &&String| self.shown.values().all(|shown| shown != *origin);
        let mut left: Vec<_> = self.unverified.keys().filter(is_left).cloned().collect();
        left.sort_by_key(|origin| std::cmp::Reverse(self.unverified.get(origin).map(|mark| mark.since)));
        left
    }

    pub fn begin_reading(&self, origin: &str) -> Option<(Unverified, Instant)> {
        self.unverified.get(origin).map(|mark| (*mark, Instant::now()))
    }

    /// A reading of local storage verifies the origin, so read a tab's session storage first.
    pub fn end_reading(
        &mut self,
        reading: Option<(Unverified, Instant)>,
        area: Option<TabId>,
        origin: &str,
        items: &StorageItems,
    ) {
        let Some((mark, began)) = reading.filter(|(mark, _)| self.unverified.get(origin) == Some(mark)) else { return };
        self.replace(area, origin, items);
        if area.is_none() && began > mark.since + LAST_WRITES {
            self.unverified.remove(origin);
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

/// The key of a third-party frame's storage goes on after the slash. That storage is not kept.
pub fn first_party_origin(storage_key: &str) -> Option<&str> {
    storage_key.strip_suffix('/').filter(|origin| origin.starts_with("http") && !origin.contains('^'))
}

fn item_size(key: &str, value: &str) -> usize {
    ENTRY_BYTES + key.len() + value.len()
}

fn size_of(items: &StorageItems) -> usize {
    items.iter().map(|(key, value)| item_size(key, value)).sum()
}

#[cfg(test)]
mod tests;
