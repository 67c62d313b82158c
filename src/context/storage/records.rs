//! The records of an IndexedDB object store. They stay JSON text, which as a tree would take fifty times the memory.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Records(Box<RawValue>);

/// A key or value that is plain JSON stands as it is, and any other is encoded.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ObjectStoreRecord)]
pub struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    key: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    key_encoded: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "even_if_null", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    value: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    value_encoded: Option<Box<RawValue>>,
}

fn even_if_null<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::deserialize(given).map(Some)
}

impl Records {
    /// Each must be a record in JSON.
    pub fn join<'a>(records: impl Iterator<Item = &'a str>) -> Self {
        RawValue::from_string(format!("[{}]", records.collect::<Vec<_>>().join(","))).map(Self).unwrap_or_default()
    }

    /// `paths` lead to the parts of a key that is inside its record.
    pub fn by_key(&self, paths: &[&String]) -> BTreeMap<String, &str> {
        let key_of = |text| serde_json::from_str::<Record>(text).ok()?.key(paths);
        // Such as with a key path into a string's `length`, the record stands for itself.
        let keyed =
            items(&self.0).into_iter().map(RawValue::get).map(|it| (key_of(it).unwrap_or_else(|| it.into()), it));
        keyed.collect()
    }
}

impl Record {
    fn key(&self, paths: &[&String]) -> Option<String> {
        if let Some(key) = self.key.as_ref().or(self.key_encoded.as_ref()) {
            return Some(key.get().to_owned());
        }
        let parts: Vec<_> = paths.iter().map(|path| self.part(path).map(RawValue::get)).collect::<Option<_>>()?;
        (!parts.is_empty()).then(|| format!("[{}]", parts.join(",")))
    }

    fn part(&self, path: &str) -> Option<&RawValue> {
        let mut names = path.split('.').filter(|name| !name.is_empty());
        match &self.value {
            Some(plain) => names.try_fold(&**plain, |value, name| {
                serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()).ok()?.remove(name)
            }),
            // An object is encoded as `["o", name, value, name, value, ...]`.
            None => names.try_fold(&**self.value_encoded.as_ref()?, |value, name| {
                let is_named = |text: &RawValue| serde_json::from_str::<String>(text.get()).is_ok_and(|it| it == name);
                items(value).get(1..)?.chunks_exact(2).find(|pair| is_named(pair[0])).map(|pair| pair[1])
            }),
        }
    }
}

fn items(list: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(list.get()).unwrap_or_default()
}

impl Default for Records {
    fn default() -> Self {
        Self(serde_json::value::to_raw_value(&[(); 0]).unwrap_or_default())
    }
}

impl PartialEq for Records {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Eq for Records {}

/// Checks the records one at a time, and writes them out again.
impl<'de> Deserialize<'de> for Records {
    fn deserialize<D: Deserializer<'de>>(given: D) -> Result<Self, D::Error> {
        given.deserialize_seq(Rewriter)
    }
}

struct Rewriter;

impl<'de> Visitor<'de> for Rewriter {
    type Value = Records;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut records: A) -> Result<Records, A::Error> {
        let mut text = String::from("[");
        while let Some(record) = records.next_element::<Record>()? {
            text += if text.len() > 1 { "," } else { "" };
            text += &serde_json::to_string(&record).map_err(A::Error::custom)?;
        }
        RawValue::from_string(text + "]").map(Records).map_err(A::Error::custom)
    }
}
