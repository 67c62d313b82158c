//! Reshapes the derived schemas so that client generators make one plain class of each.

use serde_json::{Map, Value, json};

use crate::tools::registry::schema::referent;

pub type Schemas = Map<String, Value>;

pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

/// A request's schema has its inner types inlined, each under its `title`. With references back in their place,
/// a client has one `SnapshotMode`, and can send the cookies or the receipt that it was given.
pub fn name_inlined(schemas: &mut Schemas) {
    let mut found = Schemas::new();
    for schema in schemas.values_mut() {
        lift_inner_types(schema, &mut found);
    }
    for (name, schema) in found {
        schemas.entry(name).or_insert(schema);
    }
}

fn lift_inner_types(schema: &mut Value, found: &mut Schemas) {
    let Value::Object(keywords) = schema else { return };
    let fields = keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
    fields.for_each(|field| lift_inner_types(field, found));
    keywords.get_mut("items").into_iter().for_each(|items| lift_inner_types(items, found));
    let Some(Value::String(name)) = keywords.shift_remove("title") else { return };
    let description = keywords.shift_remove("description");
    found.insert(name.clone(), std::mem::replace(schema, reference(&name)));
    if let Some(description) = description {
        schema["description"] = description;
    }
}

pub fn flatten(schemas: &mut Schemas) {
    let derived = schemas.clone();
    for schema in schemas.values_mut() {
        *schema = flattened(schema, &derived);
    }
}

/// Joins the parts of an `allOf`, or the variants of a tagged `oneOf`, into one object.
fn flattened(schema: &Value, schemas: &Schemas) -> Value {
    if let Some(referred) = referent(schema).and_then(|name| schemas.get(name)) {
        return flattened(referred, schemas);
    }
    let variants =
        schema["oneOf"].as_array().filter(|variants| variants.iter().all(|it| it["properties"]["type"].is_object()));
    let Some(parts) = schema["allOf"].as_array().or(variants) else { return schema.clone() };
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for part in parts.iter().map(|part| flattened(part, schemas)) {
        properties.extend(part["properties"].as_object().cloned().unwrap_or_default());
        required.extend(part["required"].as_array().cloned().unwrap_or_default());
    }
    if let Some(variants) = variants {
        let tags: Vec<_> = variants.iter().map(|variant| &variant["properties"]["type"]["enum"][0]).collect();
        properties.insert("type".into(), json!({ "type": "string", "examples": tags }));
        required = vec!["type".into()];
    }
    let mut object = json!({ "type": "object", "properties": properties, "required": required });
    if let Some(description) = schema.get("description") {
        object["description"] = description.clone();
    }
    object
}

pub fn add_success(reply: &mut Value) {
    if reply["properties"]["success"].is_null() {
        let own = reply["properties"].as_object().cloned().unwrap_or_default();
        reply["properties"] = [("success".into(), json!({ "type": "boolean" }))].into_iter().chain(own).collect();
        let required = reply["required"].as_array().cloned().unwrap_or_default();
        reply["required"] = [json!("success")].into_iter().chain(required).collect();
    }
}

/// Flattening leaves parts that nothing refers to.
pub fn only_used(mut schemas: Schemas, paths: &Value) -> Schemas {
    loop {
        let (text, count) = (json!([paths, schemas]).to_string(), schemas.len());
        schemas.retain(|name, _| name == "Problem" || text.contains(&format!("/schemas/{name}\"")));
        if schemas.len() == count {
            return schemas;
        }
    }
}
