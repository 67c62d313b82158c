//! Makes a tool's command from its schema, and the body of its call from what was typed.

use anyhow::{Context, Result};
use clap::{Arg, ArgAction, ArgMatches, Args, Command};
use serde_json::{Map, Value};

use crate::{api::Function, cli::remote::RemoteSettings, tools::short_name};

pub const SESSION: &str = "session_id";
pub const AS_JSON: &str = "json";
pub const OUTPUT: &str = "output";
/// Where a tool has one of these, it is what a call mostly says, so it needs no flag.
const USUAL_FIELDS: [&str; 3] = ["text", "url", "message"];

pub fn command_name(function: &Function) -> String {
    short_name(&function.name).replace('_', "-")
}

fn fields(function: &Function) -> impl Iterator<Item = (&str, &Value)> {
    let properties = function.input_schema.get("properties").and_then(Value::as_object);
    properties.into_iter().flatten().map(|(name, schema)| (name.as_str(), schema))
}

pub fn takes_session(function: &Function) -> bool {
    fields(function).any(|(name, _)| name == SESSION)
}

/// The fields that are given by their place, each with whether it is required.
pub fn positionals(function: &Function) -> Vec<(&str, bool)> {
    let required = function.input_schema.get("required").and_then(Value::as_array).into_iter().flatten();
    let required: Vec<_> = required.filter_map(Value::as_str).filter(|name| *name != SESSION).collect();
    let names_tab = required.is_empty() && function.name.ends_with("_tab");
    let usual = fields(function).map(|(name, _)| name);
    let usual = usual
        .filter(|name| !required.contains(name) && (USUAL_FIELDS.contains(name) || names_tab && *name == "tab_id"));
    required.iter().map(|name| (*name, true)).chain(usual.map(|name| (name, false))).collect()
}

pub fn command_for(function: &Function) -> Command {
    let (name, positionals) = (command_name(function), positionals(function));
    let argument = |(field, schema): (&str, &Value)| {
        let choices = schema.get("enum").or(schema["items"].get("enum")).and_then(Value::as_array);
        let choices =
            choices.map(|all| format!(" [{}]", all.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")));
        let help = match field {
            SESSION => "Default: the one that was last opened in this folder",
            _ => schema["description"].as_str().unwrap_or_default(),
        };
        let form = if is_structured(schema) { " As JSON, or - to read that from standard input." } else { "" };
        let argument = Arg::new(field.to_owned()).value_name(field.to_uppercase()).allow_negative_numbers(true);
        let argument = argument.help(format!("{help}{form}{}", choices.unwrap_or_default()).trim().to_owned());
        if let Some(place) = positionals.iter().position(|(name, _)| *name == field) {
            let argument = argument.index(place + 1).required(positionals[place].1);
            return if schema["type"] == "boolean" { argument.value_parser(["true", "false"]) } else { argument };
        }
        let flag = argument.long(field.replace('_', "-")).aliases(field.contains('_').then(|| field.to_owned()));
        match schema["type"].as_str() {
            Some("boolean") => {
                flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL")
            }
            Some("array") if !is_structured(schema) => flag.action(ArgAction::Append),
            _ => flag,
        }
    };
    let own = [
        Arg::new(AS_JSON).long(AS_JSON).action(ArgAction::SetTrue).help("Print the reply's JSON"),
        Arg::new(OUTPUT)
            .long(OUTPUT)
            .value_name("FILE")
            .help("Where to save the picture or the file that the call makes"),
    ];
    let alias = name.contains('-').then(|| short_name(&function.name));
    let command = Command::new(name).aliases(alias).args(fields(function).map(argument));
    RemoteSettings::augment_args(command.next_help_heading("For every tool").args(own))
        .about(function.description.clone())
}

fn is_structured(schema: &Value) -> bool {
    schema["type"] == "object" || schema["type"] == "array" && schema["items"]["type"] != "string"
}

/// The service reads a number or a flag that comes as text, and names what is wrong with it.
pub fn body_of(function: &Function, matches: &ArgMatches) -> Result<Map<String, Value>> {
    let mut body = Map::new();
    for (field, schema) in fields(function) {
        let given: Vec<&String> = matches.get_many(field).into_iter().flatten().collect();
        let value = match given[..] {
            [] => continue,
            [text] if is_structured(schema) => {
                let text = if text == "-" { std::io::read_to_string(std::io::stdin())? } else { text.clone() };
                serde_json::from_str(text.trim_start_matches('\u{feff}'))
                    .with_context(|| format!("{field} is not JSON"))?
            }
            [text] if schema["type"] != "array" || text.starts_with('[') => Value::from(&**text),
            // An entry with a space, as of allowed_writes, holds a URL, and that may have commas.
            _ => given
                .iter()
                .flat_map(|text| text.split(|it| it == ',' && !text.contains(" http")))
                .map(str::trim)
                .collect(),
        };
        body.insert(field.into(), value);
    }
    read_as_meant(&command_name(function), &mut body, matches.get_one::<String>(OUTPUT));
    Ok(body)
}

/// What a person says without its flag: `navigate back`, and a picture's format by its file's name.
fn read_as_meant(command: &str, body: &mut Map<String, Value>, output: Option<&String>) {
    let is_step = |url: &Value| ["back", "forward", "reload"].iter().any(|step| url == step);
    if command == "navigate" && body.get("url").is_some_and(is_step) {
        let step = body.shift_remove("url");
        body.insert("history".into(), step.into());
    }
    let ending = output.and_then(|file| Some(file.rsplit_once('.')?.1.to_lowercase()));
    if let Some(format @ ("jpg" | "jpeg" | "webp")) = ending.as_deref().filter(|_| command == "screenshot") {
        body.entry("format").or_insert(format.into());
    }
}
