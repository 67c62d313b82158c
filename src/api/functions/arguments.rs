//! A model's arguments, on their way to being a route's body.

use serde_json::{Map, Value, json};

use super::blanks::drop_blanks;
use crate::{
    api::input::session_id,
    contract::{Error, Result, SessionId, quote},
    tools::registry::{Allowance, Interface},
};

pub struct Arguments(Map<String, Value>);

impl Arguments {
    /// Some model APIs give them as a string of JSON, which is empty when there are none.
    pub fn new(mut given: Value) -> Result<Self> {
        if let Some(text) = given.as_str() {
            given = if text.trim().is_empty() {
                json!({})
            } else {
                Allowance::default().parse(text.as_bytes()).unwrap_or_default()
            };
        }
        let Value::Object(fields) = given else { return Err(Error::invalid("The arguments must be a JSON object.")) };
        Ok(Self(fields))
    }

    pub fn take_session_id(&mut self) -> Result<SessionId> {
        match self.0.shift_remove("session_id") {
            Some(Value::String(id)) => session_id(&id),
            _ => Err(Error::invalid("session_id is missing. Pass the one that browser_open returned.")),
        }
    }

    pub fn into_body(self, tool: &str, interface: &Interface) -> Value {
        let mut body = self.0.into();
        unquote(&interface.input, &mut body, &mut Allowance::default());
        if let Value::Object(fields) = &mut body {
            drop_blanks(tool, &interface.input, fields);
        }
        body
    }

    pub fn into_empty_body(self) -> Result<Value> {
        let leftover = self.0.iter().find(|(_, value)| !value.is_null());
        leftover.map_or(Ok(json!({})), |(name, _)| Err(Error::invalid(format!("Unknown field {}.", quote(name)))))
    }
}

/// Models sometimes quote a number, a flag or a whole list. Where no string is taken, that can mean only one thing.
fn unquote(schema: &Value, value: &mut Value, allowance: &mut Allowance) {
    let Some(kind) = schema["type"].as_str().filter(|kind| *kind != "string") else { return };
    if let Some(parsed) = value.as_str().and_then(|text| allowance.parse(text.as_bytes()).ok()) {
        *value = parsed;
    }
    match (kind, value) {
        ("object", Value::Object(fields)) => {
            fields.iter_mut().for_each(|(name, field)| unquote(&schema["properties"][name], field, allowance));
        }
        ("array", Value::Array(items)) => items.iter_mut().for_each(|item| unquote(&schema["items"], item, allowance)),
        _ => {}
    }
}
