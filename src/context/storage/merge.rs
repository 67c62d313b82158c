//! Lays one session's changes over a state that other sessions change too.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    database::{Database, Databases},
    records::Records,
    state::{Cookie, StorageState},
    web_storage::ByOrigin,
};
use crate::contract::Result;

/// `stored`, with what changed between `before` and `after`.
pub fn with_changes(stored: &StorageState, before: &StorageState, after: &StorageState) -> Result<StorageState> {
    let (mut cookies, mut items) = (stored.cookies_by_key(), items_by_key(stored)?);
    apply(&mut cookies, before.cookies_by_key(), after.cookies_by_key());
    apply(&mut items, items_by_key(before)?, items_by_key(after)?);
    let databases = merged_databases(stored.databases()?, before.databases()?, after.databases()?);
    Ok(state_of(cookies.into_values().collect(), items, databases))
}

/// `before`, with the cookies of `after`, all that it removed or shrank, and its smallest additions up to `room` bytes.
pub fn with_small_changes(before: &StorageState, after: &StorageState, mut room: usize) -> Result<StorageState> {
    let item_size = |(_, name): &(String, String), value: &String| name.len() + value.len();
    let items = smallest_changes(items_by_key(before)?, items_by_key(after)?, item_size, &mut room);
    let databases = smallest_changes(before.databases()?, after.databases()?, |_, it| it.size(), &mut room);
    Ok(state_of(after.cookies.clone(), items, databases))
}

fn smallest_changes<K: Ord, V>(
    mut before: BTreeMap<K, V>,
    after: BTreeMap<K, V>,
    size: impl Fn(&K, &V) -> usize,
    room: &mut usize,
) -> BTreeMap<K, V> {
    before.retain(|key, _| after.contains_key(key));
    let growth = |key: &K, value: &V| size(key, value).saturating_sub(before.get(key).map_or(0, |old| size(key, old)));
    let mut changes: Vec<_> = after.into_iter().map(|(key, value)| (growth(&key, &value), key, value)).collect();
    changes.sort_by_key(|(growth, ..)| *growth);
    for (growth, key, value) in changes {
        let Some(left) = room.checked_sub(growth) else { break };
        *room = left;
        before.insert(key, value);
    }
    before
}

fn state_of(cookies: Vec<Cookie>, items: BTreeMap<(String, String), String>, databases: Databases) -> StorageState {
    let mut local = ByOrigin::new();
    for ((origin, name), value) in items {
        local.entry(origin).or_default().insert(name, value);
    }
    let mut state = StorageState { cookies, origins: Vec::new() };
    state.set_origins(local, databases);
    state
}

fn merged_databases(mut stored: Databases, before: Databases, mut after: Databases) -> Databases {
    for (key, own) in &mut after {
        let earlier = before.get(key);
        if let Some(theirs) = stored.get(key).filter(|theirs| earlier != Some(theirs) && earlier != Some(own)) {
            *own = merged_database(theirs, earlier.map(Arc::as_ref), own);
        }
    }
    apply(&mut stored, before, after);
    stored
}

/// For a database that both have changed. Records of different schemas do not mix, and a page cannot open a database
/// at a lower version than it has reached.
fn merged_database(theirs: &Arc<Database>, before: Option<&Database>, own: &Arc<Database>) -> Arc<Database> {
    if !own.has_schema_of(theirs) {
        return if theirs.version > own.version { theirs } else { own }.clone();
    }
    let mut merged = Database::clone(theirs);
    for ((store, theirs), own) in merged.stores.iter_mut().zip(&theirs.stores).zip(&own.stores) {
        let earlier = before.and_then(|before| before.stores.iter().find(|it| it.name == own.name));
        let mut records = theirs.records_by_key();
        apply(&mut records, earlier.map(|it| it.records_by_key()).unwrap_or_default(), own.records_by_key());
        store.records = Records::join(records.into_values());
    }
    Arc::new(merged)
}

fn items_by_key(state: &StorageState) -> Result<BTreeMap<(String, String), String>> {
    let origins = state.local_storage()?.into_iter();
    Ok(origins
        .flat_map(|(origin, items)| items.into_iter().map(move |(name, value)| ((origin.clone(), name), value)))
        .collect())
}

fn apply<K: Ord, V: PartialEq>(stored: &mut BTreeMap<K, V>, before: BTreeMap<K, V>, after: BTreeMap<K, V>) {
    // A cookie that expired here must not take with it the one that another session has renewed.
    stored.retain(|key, value| after.contains_key(key) || before.get(key) != Some(value));
    stored.extend(after.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_that_two_sessions_changed_is_merged_by_record_unless_one_upgraded_it() {
        use serde_json::{Value, json};
        let state = |version: u64, records: &[Value]| -> StorageState {
            let database = json!({ "name": "app", "version": version, "stores": [{ "name": "rows", "keyPath": "at.id", "records": records }] });
            serde_json::from_value(json!({ "origins": [{ "origin": "https://shop.test", "indexedDB": [database] }] }))
                .unwrap()
        };
        let plain = |id: u64, text: &str| json!({ "value": { "at": { "id": id }, "text": text } });
        let encoded = json!({ "valueEncoded": ["o", "on", { "d": "2020-01-01" }, "at", ["o", "id", 1]] });
        let before = state(1, &[plain(1, "old"), plain(2, "old"), plain(3, "old")]);
        let own = state(1, &[encoded.clone(), plain(2, "old")]);
        let theirs = [plain(1, "old"), plain(2, "theirs"), plain(3, "old"), plain(4, "theirs")];
        let merged = with_changes(&state(1, &theirs), &before, &own).unwrap();
        assert_eq!(merged, state(1, &[encoded, plain(2, "theirs"), plain(4, "theirs")]));
        assert_eq!(with_changes(&state(2, &theirs), &before, &own).unwrap(), state(2, &theirs));
        assert_eq!(with_changes(&merged, &before, &before).unwrap(), merged);
    }

    #[test]
    fn only_a_sessions_own_changes_are_applied() {
        let before = [("changed", 1), ("untouched", 1), ("removed", 1), ("renewed", 1), ("logged out", 1)];
        let after = [("changed", 2), ("untouched", 1), ("logged out", 1), ("added", 2)];
        let mut stored = [("changed", 3), ("untouched", 3), ("removed", 1), ("renewed", 3), ("theirs", 3)].into();
        apply(&mut stored, before.into(), after.into());
        assert_eq!(stored, [("changed", 2), ("untouched", 3), ("renewed", 3), ("theirs", 3), ("added", 2)].into());
    }
}
