//! `tabyard skill`: what a coding agent needs to know of the commands.

use serde_json::Value;

use super::arguments::{command_name, positionals};
use crate::api::Function;

pub fn skill(functions: &[Function]) -> String {
    let line = |function: &Function| {
        let written = |(name, is_required): (&str, bool)| match name.to_uppercase() {
            name if is_required => format!(" {name}"),
            name => format!(" [{name}]"),
        };
        let arguments: String = positionals(function).into_iter().map(written).collect();
        let summary = function.description.split_inclusive(". ").next().unwrap_or_default().trim();
        format!("- `{}{arguments}`: {summary}", command_name(function))
    };
    let actions = functions
        .iter()
        .find_map(|it| it.input_schema.get("properties")?.pointer("/commands/items/properties/action/enum"));
    let actions: Vec<_> = actions.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect();
    include_str!("skill.md")
        .trim_end()
        .replace("{version}", env!("CARGO_PKG_VERSION"))
        .replace("{actions}", &actions.join(", "))
        .replace("{commands}", &functions.iter().map(line).collect::<Vec<_>>().join("\n"))
}
