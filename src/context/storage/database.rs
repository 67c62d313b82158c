//! One IndexedDB database, in Playwright's format. `script/databases` reads and writes the same shape.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::records::{Record, Records};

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
    #[schema(value_type = Vec<Record>)]
    pub records: Records,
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
    /// Keys and records, both in JSON.
    pub fn records_by_key(&self) -> BTreeMap<String, &str> {
        let paths: Vec<_> = self.key_path.iter().chain(self.key_path_array.iter().flatten()).collect();
        self.records.by_key(&paths)
    }
}
