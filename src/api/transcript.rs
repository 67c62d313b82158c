//! A reply as lean text for a model.

use std::fmt::Write;

use serde_json::Value;

/// Repeated by the model's own call, given elsewhere, or of use only to programs.
const UNSAID: &[&str] = &[
    "success",
    "type",
    "snapshot_id",
    "element_count",
    "refs",
    "tips",
    "timestamp",
    "navigation_ms",
    "data",
    "screenshot_reminder",
];
/// Long texts, which go last and as they are.
const BODIES: [&str; 2] = ["content", "snapshot"];

pub fn transcript(reply: &Value, is_first: bool) -> String {
    let mut text = String::new();
    let is_problem = reply["error"].is_string();
    for (name, value) in reply.as_object().into_iter().flatten() {
        let is_usual = match name.as_str() {
            "session_id" => !is_first && reply["snapshot"].is_string(),
            "title" => is_problem,
            "status" => is_problem,
            "settled" => value == true,
            "diff" | "truncated" | "redirected" => value == false,
            "http_status" => value == 200,
            "events" => value.as_array().is_some_and(Vec::is_empty),
            name => UNSAID.contains(&name) || BODIES.contains(&name) || name == "page",
        };
        match value {
            _ if is_usual => {}
            Value::Null if name != "value" => {}
            Value::Array(items) if !items.is_empty() => {
                let _ = writeln!(text, "{name}:");
                text.extend(items.iter().map(|item| format!(" {}\n", without_nulls(item))));
            }
            // What a page wrote stays quoted, so that it cannot pass for a line of ours.
            Value::String(plain) if !matches!(name.as_str(), "title" | "value") && !plain.contains('\n') => {
                let _ = writeln!(text, "{name}: {plain}");
            }
            other => text += &format!("{name}: {other}\n"),
        }
    }
    for body in BODIES.iter().filter_map(|name| reply[*name].as_str()).filter(|body| !body.is_empty()) {
        text.extend(["\n", body]);
    }
    if reply["page"].is_object() {
        text += &transcript(&reply["page"], false);
    }
    text.trim_end().to_owned()
}

fn without_nulls(item: &Value) -> Value {
    match item {
        Value::Object(fields) => fields.clone().into_iter().filter(|(_, value)| !value.is_null()).collect(),
        other => other.clone(),
    }
}
