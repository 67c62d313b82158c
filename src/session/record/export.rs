//! Joins the lines that a session's steps have left into one script that `act` can replay.

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{login, replay::FAILED_HALF_WAY};
use crate::{
    contract::{Code, JsonObject, ReplayLine, Result, TabId},
    redact::REDACTED,
    store::Step,
};

/// As many as one `act` takes.
const MAX_COMMANDS: usize = 5_000;
const MAX_BYTES: usize = 10 << 20;
/// The options of an open that a replay depends on.
const OPEN_OPTIONS: [&str; 20] = [
    "url",
    "viewport_width",
    "viewport_height",
    "locale",
    "timezone",
    "user_agent",
    "device_scale_factor",
    "is_mobile",
    "has_touch",
    "color_scheme",
    "geolocation",
    "permissions",
    "block",
    "browser_id",
    "profile",
    "secrets",
    "allowed_domains",
    "writes",
    "allowed_writes",
    "approval_timeout_s",
];
/// A caller who looked so often between two actions was waiting for the page.
const LOOKS_OF_A_WAIT: usize = 2;
const WAIT_MS: std::ops::RangeInclusive<i64> = 15_000..=120_000;

#[derive(Default, Serialize, ToSchema)]
#[schema(as = Script)]
pub struct ReplayScript {
    /// Where the session began.
    url: String,
    /// A body for opening a session like it.
    #[schema(value_type = HashMap<String, Value>)]
    open: JsonObject,
    /// For `act`, as they are.
    #[schema(value_type = Vec<HashMap<String, Value>>)]
    commands: Vec<JsonObject>,
    /// The names that `act` needs in its `variables`.
    variables: Vec<String>,
    /// The option that each select had. With `record: "full"`, also each typed text, but for passwords.
    recorded: BTreeMap<String, String>,
    left_out: Vec<LeftOut>,
}

/// A step that a replay cannot repeat.
#[derive(Serialize, ToSchema)]
struct LeftOut {
    /// Its place on the timeline, from 0.
    step: usize,
    tool: String,
    /// How many commands come before it.
    after_commands: usize,
    reason: String,
}

#[derive(Default)]
pub struct ReplayScriptWriter {
    script: ReplayScript,
    steps: usize,
    bytes: usize,
    /// Each variable's name, by its key.
    names: HashMap<String, String>,
    /// For each name that is taken, the last number that was put after it.
    numbers: HashMap<String, usize>,
    /// Where the next command would run.
    tab: Option<TabId>,
    looks: usize,
    last_action: Option<DateTime<Utc>>,
}

impl ReplayScriptWriter {
    pub fn add(&mut self, mut step: Step) -> Result<()> {
        if self.steps == 0 {
            self.begin(&step);
        } else if step.details.input.is_none() && step.error.is_none() && is_from_earlier_release(&step) {
            self.leave_out(&step, "An earlier release recorded too little of this step.", true);
        }
        self.looks += usize::from(matches!(&*step.tool, "snapshot" | "find" | "read"));
        for line in std::mem::take(&mut step.script) {
            match line {
                ReplayLine::Variable { key, label, text } => self.name(key, &label, text),
                ReplayLine::LeftOut { reason, stops } => self.leave_out(&step, &reason, stops),
                ReplayLine::Command { fields, .. }
                    if ["url", "value"].iter().any(|it| is_redacted(fields.get(*it))) =>
                {
                    self.leave_out(&step, "An address or a value here held a password or a secret.", true);
                }
                ReplayLine::Command { fields, tab, next_tab } => {
                    if tab.is_some() && tab != self.tab {
                        self.push(json!({ "action": "select_tab", "tab": tab }));
                    }
                    let fields = self.with_patience(fields, step.at);
                    let mut command = self.with_names(fields.into());
                    if command.to_string().contains("{{!") {
                        command["expect"]["escaped"] = true.into();
                    }
                    self.push(command);
                    self.tab = if tab.is_some() || next_tab.is_some() { next_tab } else { self.tab };
                }
            }
        }
        self.steps += 1;
        if self.script.commands.len().max(self.script.left_out.len()) > MAX_COMMANDS || self.bytes > MAX_BYTES {
            return Err(Code::TooLarge
                .because(format!("This session's script has more than {MAX_COMMANDS} commands, or 10 MB.")));
        }
        Ok(())
    }

    pub fn finish(mut self) -> ReplayScript {
        // Without the action that the run never got through, a replay would end as a success.
        let is_last = |it: &&LeftOut| it.after_commands == self.script.commands.len();
        let failure = self.script.left_out.iter().filter(is_last).find(|it| it.reason.ends_with(FAILED_HALF_WAY));
        if let Some(reason) = failure.map(|it| it.reason.clone()) {
            self.push(json!({ "action": "stop", "value": reason }));
        }
        if self.script.open.contains_key("profile") {
            login::make_optional(&mut self.script.commands);
        }
        self.script
    }

