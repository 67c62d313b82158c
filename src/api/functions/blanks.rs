//! Takes out what a host with strict schemas has put in the fields that its model did not want.
//!
//! Such a host must give every field, so an unused one comes as `""`, `[]`, `0`, `false` or a list's first choice. The
//! first two show that the call was filled. Only then does `0` count as unused, and whatever a command's action has no use for.

use serde_json::{Map, Value};

/// The fields of a command that have no blank, or whose blank can be meant, with the actions that use them.
const USED_BY: [(&str, &[&str]); 13] = [
    ("value", &["fill", "type", "select", "dialog"]),
    ("checked", &["check"]),
    ("accept", &["dialog"]),
    ("button", &["click", "clicklink"]),
    ("count", &["click", "clicklink"]),
    ("hold_ms", &["click", "clicklink", "keypress"]),
    ("history", &["navigate"]),
    ("state", &["waitfor"]),
    ("x", &["scroll"]),
    ("y", &["scroll"]),
    ("offset_x", &["drag"]),
    ("offset_y", &["drag"]),
    ("ms", &["wait"]),
];
/// Zero is as good a value as any for these.
const COUNTED_FROM_ZERO: [&str; 3] = ["x", "y", "ms"];
/// For these tools, an empty `text` is a text: it clears a field, or answers a prompt.
const TAKE_EMPTY_TEXT: [&str; 2] = ["type", "dialog"];

pub(super) fn drop_blanks(tool: &str, schema: &Value, arguments: &mut Map<String, Value>) {
    let is_filled = drop_unused(schema, arguments, false, |name| name == "text" && TAKE_EMPTY_TEXT.contains(&tool));
    let command_schema = &schema["properties"]["commands"]["items"];
    let commands = arguments.get_mut("commands").and_then(Value::as_array_mut).into_iter().flatten();
    for command in commands.filter_map(Value::as_object_mut) {
        let action = command.get("action").and_then(Value::as_str).unwrap_or_default().trim().to_lowercase();
        let uses = |name: &str| USED_BY.iter().find(|(it, _)| *it == name).map(|(_, by)| by.contains(&action.as_str()));
        let is_meant = |name: &str| uses(name) == Some(true) && (name == "value" || COUNTED_FROM_ZERO.contains(&name));
        if drop_unused(command_schema, command, is_filled, is_meant) {
            command.retain(|name, _| name == "value" || uses(name) != Some(false));
        }
    }
}

/// Returns whether the object was filled.
fn drop_unused(
    schema: &Value,
    fields: &mut Map<String, Value>,
    is_in_filled: bool,
    is_meant: impl Fn(&str) -> bool,
) -> bool {
    let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
    let may_go = |name: &str| schema["properties"][name].is_object() && !is_required(name) && !is_meant(name);
    let is_too_small =
        |name: &str, value: &Value| *value == 0 && schema["properties"][name]["minimum"].as_f64() > Some(0.0);
    let given = fields.len();
    fields.retain(|name, value| !(may_go(name) && (is_blank(value) || is_too_small(name, value))));
    let is_filled = is_in_filled || fields.len() < given;
    fields.retain(|name, value| !(is_filled && may_go(name) && value.as_f64() == Some(0.0)));
    // A choice cannot be left blank, but a URL could have been.
    if fields.get("url").is_some_and(Value::is_string) && may_go("history") {
        fields.shift_remove("history");
    }
    is_filled
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_blank),
        _ => false,
    }
}
