//! One IndexedDB database, in Playwright's format. `script/databases` reads and writes the same shape.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// By origin and name. They are shared, so that an idle session's checkpoints neither copy nor compare them.
pub type Databases = BTreeMap<(String, String), Arc<Database>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = IndexedDatabase)]
pub struct Database {
    pub name: String,
    pub version: u64,
    #[serde(default)]
    pub stores: Vec<ObjectStore>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObjectStore {
    pub name: String,
    #[serde(default)]
    pub records: Vec<Record>,
    #[serde(default)]
    indexes: Vec<Index>,
    #[serde(default)]
    auto_increment: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_path_array: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ObjectStoreIndex)]
struct Index {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_path_array: Option<Vec<String>>,
    #[serde(default)]
    multi_entry: bool,
    #[serde(default)]
    unique: bool,
}

/// A key or value that is plain JSON stands as it is, and any other is encoded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ObjectStoreRecord)]
pub struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_encoded: Option<Value>,
    #[serde(default, deserialize_with = "even_if_null", skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_encoded: Option<Value>,
}

fn even_if_null<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(given).map(Some)
}

impl Database {
    pub fn size(&self) -> usize {
        serde_json::to_vec(self).map_or(usize::MAX, |json| json.len())
    }

    /// Whether the two differ in nothing but their records.
    pub fn has_schema_of(&self, other: &Self) -> bool {
        let is_alike = |(a, b): (&ObjectStore, &ObjectStore)| {
            (&a.name, &a.key_path, &a.key_path_array) == (&b.name, &b.key_path, &b.key_path_array)
        };
        let have_same_stores =
            self.stores.len() == other.stores.len() && self.stores.iter().zip(&other.stores).all(is_alike);
        self.version == other.version && have_same_stores
    }
}

impl ObjectStore {
    /// The keys are in JSON.
    pub fn records_by_key(&self) -> BTreeMap<String, &Record> {
        self.records.iter().map(|record| (self.key_of(record), record)).collect()
    }

    fn key_of(&self, record: &Record) -> String {
        let paths = self.key_path.iter().chain(self.key_path_array.iter().flatten());
        let inline: Option<Vec<_>> = paths.map(|path| record.part(path)).collect();
        match (record.key.as_ref().or(record.key_encoded.as_ref()), inline) {
            (Some(key), _) => key.to_string(),
            (None, Some(parts)) if !parts.is_empty() => serde_json::json!(parts).to_string(),
            // Such as a key path into a string's `length`. The record then stands for itself.
            (None, _) => serde_json::json!(record).to_string(),
        }
    }
}

impl Record {
    fn part(&self, path: &str) -> Option<&Value> {
        let mut names = path.split('.').filter(|name| !name.is_empty());
        match &self.value {
            Some(plain) => names.try_fold(plain, |value, name| value.get(name)),
            // An object is encoded as `["o", name, value, name, value, ...]`.
            None => names.try_fold(self.value_encoded.as_ref()?, |value, name| {
                value.as_array()?.get(1..)?.chunks_exact(2).find(|pair| pair[0] == name).map(|pair| &pair[1])
            }),
        }
    }
}
