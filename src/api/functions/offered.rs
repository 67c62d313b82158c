//! The tools that one caller is offered. A task token's holder gets only the tools, fields and actions that it may use.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::{catalogue::Function, sets::ToolSet};
use crate::{
    auth::{Caller, TaskToken},
    contract::ActionName,
    tools::{self, short_name},
};

/// The fields of a command that only these actions use.
const FIELDS_OF_ACTIONS: [(&str, &[&str]); 10] = [
    ("button count", &["click"]),
    ("hold_ms", &["click", "keypress"]),
    ("regex", &["find"]),
    ("checked", &["check"]),
    ("target to path offset_x offset_y", &["drag"]),
    ("key", &["keypress"]),
    ("file_ids", &["upload"]),
    ("url history", &["navigate", "open_tab"]),
    ("accept", &["dialog"]),
    ("tab", &["select_tab", "close_tab"]),
];

pub fn offered(set: ToolSet, caller: &Caller) -> Cow<'static, [Function]> {
    match &caller.task {
        None => set.functions().into(),
        Some(task) => set.functions().iter().filter_map(|function| narrowed(function, caller, task)).collect(),
    }
}

fn narrowed(function: &Function, caller: &Caller, task: &TaskToken) -> Option<Function> {
    let (name, mut function) = (short_name(&function.name), function.clone());
    let fields = function.input_schema.get_mut("properties")?.as_object_mut()?;
    match name.as_str() {
        "open" if task.bounds.session_id.is_none() => narrow_open(fields, task),
        "fetch" if task.bounds.session_id.is_none() && task.lists_tool("fetch") => narrow_open(fields, task),
        "close" => {}
        _ => {
            let tool = tools::named(&name).filter(|tool| tool.authorize_tool(caller).is_ok())?;
            fields.retain(|field, _| tool.authorize_field(caller, field).is_ok());
        }
    }
    if let Some((id, field)) = task.bounds.session_id.zip(fields.get_mut("session_id")) {
        field["enum"] = json!([id]);
    }
    narrow_secret(fields, task);
    if let Some(Value::Object(command)) = fields.get_mut("commands").and_then(|it| it.pointer_mut("/items/properties"))
    {
        narrow_secret(command, task);
        narrow_actions(command, task);
    }
    Some(function)
}

/// What the session inherits, the model need not think about.
fn narrow_open(fields: &mut Map<String, Value>, task: &TaskToken) {
    let bounds = &task.bounds;
    fields.retain(|field, _| match field.as_str() {
        "browser_id" | "secrets" => false,
        "allowed_domains" => bounds.allowed_domains.is_none(),
        "profile" => bounds.profiles.len() > 1,
        _ => true,
    });
    if let Some(profile) = fields.get_mut("profile") {
        *profile = json!({ "type": "string", "description": "A saved login to use.", "enum": bounds.profiles });
    }
}

fn narrow_secret(fields: &mut Map<String, Value>, task: &TaskToken) {
    if task.bounds.secrets.is_empty() || !task.lists_tool("type") {
        fields.shift_remove("secret");
    }
}

fn narrow_actions(fields: &mut Map<String, Value>, task: &TaskToken) {
    let Some(Value::Array(actions)) = fields.get_mut("action").and_then(|action| action.get_mut("enum")) else {
        return;
    };
    let may_use = |action: ActionName| action.same_as_tools().iter().all(|tool| task.lists_tool(tool));
    actions.retain(|action| serde_json::from_value(action.clone()).is_ok_and(may_use));
    let is_left = |action: &&str| actions.iter().any(|it| it == action);
    let unused: Vec<_> = FIELDS_OF_ACTIONS.iter().filter(|(_, users)| !users.iter().any(is_left)).collect();
    fields.retain(|field, _| !unused.iter().any(|(names, _)| names.split(' ').any(|name| name == field)));
}
