//! Console messages, and uncaught exceptions as a console prints them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    cdp::{Event, commands::RemoteObject},
    contract::clip,
};

const MAX_TEXT_CHARS: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ConsoleLevel {
    Debug,
    Log,
    Info,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ConsoleMessage {
    pub level: ConsoleLevel,
    pub text: String,
    pub at: DateTime<Utc>,
}

impl ConsoleMessage {
    pub(super) fn of(event: &Event) -> Option<Self> {
        let (level, text) = match event {
            Event::Logged(logged) => {
                let level = match logged.r#type.as_str() {
                    "debug" => ConsoleLevel::Debug,
                    "info" => ConsoleLevel::Info,
                    "warning" => ConsoleLevel::Warning,
                    "error" | "assert" => ConsoleLevel::Error,
                    _ => ConsoleLevel::Log,
                };
                (level, format_message(&logged.args))
            }
            Event::Thrown(thrown) => {
                (ConsoleLevel::Error, format!("Uncaught {}", thrown.exception_details.clone().message()))
            }
            _ => return None,
        };
        Some(Self { level, text: clip(&text, MAX_TEXT_CHARS), at: Utc::now() })
    }
}

/// The arguments of a console call, with those that its first one has places for put in them.
fn format_message(arguments: &[RemoteObject]) -> String {
    let mut values = arguments.iter().map(describe);
    let first = values.next().unwrap_or_default();
    let (mut text, mut letters) = (String::new(), first.chars().peekable());
    while let Some(letter) = letters.next() {
        match letters.next_if(|kind| letter == '%' && values.len() > 0 && "sdifoOc".contains(*kind)) {
            Some(kind) => text.extend(values.next().filter(|_| kind != 'c')),
            None => text.push(letter),
        }
    }
    values.fold(text, |text, value| text + " " + &value)
}

/// A logged value, much as a console prints it.
fn describe(object: &RemoteObject) -> String {
    let is_array = object.subtype.as_deref() == Some("array");
    match (&object.value, &object.preview) {
        (Some(Value::String(text)), _) => clip(text, MAX_TEXT_CHARS),
        (Some(value), _) => value.to_string(),
        (None, Some(preview)) if is_array || object.subtype.is_none() => {
            let members = preview.properties.iter().map(|property| {
                let value = property.value.as_deref().unwrap_or(&property.r#type);
                if is_array { value.to_owned() } else { format!("{}: {value}", property.name) }
            });
            let members = members.chain(preview.overflow.then(|| "…".into())).collect::<Vec<_>>().join(", ");
            if is_array { format!("[{members}]") } else { format!("{{{members}}}") }
        }
        _ => object.description.clone().or(object.subtype.clone()).unwrap_or_else(|| object.r#type.clone()),
    }
}
