//! Saves a session's changes to its profile, beside those of other sessions that share it.

use std::collections::BTreeMap;

use super::{Node, Session, StorageState, checkpoint::decode};
use crate::contract::{Code, Error, Result};

/// Each attempt that fails means that another session's succeeded.
const MAX_ATTEMPTS: usize = 50;

impl Node {
    pub(super) async fn save_profile(
        &self,
        session: &Session,
        before: &StorageState,
        after: &StorageState,
    ) -> Result<()> {
        let Some(name) = session.options.profile.as_ref().filter(|_| before != after) else { return Ok(()) };
        let store = self.store.tenant(&session.tenant);
        for _ in 0..MAX_ATTEMPTS {
            let found = match store.profile_for_update(name, session.id, self.id()).await {
                // A node with another key has made it anew, so it is not this session's any more.
                Err(error) if error.code == Code::DecryptionFailed => None,
                found => found?,
            };
            let Some((stored, revision)) = found else { return Ok(()) };
            let stored: StorageState = decode(&stored)?;
            let merged = stored.with_changes(before, after)?;
            if merged == stored
                || store.update_profile(name, revision, &serde_json::to_vec(&merged).map_err(Error::internal)?).await?
            {
                return Ok(());
            }
        }
        Err(Code::DatabaseUnavailable.because("Too many sessions are saving this profile. Try again.").retry_after(1))
    }
}

impl StorageState {
    fn with_changes(&self, before: &Self, after: &Self) -> Result<Self> {
        let (mut cookies, mut items) = (self.cookies_by_key(), self.items_by_key()?);
        apply(&mut cookies, before.cookies_by_key(), after.cookies_by_key());
        apply(&mut items, before.items_by_key()?, after.items_by_key()?);
        let mut local = super::web_storage::ByOrigin::new();
        for ((origin, name), value) in items {
            local.entry(origin).or_default().insert(name, value);
        }
        let mut merged = Self { cookies: cookies.into_values().collect(), origins: Vec::new() };
        merged.set_local_storage(local);
        Ok(merged)
    }

    fn items_by_key(&self) -> Result<BTreeMap<(String, String), String>> {
        let origins = self.local_storage()?.into_iter();
        Ok(origins
            .flat_map(|(origin, items)| items.into_iter().map(move |(name, value)| ((origin.clone(), name), value)))
            .collect())
    }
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
