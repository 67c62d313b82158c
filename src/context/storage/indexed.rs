//! A copy of a session's IndexedDB. The browser reports which database has changed but not how, so that one is read again.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::database::{Database, Databases};
use crate::contract::quote;

const MAX_DATABASE_BYTES: usize = 4 << 20;
const MAX_BYTES: usize = 8 << 20;
const MAX_ORIGINS: usize = 100;
const MAX_CHANGED_NAMES: usize = 100;
/// A page that writes all the time is read for this small a share of it.
const GAP_PER_READING: u32 = 20;
const LONGEST_GAP: Duration = Duration::from_secs(30);
/// After so many readings in a row have failed, only a further change brings another.
const MAX_FAILURES: u32 = 3;

#[derive(Default)]
pub struct IndexedStorage {
    origins: BTreeMap<String, OriginCopy>,
}

/// Changes are numbered from 1, so that one during a reading is not taken for read.
#[derive(Default)]
struct OriginCopy {
    databases: BTreeMap<String, (Arc<Database>, usize)>,
    /// The versions of those that are left out.
    too_large: Vec<(String, u64)>,
    /// Those with records that the format cannot hold.
    partial: Vec<String>,
    latest_change: u64,
    read_up_to: u64,
    changed: HashMap<String, u64>,
    all_changed: u64,
    rests_until: Option<Instant>,
    failures: u32,
}

/// What may have changed.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// Which databases there are.
    List,
    Database(&'a str),
    Everything,
}

/// A request to the script, and the moment at which it was made.
#[derive(Serialize)]
#[serde(tag = "call", rename = "read", rename_all = "camelCase")]
pub struct Reading {
    pub origin: String,
    known: Vec<(String, u64)>,
    max_chars: usize,
    max_total_chars: usize,
    #[serde(skip)]
    up_to: u64,
    #[serde(skip)]
    began: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadDatabases {
    unchanged: Vec<String>,
    read: Vec<Arc<Database>>,
    too_large: Vec<(String, u64)>,
    partial: Vec<String>,
}

impl IndexedStorage {
    pub fn note(&mut self, origin: &str, change: Change<'_>) {
        if self.origins.len() >= MAX_ORIGINS {
            self.origins.retain(|_, copy| copy.latest_change > copy.read_up_to || !copy.databases.is_empty());
        }
        if self.origins.len() >= MAX_ORIGINS && !self.origins.contains_key(origin) {
            return;
        }
        let copy = self.origins.entry(origin.to_owned()).or_default();
        (copy.latest_change, copy.failures) = (copy.latest_change + 1, 0);
        match change {
            Change::List => {}
            Change::Database(name) if copy.changed.len() < MAX_CHANGED_NAMES && name.len() <= 1_000 => {
                copy.changed.insert(name.to_owned(), copy.latest_change);
            }
            Change::Database(_) | Change::Everything => copy.all_changed = copy.latest_change,
        }
    }

    pub fn has_databases(&self, origin: &str) -> bool {
        self.origins.get(origin).is_some_and(|copy| !copy.databases.is_empty())
    }

    /// Unless it is urgent, those that were read a moment ago wait.
    pub fn changed_origins(&self, is_urgent: bool) -> Vec<String> {
        let is_due = |copy: &OriginCopy| copy.failures < MAX_FAILURES && copy.rests_until <= Some(Instant::now());
        let changed = self.origins.iter().filter(|(_, copy)| copy.latest_change > copy.read_up_to);
        changed.filter(|(_, copy)| is_urgent || is_due(copy)).map(|(origin, _)| origin.clone()).collect()
    }

    pub fn begin_reading(&self, origin: &str) -> Option<Reading> {
        let copy = self.origins.get(origin)?;
        let kept = copy.databases.iter().map(|(name, (database, _))| (name.clone(), database.version));
        let is_current = |name: &String| copy.all_changed <= copy.read_up_to && !copy.changed.contains_key(name);
        Some(Reading {
            origin: origin.to_owned(),
            known: kept.chain(copy.too_large.clone()).filter(|(name, _)| is_current(name)).collect(),
            max_chars: MAX_DATABASE_BYTES,
            max_total_chars: MAX_BYTES,
            up_to: copy.latest_change,
            began: Instant::now(),
        })
    }

