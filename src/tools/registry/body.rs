//! Turns a request's JSON into its type. The bounds that are published in the schema are the ones enforced.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{interface::Interface, options::Options};
use crate::{
    contract::{Error, Result, clip, quote},
    session::CallOptions,
};

/// Reads a body that has a tool's own fields and the common options side by side.
pub fn split<T: DeserializeOwned>(interface: &Interface, body: Value) -> Result<(T, CallOptions)> {
    let mut own = conform_object(&interface.input, body)?;
    let common = interface.takes.names().iter().filter_map(|name| own.shift_remove_entry(*name)).collect();
    Ok((deserialize(own)?, deserialize::<Options>(common)?.into()))
}

pub fn parse<T: DeserializeOwned>(schema: &Value, body: Value) -> Result<T> {
    deserialize(conform_object(schema, body)?)
}

fn deserialize<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(fields))
        .map_err(|error| Error::invalid(clip(&error.to_string(), 600) + "."))
}

fn conform_object(schema: &Value, mut body: Value) -> Result<Map<String, Value>> {
    conform(schema, &mut body, "")?;
    let Value::Object(fields) = body else { return Err(Error::invalid("The body must be a JSON object.")) };
    let known = field_names(schema);
    match fields.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
            let meant = known.iter().find(|it| letters(it) == letters(name));
            let guess = meant.map(|it| format!(" Did you mean {it}?")).unwrap_or_default();
            Err(Error::invalid(format!("Unknown field {}.{guess} The fields are: {}.", quote(name), known.join(", "))))
        }
        None => Ok(fields),
    }
}

fn field_names(schema: &Value) -> Vec<&str> {
    schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect()
}

/// Such a value is the caller's data, in which a null means something.
fn takes_anything(schema: &Value) -> bool {
    schema.as_object().is_some_and(|rules| rules.keys().all(|rule| rule == "description"))
}

/// Drops nulls, forgives case and spaces in a choice, and checks numbers and bounds. Serde names the rest.
fn conform(schema: &Value, value: &mut Value, path: &str) -> Result<()> {
    let bound = |name: &str| schema[name].as_f64();
    let refuse = |rule: String| Err(Error::invalid(format!("{path} must {rule}.")));
    let (size, least, most, unit) = match value {
        _ if takes_anything(schema) => return Ok(()),
        // Serde would name the Rust type.
        _ if schema["type"] == "integer" && value.as_f64().is_none_or(|number| number.fract() != 0.0) => {
            return refuse("be a whole number".into());
        }
        _ if schema["type"] == "number" && !value.is_number() => return refuse("be a number".into()),
        Value::Object(fields) => {
            fields.retain(|name, field| !field.is_null() || takes_anything(&schema["properties"][name]));
            let dot = if path.is_empty() { "" } else { "." };
            for (name, field) in fields.iter_mut().filter(|(name, _)| !schema["properties"][*name].is_null()) {
                conform(&schema["properties"][name], field, &format!("{path}{dot}{name}"))?;
            }
            return Ok(());
        }
        Value::String(_) if schema["properties"].is_object() && !path.is_empty() => {
            return refuse(format!("be an object, whose fields are: {}", field_names(schema).join(", ")));
        }
        // Serde would read an array as a struct's fields in order.
        Value::Array(_) if schema["type"] == "object" && !path.is_empty() => return refuse("be an object".into()),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate().filter(|_| !schema["items"].is_null()) {
                conform(&schema["items"], item, &format!("{path}[{index}]"))?;
            }
            (items.len() as f64, bound("minItems"), bound("maxItems"), " items")
        }
        Value::String(text) => {
            if let Some(choices) = schema["enum"].as_array() {
                let meant = choices.iter().filter_map(Value::as_str).find(|it| it.eq_ignore_ascii_case(text.trim()));
                *text = meant.map_or_else(|| text.trim().to_lowercase(), str::to_owned);
            }
            (text.chars().count() as f64, bound("minLength"), bound("maxLength"), " characters")
        }
        Value::Number(number) => {
            let size = number.as_f64().unwrap_or_default();
            if number.is_f64() && schema["type"] == "integer" {
                *number = (size as i64).into();
            }
            (size, bound("minimum"), bound("maximum"), "")
        }
        Value::Null | Value::Bool(_) => return Ok(()),
    };
    let verb = if unit.is_empty() { "be" } else { "have" };
    match (least, most) {
        (Some(least), Some(most)) if size < least || size > most => refuse(format!("{verb} {least} to {most}{unit}")),
        (Some(least), _) if size < least => refuse(format!("{verb} at least {least}{unit}")),
        (_, Some(most)) if size > most => refuse(format!("{verb} at most {most}{unit}")),
        _ => Ok(()),
    }
}