    fn begin(&mut self, step: &Step) {
        let mut open =
            step.details.input.clone().filter(|_| matches!(step.tool.as_str(), "open" | "fetch")).unwrap_or_default();
        if open.is_empty() {
            self.leave_out(step, "The first steps are no longer kept, or an earlier release recorded them.", true);
        } else if open.values().any(|value| is_redacted(Some(value))) {
            self.leave_out(
                step,
                "The open had a storage_state, a proxy, headers, a password or a secret. Give that again.",
                false,
            );
        }
        open.retain(|name, _| OPEN_OPTIONS.contains(&name.as_str()));
        let url = open.entry("url").or_insert(step.url.clone().into()).as_str().unwrap_or_default().to_owned();
        (self.script.url, self.script.open, self.tab, self.last_action) = (url, open, Some(TabId(1)), Some(step.at));
    }

    fn name(&mut self, key: String, label: &str, text: Option<String>) {
        let label = label.to_lowercase();
        let words: Vec<_> = label.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).take(4).collect();
        let stem = if words.is_empty() { "text".to_owned() } else { words.join("_") };
        let mut name = stem.clone();
        while self.numbers.contains_key(&name) {
            let number = self.numbers.entry(stem.clone()).and_modify(|number| *number += 1).or_insert(2);
            name = format!("{stem}_{number}");
        }
        self.numbers.insert(name.clone(), 1);
        self.bytes += text.as_ref().map_or(0, String::len);
        self.script.recorded.extend(text.map(|text| (name.clone(), text)));
        self.script.variables.push(name.clone());
        self.names.insert(key, name);
    }

    /// A run of steps with one reason, such as a person's keys, is named once.
    fn leave_out(&mut self, step: &Step, reason: &str, stops: bool) {
        let after_commands = self.script.commands.len();
        let is_repeated =
            |last: &LeftOut| last.reason == reason && last.after_commands + usize::from(stops) == after_commands;
        if self.script.left_out.last().is_some_and(is_repeated) {
            return;
        }
        self.script.left_out.push(LeftOut {
            step: self.steps,
            tool: step.tool.clone(),
            after_commands,
            reason: reason.into(),
        });
        if stops {
            self.push(json!({ "action": "stop", "value": reason }));
        }
    }

    /// A replay has no pauses, so a target gets the time that its caller spent looking for it.
    fn with_patience(&mut self, mut fields: JsonObject, at: DateTime<Utc>) -> JsonObject {
        let has_target = fields.contains_key("element") || fields.contains_key("selector");
        if let Some(since) = self.last_action.filter(|_| self.looks >= LOOKS_OF_A_WAIT && has_target) {
            let wait_ms = (2_000 * (at - since).num_seconds()).clamp(*WAIT_MS.start(), *WAIT_MS.end());
            fields.entry("timeout_ms").or_insert(wait_ms.into());
        }
        (self.looks, self.last_action) = (0, Some(at));
        fields
    }

    fn with_names(&self, value: Value) -> Value {
        match value {
            Value::String(text) => {
                // The page's own braces must not be taken for a variable.
                let literal = |text: &str| text.replace("{{", "{{!");
                let mut parts = text.split("{{#");
                let start = literal(parts.next().unwrap_or_default());
                let named = |part: &str| {
                    part.split_once("}}").and_then(|(key, rest)| Some((self.names.get(key)?, literal(rest))))
                };
                let join = |text, part| match named(part) {
                    Some((name, rest)) => format!("{text}{{{{{name}}}}}{rest}"),
                    None => format!("{text}{{{{!#{}", literal(part)),
                };
                parts.fold(start, join).into()
            }
            Value::Array(items) => items.into_iter().map(|item| self.with_names(item)).collect(),
            Value::Object(fields) => fields.into_iter().map(|(name, it)| (name, self.with_names(it))).collect(),
            other => other,
        }
    }

    fn push(&mut self, command: Value) {
        self.bytes += command.to_string().len();
        if let Value::Object(fields) = command {
            self.script.commands.push(fields);
        }
    }
}

/// Every action that this release records has its input.
fn is_from_earlier_release(step: &Step) -> bool {
    let actions = ["click", "type", "act", "dialog", "navigate", "follow_link", "open_tab", "close_tab", "input"];
    actions.contains(&&*step.tool)
}

fn is_redacted(value: Option<&Value>) -> bool {
    value.is_some_and(|value| value.to_string().contains(REDACTED))
}
