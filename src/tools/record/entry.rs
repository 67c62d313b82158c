//! A call's step.

use serde_json::Value;
use tokio::time::Instant;

use super::{deed::Deed, replay::Replay};
use crate::{
    contract::{Code, Effect, Error, Event, Fields, RecordedCommand, ScriptLine, StepActor, StepDetails, StepRecord},
    redact::REDACTED,
    session::{Actor, Call, Entry, Recorder, without_passwords},
};

/// Fields that hold logins, files or all of a batch's texts.
const NEVER_RECORDED: [&str; 6] = ["storage_state", "proxy", "http_credentials", "headers", "files", "variables"];

/// What came of a call.
pub struct Outcome {
    pub error: Option<Code>,
    pub effect: Effect,
    pub detail: Option<String>,
    pub events: Vec<Event>,
    /// What the caller was shown.
    pub shown: Option<String>,
}

impl From<&Error> for Outcome {
    fn from(Error { code, detail, effect, more }: &Error) -> Self {
        let (events, shown) = more.page.as_ref().map(|page| (page.events.clone(), page.state.snapshot.clone())).unzip();
        Self {
            error: Some(*code),
            effect: *effect,
            detail: Some(detail.clone()),
            events: events.unwrap_or_default(),
            shown,
        }
    }
}

/// A call as it came.
pub struct Recording {
    tool: &'static str,
    actor: StepActor,
    /// None if it could not be read.
    body: Option<Fields>,
    began: Instant,
}

impl Recording {
    pub fn new(tool: &'static str, actor: Actor, body: Option<Fields>) -> Self {
        Self { tool, actor: actor.into(), body, began: Instant::now() }
    }

    /// The part of a body that may be recorded.
    pub fn fields_of(body: &Value) -> Fields {
        let fields = body.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let kept = |name: &str, value: &Value| {
            if NEVER_RECORDED.contains(&name) { REDACTED.into() } else { value.clone() }
        };
        fields.map(|(name, value)| (name.clone(), kept(name, value))).collect()
    }

    /// Without a call, it was refused before it began.
    pub fn entry(&self, recorder: Recorder<'_>, call: Option<&Call>, outcome: Outcome) -> Entry {
        let (is_full, mut body) = (recorder.is_full(), self.body.clone().unwrap_or_default());
        let commands = self.commands(body.shift_remove("commands"), call, recorder);
        let mut own = Deed {
            error: outcome.error,
            effect: outcome.effect,
            detail: outcome.detail,
            ..Deed::new(self.tool, false, body)
        };
        own.trail = call.map(|call| call.progress.trail().clone()).unwrap_or_default();
        self.check_for_password(&mut own, recorder);

        let failed = commands.iter().find(|command| command.error.is_some());
        let cause = failed.and_then(|command| command.recorded_detail(is_full));
        let question = call
            .and_then(|call| call.tabs().get(None).ok()?.dialog())
            .map(|it| format!("The page asks: {}", it.message));
        let detail = own
            .recorded_detail(is_full)
            .or(cause)
            .or(question)
            .map(|it| if self.body.is_some() { it } else { unquoted(it) });
        let destination =
            failed.unwrap_or(&own).fields.get("url").and_then(Value::as_str).filter(|_| own.error.is_some());
        let url = destination.and_then(|url| call?.resolve(url).ok()).map(|url| without_passwords(url.as_str()));

        let script = self.script(recorder, &own, &commands);
        let details = StepDetails {
            input: self.body.as_ref().map(|_| own.recorded_input(is_full)),
            target: own.recorded_target(),
            detail,
            http_status: commands.iter().chain([&own]).filter_map(|deed| deed.trail.http_status).next_back(),
            events: outcome.events.into_iter().map(recorded_event).collect(),
            commands: commands.iter().map(|command| recorded(command, is_full)).collect(),
        };
        let (record, shown) = (StepRecord { details, script }, outcome.shown.filter(|_| is_full));
        Entry { tool: self.tool, actor: self.actor, error: own.error, record, shown, url }
    }

    /// Those that were tried.
    fn commands(&self, written: Option<Value>, call: Option<&Call>, recorder: Recorder<'_>) -> Vec<Deed> {
        let Some((Value::Array(written), call)) = written.zip(call) else { return Vec::new() };
        let tried = written.into_iter().zip(call.kept_results()).map(|(fields, (result, trail))| {
            let mut fields = if let Value::Object(fields) = fields { fields } else { Fields::new() };
            fields.shift_remove("action");
            let asked = Deed::new(&result.action.to_string(), true, fields);
            let mut deed = Deed { trail, error: result.error, effect: result.effect, detail: result.detail, ..asked };
            self.check_for_password(&mut deed, recorder);
            deed
        });
        tried.collect()
    }

    fn check_for_password(&self, deed: &mut Deed, recorder: Recorder<'_>) {
        deed.is_password = match deed.trail.element(0) {
            Some(field) if field.is_password => true,
            // A key's name need not be the character that it gave.
            _ => (deed.typed.as_ref())
                .is_some_and(|(field, text)| recorder.is_password(if *field == "key" { "" } else { text }, self.began)),
        };
    }

    fn script(&self, recorder: Recorder<'_>, own: &Deed, commands: &[Deed]) -> Vec<ScriptLine> {
        let mut replay = Replay::new(recorder);
        match self.actor {
            StepActor::Person => replay.add_persons(own),
            _ if self.tool == "act" => commands.iter().for_each(|command| replay.add_command(command)),
            _ => replay.add_call(own),
        }
        replay.lines
    }
}

fn recorded(command: &Deed, is_full: bool) -> RecordedCommand {
    RecordedCommand {
        action: command.name.clone(),
        input: command.recorded_input(is_full),
        target: command.recorded_target(),
        success: command.error.is_none(),
        error: command.error,
        detail: command.recorded_detail(is_full),
        http_status: command.trail.http_status,
    }
}

fn recorded_event(mut event: Event) -> Event {
    if let Event::TabOpened { url, .. } | Event::ExternalLink { url, .. } = &mut event {
        *url = without_passwords(url);
    }
    event
}

/// The parser quotes a value of the wrong type, which could be a password.
fn unquoted(detail: String) -> String {
    let cut =
        ["invalid type", "invalid value", "unknown variant"].iter().find_map(|it| Some(detail.find(it)? + it.len()));
    cut.map_or(detail.clone(), |end| format!("{}.", &detail[..end]))
}
