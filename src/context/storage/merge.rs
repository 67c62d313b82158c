//! Lays one session's changes over a state that other sessions change too.

use std::collections::BTreeMap;

use super::{state::StorageState, web_storage::ByOrigin};
use crate::contract::Result;

/// `stored`, with what changed between `before` and `after`.
pub fn with_changes(stored: &StorageState, before: &StorageState, after: &StorageState) -> Result<StorageState> {
    let (mut cookies, mut items) = (stored.cookies_by_key(), items_by_key(stored)?);
    apply(&mut cookies, before.cookies_by_key(), after.cookies_by_key());
    apply(&mut items, items_by_key(before)?, items_by_key(after)?);
    let mut local = ByOrigin::new();
    for ((origin, name), value) in items {
        local.entry(origin).or_default().insert(name, value);
    }
    let mut merged = StorageState { cookies: cookies.into_values().collect(), origins: Vec::new() };
    merged.set_local_storage(local);
    Ok(merged)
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
    fn only_a_sessions_own_changes_are_applied() {
        let before = [("changed", 1), ("untouched", 1), ("removed", 1), ("renewed", 1), ("logged out", 1)];
        let after = [("changed", 2), ("untouched", 1), ("logged out", 1), ("added", 2)];
        let mut stored = [("changed", 3), ("untouched", 3), ("removed", 1), ("renewed", 3), ("theirs", 3)].into();
        apply(&mut stored, before.into(), after.into());
        assert_eq!(stored, [("changed", 2), ("untouched", 3), ("renewed", 3), ("theirs", 3), ("added", 2)].into());
    }
}
