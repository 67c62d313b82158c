//! A copy of a session's local and session storage, kept from the browser's reports of each change. Reading it from
//! the browser instead would need a page of each origin.

use std::collections::{BTreeMap, HashMap};

use crate::{cdp::events::StorageChanged, contract::TabId, page::StorageItems};

const MAX_BYTES: usize = 8 << 20;
/// What an entry costs besides its text.
const ENTRY_BYTES: usize = 64;

pub type ByOrigin = BTreeMap<String, StorageItems>;

#[derive(Default)]
pub struct WebStorage {
    /// Local storage is under `None`, and each tab's session storage under its id.
    areas: HashMap<Option<TabId>, ByOrigin>,
    bytes: usize,
}

impl WebStorage {
    pub fn apply(&mut self, tab: TabId, change: &StorageChanged) {
        // The key of a third-party frame's storage goes on after the slash. That storage is not kept.
        let origin = change.storage_id.storage_key.as_deref().and_then(|key| key.strip_suffix('/'));
        let Some(origin) = origin.filter(|origin| origin.starts_with("http") && !origin.contains('^')) else { return };
        let area = Some(tab).filter(|_| !change.storage_id.is_local_storage);
        match &change.key {
            Some(key) => self.set(area, origin, key, change.new_value.as_deref()),
            None => self.bytes -= self.areas.entry(area).or_default().remove(origin).map_or(0, |items| size_of(&items)),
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
        self.bytes -= self.areas.remove(&Some(tab)).iter().flat_map(BTreeMap::values).map(size_of).sum::<usize>();
    }
}

fn item_size(key: &str, value: &str) -> usize {
    ENTRY_BYTES + key.len() + value.len()
}

fn size_of(items: &StorageItems) -> usize {
    items.iter().map(|(key, value)| item_size(key, value)).sum()
}
