use serde_json::Value;
use utoipa::ToSchema;

use super::{options::Takes, schema};

/// What a call takes and gives.
pub struct Interface {
    pub description: String,
    /// A JSON Schema without references, the common options included.
    pub input: Value,
    pub output: schema::Described,
    pub example: Value,
    pub(super) takes: Takes,
}

impl Interface {
    pub fn of<I: ToSchema, O: ToSchema>(takes: Takes, example: &str) -> Self {
        let mut input = schema::standalone::<I>();
        let description = input.as_object_mut().and_then(|input| input.shift_remove("description"));
        for (name, option) in takes.schemas() {
            input["properties"][name] = option;
        }
        Self {
            description: description.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " "),
            input,
            output: schema::Described::of::<O>(),
            example: example.parse().unwrap_or_default(),
            takes,
        }
    }
}