    pub fn end_reading(&mut self, reading: &Reading, reply: Option<ReadDatabases>) {
        let Some(copy) = self.origins.get_mut(&reading.origin).filter(|it| it.read_up_to < reading.up_to) else {
            return;
        };
        copy.rests_until = Some(Instant::now() + (reading.began.elapsed() * GAP_PER_READING).min(LONGEST_GAP));
        let Some(ReadDatabases { unchanged, read, too_large, partial }) = reply else {
            copy.failures += 1;
            return;
        };
        copy.read_up_to = reading.up_to;
        copy.changed.retain(|_, change| *change > reading.up_to);
        copy.databases.retain(|name, _| unchanged.contains(name));
        copy.too_large.retain(|(name, _)| unchanged.contains(name));
        copy.too_large.extend(too_large);
        copy.partial.retain(|name| unchanged.contains(name));
        copy.partial.extend(partial);
        self.keep(&reading.origin, read);
    }

    /// Past the bound the largest go, and whole: a page cannot tell that a database has lost some of its records.
    pub fn keep(&mut self, origin: &str, databases: Vec<Arc<Database>>) {
        let copy = self.origins.entry(origin.to_owned()).or_default();
        copy.databases.extend(databases.into_iter().map(|it| (it.name.clone(), (it.clone(), it.size()))));
        let sizes = self.origins.iter().flat_map(|(origin, copy)| {
            copy.databases.iter().map(move |(name, (_, size))| (*size, origin.clone(), name.clone()))
        });
        let mut sizes: Vec<_> = sizes.collect();
        sizes.sort();
        let mut total: usize = 0;
        for (size, origin, name) in sizes {
            total = total.saturating_add(size);
            if let Some(copy) = self.origins.get_mut(&origin).filter(|_| size > MAX_DATABASE_BYTES || total > MAX_BYTES)
            {
                copy.too_large.extend(copy.databases.remove(&name).map(|(database, _)| (name, database.version)));
            }
        }
    }

    /// What the copy lacks, each as a phrase.
    pub fn not_kept(&self) -> Vec<String> {
        let mut losses = Vec::new();
        for (origin, copy) in &self.origins {
            let database = |name: &str| format!("the IndexedDB database {} of {origin}", quote(name));
            losses.extend(copy.too_large.iter().map(|(name, _)| database(name) + ", which is too large"));
            losses
                .extend(copy.partial.iter().map(|name| format!("records with a Blob or a key in {}", database(name))));
            let is_behind = copy.latest_change > copy.read_up_to && copy.failures > 0;
            losses.extend(is_behind.then(|| format!("the latest changes to the IndexedDB of {origin}")));
        }
        losses
    }

    pub fn copy(&self) -> Databases {
        let all = self.origins.iter().flat_map(|(origin, copy)| {
            copy.databases.iter().map(|(name, (database, _))| ((origin.clone(), name.clone()), database.clone()))
        });
        all.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGIN: &str = "https://shop.test";

    fn reply(unchanged: &[&str], read: &[&str]) -> Option<ReadDatabases> {
        let read = read.iter().map(|name| Arc::new(Database { name: (*name).into(), version: 1, stores: Vec::new() }));
        let unchanged = unchanged.iter().map(|name| (*name).into()).collect();
        Some(ReadDatabases { unchanged, read: read.collect(), too_large: Vec::new(), partial: Vec::new() })
    }

    #[test]
    fn only_what_changed_is_read_and_a_change_during_a_reading_is_read_again() {
        let mut storage = IndexedStorage::default();
        assert!(storage.changed_origins(true).is_empty());
        storage.note(ORIGIN, Change::List);
        let first = storage.begin_reading(ORIGIN).unwrap();
        storage.note(ORIGIN, Change::Database("cart"));
        storage.end_reading(&first, reply(&[], &["auth", "cart"]));
        assert_eq!(storage.changed_origins(true), [ORIGIN]);

        let second = storage.begin_reading(ORIGIN).unwrap();
        assert_eq!(second.known, [("auth".into(), 1)]);
        storage.end_reading(&second, reply(&["auth"], &[]));
        assert!(storage.changed_origins(true).is_empty());
        assert_eq!(storage.copy().into_keys().collect::<Vec<_>>(), [(ORIGIN.into(), "auth".into())]);
    }
}
