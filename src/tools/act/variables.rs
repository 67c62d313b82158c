//! Puts a batch's variables into its commands.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::contract::{Error, Result, quote};

/// The commands may grow by this, and by each variable four times. The body's own size pays for the latter.
const FREE_BYTES: usize = 256 << 10;
/// How a script writes a page's own `{{`.
const ESCAPED: &str = "{{!";

/// Does nothing to a body without `variables`, unless it is a script's, whose `{{name}}` must not be typed as it stands.
pub fn fill_in(body: &mut Value) -> Result<()> {
    let is_script = body["commands"].as_array().is_some_and(|commands| commands.iter().any(is_from_script));
    let mut variables = match body.get("variables") {
        None | Some(Value::Null) if is_script => Map::new(),
        None | Some(Value::Null) => return Ok(()),
        Some(Value::Object(variables)) => variables.clone(),
        Some(_) => return Err(Error::invalid("variables must be an object, with each text under its name.")),
    };
    let Some(Value::Array(commands)) = body.get_mut("commands") else { return Ok(()) };
    // A select that is given no other choice makes the recorded one.
    let (unused, mut unchosen): (HashSet<_>, _) = (variables.keys().cloned().collect(), None);
    for command in commands.iter() {
        if let Some((name, option)) = sole_variable(command).zip(command["expect"]["target"]["option"].as_str())
            && !variables.contains_key(name)
        {
            variables.insert(name.into(), option.replace(ESCAPED, "{{").into());
            unchosen.get_or_insert(name.to_owned());
        }
    }
    let room = FREE_BYTES + 4 * variables.values().filter_map(Value::as_str).map(str::len).sum::<usize>();
    let mut filler = Filler { variables, unused, room, unescapes: false };
    commands.iter_mut().try_for_each(|command| {
        filler.unescapes = command["expect"]["escaped"] == true;
        filler.fill("", command)
    })?;
    // The one may be a misspelling of the other.
    match filler.unused.iter().min().zip(unchosen) {
        Some((unused, unchosen)) => Err(Error::invalid(format!(
            "variables has {}, which no command uses, and lacks {}. Give the second, or leave out the first.",
            quote(unused),
            quote(&unchosen)
        ))),
        None => Ok(()),
    }
}

fn is_from_script(command: &Value) -> bool {
    command["expect"].is_object() || (command["exact"] == true && sole_variable(command).is_some())
}

/// The name of the variable that is the whole of the command's value.
fn sole_variable(command: &Value) -> Option<&str> {
    command["value"].as_str()?.strip_prefix("{{")?.strip_suffix("}}").filter(|name| is_name(name))
}

struct Filler {
    variables: Map<String, Value>,
    unused: HashSet<String>,
    room: usize,
    unescapes: bool,
}

impl Filler {
    fn fill(&mut self, field: &str, value: &mut Value) -> Result<()> {
        match value {
            Value::String(text) if text.contains("{{") => *text = self.filled(field, text)?,
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.fill(field, item))?,
            Value::Object(fields) => fields.iter_mut().try_for_each(|(name, inner)| self.fill(name, inner))?,
            _ => {}
        }
        Ok(())
    }

    /// What is put in is not looked at again.
    fn filled(&mut self, field: &str, text: &str) -> Result<String> {
        let is_in_quotes =
            field == "element" && text.ends_with('"') && text.split_once(" \"").is_some_and(|(role, _)| is_name(role));
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("{{") {
            filled += before;
            if let Some(after) = after.strip_prefix('!').filter(|_| self.unescapes) {
                filled += "{{";
                rest = after;
                continue;
            }
            let (name, after) = after.split_at(after.find(['{', '}']).unwrap_or(after.len()));
            match after.strip_prefix("}}").filter(|_| is_name(name.trim())) {
                Some(after) => {
                    let value = self.value_of(name.trim())?;
                    let quoted = Value::from(&*value).to_string();
                    filled += if is_in_quotes { &quoted[1..quoted.len() - 1] } else { &value };
                    rest = after;
                }
                None => {
                    filled += "{";
                    rest = &rest[before.len() + 1..];
                }
            }
        }
        Ok(filled + rest)
    }

    fn value_of(&mut self, name: &str) -> Result<String> {
        self.unused.remove(name);
        let value = match self.variables.get(name) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Number(number)) => number.to_string(),
            Some(_) => return Err(Error::invalid(format!("variables: {} must be a string.", quote(name)))),
            None => return Err(Error::invalid(format!("variables lacks {}, which a command uses.", quote(name)))),
        };
        let too_long = || Error::invalid("The commands repeat long variables too often. Send them in several calls.");
        self.room = self.room.checked_sub(value.len()).ok_or_else(too_long)?;
        Ok(value)
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_variable_is_put_in_once_and_escaped_inside_a_quoted_name() {
        let commands = json!([{ "element": r#"link "{{a}}""#, "value": ["{{ a }}{{b}}", "{{{b}}} {{#x}} {{"] }]);
        let mut body = json!({ "commands": commands, "variables": { "a": "\"{{b}}\"", "b": 7 } });
        fill_in(&mut body).unwrap();
        assert_eq!(
            body["commands"],
            json!([{ "element": r#"link "\"{{b}}\"""#, "value": ["\"{{b}}\"7", "{7} {{#x}} {{"] }])
        );

        let mut without = json!({ "commands": commands });
        fill_in(&mut without).unwrap();
        assert_eq!(without["commands"], commands);
        assert!(
            fill_in(&mut json!({ "commands": commands, "variables": {} })).unwrap_err().detail.contains("lacks \"a\"")
        );
    }
}
