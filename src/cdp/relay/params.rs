//! A command's parameters. They stay text, since they can be large.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{
    Map, Value,
    value::{RawValue, to_raw_value},
};

use crate::cdp::Refusal;

/// A tree takes many times the size of its text.
const MAX_EDITED_BYTES: usize = 1 << 20;

#[derive(Serialize)]
pub struct Params(Box<RawValue>);

impl Params {
    /// None unless they are an object, or absent.
    pub(super) fn new(given: Option<Box<RawValue>>) -> Option<Self> {
        given.or_else(|| to_raw_value(&Map::new()).ok()).filter(|raw| raw.get().starts_with('{')).map(Self)
    }

    /// Fails if a field of `T` is there twice, so the browser cannot read another value than the one judged.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_str(self.0.get()).map_err(invalid)
    }

    /// Null removes the field.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Refusal> {
        if self.0.get().len() > MAX_EDITED_BYTES {
            return Err(Refusal::new("This command's parameters may have at most 1 MB"));
        }
        let mut fields: Map<String, Value> = self.read()?;
        match value.into() {
            Value::Null => fields.shift_remove(name),
            value => fields.insert(name.into(), value),
        };
        to_raw_value(&fields).map(|raw| self.0 = raw).map_err(invalid)
    }
}

fn invalid(cause: serde_json::Error) -> Refusal {
    Refusal::new(format!("Invalid parameters: {}", crate::contract::clip(&cause.to_string(), 200))).with_code(-32602)
}
