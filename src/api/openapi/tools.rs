//! The document's entries for the tools, made from their registry.

use serde_json::{Map, Value, json};

use super::schemas::{Schemas, reference};
use crate::tools::{
    fetch, open,
    registry::{Definition, Interface},
};

pub fn open_operation(schemas: &mut Schemas) -> Value {
    without_session(describe("open_session", "201", &open::INTERFACE, true, schemas))
}

pub fn fetch_operation(schemas: &mut Schemas) -> Value {
    without_session(describe("fetch", "200", &fetch::INTERFACE, true, schemas))
}

fn without_session(mut operation: Value) -> Value {
    operation["tags"] = json!(["Sessions"]);
    operation["parameters"] = json!([idempotency_key()]);
    operation
}

pub fn operation(tool: &Definition, schemas: &mut Schemas) -> Value {
    let mut operation = describe(tool.name, "200", &tool.interface, tool.is_for_models(), schemas);
    let session_id = json!({
        "name": "session_id", "in": "path", "required": true, "schema": { "type": "string", "format": "uuid" },
    });
    operation["parameters"] = json!([session_id, idempotency_key()]);
    if !tool.more_examples.is_empty() {
        let example = |(name, needs, body): &(&str, &str, &str)| {
            (name.to_string(), json!({ "description": needs, "value": body.parse::<Value>().unwrap_or_default() }))
        };
        let first = (tool.name.to_owned(), json!({ "value": tool.interface.example }));
        let examples: Map<_, _> = [first].into_iter().chain(tool.more_examples.iter().map(example)).collect();
        // A body has either one example or named ones.
        let content = &mut operation["requestBody"]["content"]["application/json"];
        *content = json!({ "schema": content["schema"], "examples": examples });
    }
    if let Some(scope) = tool.scope {
        operation["description"] = format!("{} Needs the `{scope}` scope.", tool.interface.description).into();
    }
    operation
}

fn describe(id: &str, status: &str, interface: &Interface, has_events: bool, schemas: &mut Schemas) -> Value {
    let type_name: String = id.split('_').flat_map(|word| [word[..1].to_uppercase(), word[1..].into()]).collect();
    let (body, reply) = (format!("{type_name}Body"), format!("{type_name}Reply"));
    let events = json!({
        "type": "array", "items": reference("Event"), "description": "What else happened since the last reply.",
    });
    let mut reply_parts = vec![reference(&interface.output.name)];
    reply_parts.extend(has_events.then(|| json!({ "properties": { "events": events }, "required": ["events"] })));
    schemas.extend(interface.output.schemas.clone());
    schemas.insert(body.clone(), interface.input.clone());
    schemas.insert(reply.clone(), json!({ "allOf": reply_parts }));
    json!({
        "tags": ["Tools"],
        "operationId": id,
        "summary": interface.description.split(['.', ':']).next(),
        "description": interface.description,
        "requestBody": {
            "required": interface.input["required"].is_array(),
            "content": { "application/json": { "schema": reference(&body), "example": interface.example } },
        },
        "responses": { status: { "content": { "application/json": { "schema": reference(&reply) } } } },
    })
}

pub fn idempotency_key() -> Value {
    json!({
        "name": "Idempotency-Key", "in": "header", "schema": { "type": "string", "minLength": 1, "maxLength": 255 },
        "description": "For a day, a retry with the same key does nothing again. For 15 minutes, it gets the first reply.",
    })
}
