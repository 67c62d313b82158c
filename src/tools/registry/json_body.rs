//! A request's JSON. It waits for its turn as text, since a tree of it can take fifty times the memory.

use std::{collections::BTreeMap, sync::LazyLock, time::Duration};

use bytes::Bytes;
use serde::de::IgnoredAny;
use serde_json::{Value, value::RawValue};

use crate::{
    budget::{Budget, BudgetLimits},
    contract::{Error, Result},
};

/// Of numbers, strings, lists and objects together.
const MAX_VALUES: usize = 50_000;
/// A body of up to this size is read on the spot.
const SMALL_BYTES: usize = 16 << 10;
const TURN_PATIENCE: Duration = Duration::from_secs(60);
/// In an object that has one large field, the others together.
const MAX_FIELDS: usize = 1_000;

static READERS: LazyLock<Budget> = LazyLock::new(|| {
    Budget::new(BudgetLimits { what: "large bodies being read", tenant: 1, node: 4, reserve: 0, light: 1 })
});

#[derive(Clone)]
pub struct JsonBody {
    text: Bytes,
    tenant: String,
}

impl JsonBody {
    /// Refuses what is not JSON. An empty body is `{}`.
    pub async fn checked(tenant: &str, bytes: Bytes) -> Result<Self> {
        // RFC 8259 lets a parser ignore the byte order mark that Windows tools write.
        let text = bytes.slice_ref(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end());
        let body = if text.is_empty() { Self::new(tenant, "{}") } else { Self::new(tenant, text) };
        body.read(|body| serde_json::from_slice::<IgnoredAny>(&body.text).map_err(not_json)).await?;
        Ok(body)
    }

    pub fn new(tenant: &str, text: impl Into<Bytes>) -> Self {
        Self { text: text.into(), tenant: tenant.into() }
    }

    pub fn text(&self) -> &Bytes {
        &self.text
    }

    /// Runs `read`, which is where the body may be made a tree. A large one takes turns, off the runtime.
    pub async fn read<T: Send + 'static>(&self, read: impl FnOnce(&Self) -> Result<T> + Send + 'static) -> Result<T> {
        if self.text.len() <= SMALL_BYTES {
            return read(self);
        }
        let (turn, body) = (READERS.of(&self.tenant).take_within(1, TURN_PATIENCE).await?, self.clone());
        let reading = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            read(&body)
        });
        reading.await.map_err(Error::internal)?
    }

    pub fn tree(&self) -> Result<Value> {
        Allowance::default().parse(&self.text)
    }

    /// A tree of the body. If that would be too large, `field` is left out of it and comes as text.
    pub fn tree_beside(&self, field: &str) -> Result<(Value, Option<&str>)> {
        let (values, top_level) = count_values(&self.text);
        if values <= MAX_VALUES || top_level > MAX_FIELDS {
            return Ok((self.tree()?, None));
        }
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_slice(&self.text).map_err(|_| too_many())?;
        let large = fields.remove(field).map(RawValue::get);
        Ok((Allowance::default().parse(&serde_json::to_vec(&fields).map_err(Error::internal)?)?, large))
    }
}

/// How many more values may be made of one request.
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_VALUES)
    }
}

impl Allowance {
    /// Returns how many values the text has.
    pub fn spend(&mut self, json: &[u8]) -> Result<usize> {
        let (values, _) = count_values(json);
        self.0 = self.0.checked_sub(values).ok_or_else(too_many)?;
        Ok(values)
    }

    pub fn parse(&mut self, json: &[u8]) -> Result<Value> {
        self.spend(json)?;
        serde_json::from_slice(json).map_err(not_json)
    }
}

/// The most values that the text can give, and how many of those lie directly in the outermost.
fn count_values(json: &[u8]) -> (usize, usize) {
    let (mut values, mut top_level, mut depth, mut at) = (1, 0, 0_isize, 0);
    while let Some(byte) = json.get(at) {
        match byte {
            b'"' => at = end_of_string(json, at + 1),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if matches!(byte, b'[' | b'{' | b',') {
            values += 1;
            top_level += usize::from(depth == 1);
        }
        at += 1;
    }
    (values, top_level)
}

fn end_of_string(json: &[u8], mut at: usize) -> usize {
    while let Some(skipped) = json.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if json[at + skipped] == b'"' {
            return at + skipped;
        }
        at += skipped + 2;
    }
    json.len()
}

fn not_json(cause: serde_json::Error) -> Error {
    Error::invalid(format!("The body is not JSON: {cause}."))
}

fn too_many() -> Error {
    Error::invalid(format!("The body has more than {MAX_VALUES} values, counting each item of a list and each field."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn punctuation_in_a_string_is_no_value() {
        assert_eq!(count_values(br#"{"a": [1, 2, {"b": "[,\",{\\"}], "c": 3}"#), (7, 2));
        assert_eq!(count_values(br#""open [,\"#), (1, 0));
    }

    #[test]
    fn only_the_named_field_may_be_too_large_for_a_tree() {
        let body = JsonBody::new("acme", json!({ "url": "/", "state": vec![0; MAX_VALUES] }).to_string());
        let (rest, state) = body.tree_beside("state").unwrap();
        assert_eq!((rest, state.unwrap().len()), (json!({ "url": "/" }), 2 * MAX_VALUES + 1));
        assert!(body.tree().is_err() && body.tree_beside("url").is_err());
    }
}
