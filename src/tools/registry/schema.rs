//! JSON Schemas of the request and reply types.

use serde_json::{Map, Value, json};
use utoipa::ToSchema;

/// A type's name, and the named schemas of it and of all that it refers to.
pub struct Described {
    pub name: String,
    pub schemas: Map<String, Value>,
}

impl Described {
    pub fn of<T: ToSchema>() -> Self {
        let mut schemas = vec![(T::name().into_owned(), T::schema())];
        T::schemas(&mut schemas);
        Self { name: T::name().into(), schemas: schemas.into_iter().map(|(name, it)| (name, json!(it))).collect() }
    }
}

/// The schema of a request type, in the plain form that every model API takes: no references and no null types.
pub fn standalone<T: ToSchema>() -> Value {
    let Described { name, schemas } = Described::of::<T>();
    let mut schema = inline(schemas.get(&name).cloned().unwrap_or_default(), &schemas);
    if schema["properties"].is_null() {
        schema["properties"] = json!({});
    }
    schema
}

/// The name of the schema that `schema` refers to.
pub fn referent(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

fn inline(schema: Value, named: &Map<String, Value>) -> Value {
    let referred = referent(&schema).and_then(|name| named.get(name)).cloned();
    let title = referent(&schema).map(Value::from);
    let Value::Object(mut own) = schema else { return schema };
    own.shift_remove("$ref");
    // The OpenAPI document names the type again by this.
    own.extend(title.map(|title| ("title".into(), title)));
    own.shift_remove("format");
    let mut choices = own.shift_remove("oneOf").and_then(|it| it.as_array().cloned()).unwrap_or_default();
    choices.retain(|choice| choice["type"] != "null");
    let base = if choices.len() == 1 { choices.pop() } else { referred };
    if !choices.is_empty() {
        own.insert("anyOf".into(), choices.into_iter().map(|choice| inline(choice, named)).collect());
    }
    if let Some(Value::Array(types)) = own.get("type") {
        own["type"] = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
    }
    let properties = own.iter_mut().flat_map(|(key, value)| match (key.as_str(), value) {
        ("properties", Value::Object(properties)) => properties.values_mut().collect(),
        ("items", items) => vec![items],
        _ => Vec::new(),
    });
    properties.for_each(|inner| *inner = inline(inner.take(), named));
    match base.map(|base| inline(base, named)) {
        Some(Value::Object(base)) => base.into_iter().chain(own).collect(),
        _ => own.into(),
    }
}
