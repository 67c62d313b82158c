//! Makes the step of one call.

use serde_json::Value;
use tokio::time::Instant;

use super::{
    action::ActionRecord,
    as_command::AsCommand,
    entered,
    kind::{CallKind, TextField, TextUse},
    outcome::{CommandOutcome, Detail, Outcome, PutBack},
    passwords::without_passwords,
    replay::Replay,
    write::{Circumstances, StepEntry, is_full, write_step},
};
use crate::{
    contract::{
        ActionName, Code, Effect, Error, Event, JsonObject, RecordedCommand, ReplayLine, StepActor, StepDetails,
        StepRecord, Write, object_of,
    },
    redact::REDACTED,
    session::{call::Call, core::Session, state::Actor},
};

/// Fields that hold logins, files or all of a batch's texts.
const NEVER_RECORDED: [&str; 8] =
    ["username", "password", "storage_state", "proxy", "http_credentials", "headers", "files", "variables"];

/// A call as it came.
pub struct Recording {
    tool: &'static str,
    kind: CallKind,
    actor: StepActor,
    /// None if it could not be read.
    body: Option<JsonObject>,
    began: Instant,
}

impl Recording {
    /// `body` comes from [`Self::fields_of`].
    pub fn new(tool: &'static str, kind: CallKind, actor: Actor, body: JsonObject) -> Self {
        Self { tool, kind, actor: actor.into(), body: Some(body), began: Instant::now() }
    }

    pub fn of_unreadable_body(tool: &'static str, actor: Actor) -> Self {
        Self { tool, kind: CallKind::Other, actor: actor.into(), body: None, began: Instant::now() }
    }

    /// The part of a body that may be recorded.
    pub fn fields_of(body: &Value) -> JsonObject {
        let fields = body.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let kept = |name: &str, value: &Value| {
            if NEVER_RECORDED.contains(&name) { REDACTED.into() } else { value.clone() }
        };
        fields.map(|(name, value)| (name.clone(), kept(name, value))).collect()
    }

    /// Writes the step of a call that was refused before it began.
    pub async fn write_refusal(&self, session: &Session, error: &Error) {
        if error.code != Code::DatabaseUnavailable && session.check_present().is_ok() {
            session.restart_idle_time();
            // An overloaded node has no time to record each call that it turns away.
            if error.code != Code::AtCapacity {
                let _ = write_step(session, self.entry(session, None, error.into()), Circumstances::default()).await;
            }
        }
    }

    /// Without a call, it was refused before it began.
    pub(in crate::session) fn entry(&self, session: &Session, call: Option<&Call>, outcome: Outcome) -> StepEntry {
        let (is_full, mut body) = (is_full(session), self.body.clone().unwrap_or_default());
        let commands = self.tried_commands(session, body.shift_remove("commands"), call);
        let text_field = TextField::of_call(self.kind, &body);
        if text_field.is_some_and(|field| field.text_use == TextUse::Key) {
            // A text beside the key is no less private.
            body.shift_remove("text");
        }
        let mut own = ActionRecord {
            error: outcome.error,
            is_by_person: self.actor == StepActor::Person,
            effect: outcome.effect,
            detail: outcome.detail.map(Detail::from),
            notes: call.map(|call| call.progress.notes().clone()).unwrap_or_default(),
            ..ActionRecord::new(body, text_field)
        };
        // What a person types may be a login, even where no field says so.
        own.is_text_private = self.kind == CallKind::PersonsInput || self.typed_a_password(session, &own);

        let actions = || commands.iter().map(|command| &command.record);
        let failed = actions().find(|command| command.error.is_some());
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

        let script = self.take_in(session, &own, &commands);
        let details = StepDetails {
            input: self.body.as_ref().map(|_| own.recorded_input(is_full)),
            target: own.recorded_target(),
            detail,
            http_status: actions().chain([&own]).filter_map(|action| action.notes.http_status).next_back(),
            events: outcome.events.into_iter().map(|event| recorded_event(event, is_full)).collect(),
            writes: recorded_writes(session.journal.logs.lock().writes.record(), is_full),
            commands: commands.iter().map(|it| recorded_command(it.action, &it.record, is_full)).collect(),
        };
        let (record, shown) = (StepRecord { details, script }, outcome.shown.filter(|_| is_full));
        let mishap = own.notes.doubt.map(|doubt| doubt.code).filter(|code| *code == Code::WriteFailed);
        StepEntry { tool: self.tool, actor: self.actor, error: own.error, mishap, record, shown, url }
    }

    /// Whether the caller has done more than look, or wait for a time.
    pub(in crate::session) fn is_action(&self, entry: &StepEntry, call: &Call) -> bool {
        let says_what_for = entry.record.details.commands.iter().any(|it| it.action == ActionName::WaitFor.to_string());
        // A script is left out of a replay, and may be how the caller looks at the page.
        let has_acted = call.progress.effect() == Effect::Started && self.kind != CallKind::Evaluate;
        self.kind == CallKind::Open || has_acted || says_what_for
    }

    fn tried_commands(&self, session: &Session, written: Option<Value>, call: Option<&Call>) -> Vec<Tried> {
        let Some((Value::Array(written), call)) = written.zip(call) else { return Vec::new() };
        let fields = written.into_iter().map(object_of);
        fields.zip(call.command_outcomes()).map(|(fields, outcome)| self.tried(session, fields, outcome)).collect()
    }

    fn tried(&self, session: &Session, mut fields: JsonObject, outcome: CommandOutcome) -> Tried {
        let CommandOutcome { result, detail, notes, is_skipped, parts } = outcome;
        fields.shift_remove("action");
        let text_field = TextField::of_command(result.action, &fields);
        let asked = ActionRecord::new(fields, text_field);
        let mut record = ActionRecord { notes, error: result.error, effect: result.effect, detail, ..asked };
        // A text that found no field may have been meant for a password's.
        record.is_text_private = is_skipped || self.typed_a_password(session, &record);
        let parts = parts.into_iter().map(|PutBack { entry, fields, outcome }| {
            let mut part = self.tried(session, fields, outcome);
            part.record.repeats = Some(entry);
            part
        });
        Tried { action: result.action, record, is_skipped, parts: parts.collect() }
    }

    fn typed_a_password(&self, session: &Session, action: &ActionRecord) -> bool {
        let went_into_password = |(field, text): &(TextField, String)| {
            // A key's name need not be the character that it gave, so any change to a password counts.
            let sent = if field.text_use == TextUse::Key { "" } else { text };
            session.journal.passwords.took(sent, self.began)
        };
        action.notes.element().is_some_and(|field| field.is_password)
            || action.typed.as_ref().is_some_and(went_into_password)
    }

    /// Returns the script's lines, and brings the session's drafts up to date.
    fn take_in(&self, session: &Session, own: &ActionRecord, commands: &[Tried]) -> Vec<ReplayLine> {
        let mut replay = Replay::new(session);
        let has_touched = own.effect == Effect::Started;
        match (self.actor, self.kind) {
            (_, CallKind::Open) => {}
            (StepActor::Person, _) if has_touched => replay.leave_out("A person acted here.", true),
            (_, CallKind::Evaluate) if has_touched => replay.leave_out("A script was run here.", false),
            (StepActor::Agent, CallKind::ScrollList) => replay.leave_out("A list was scrolled through here.", false),
            _ => {}
        }
        let done = AsCommand::of_call(self.kind, own).filter(|_| !own.is_by_person);
        let then_enter = matches!(self.kind, CallKind::Type { presses_enter: true, .. }) && !own.notes.is_entered;
        let variable = done.as_ref().and_then(|done| replay.add(done, then_enter));
        entered::note(session, own, done.as_ref(), variable);
        for Tried { action, record, is_skipped, .. } in commands.iter().flat_map(|it| it.parts.iter().chain([it])) {
            if !is_skipped && !matches!(action, ActionName::ClearConsole | ActionName::PutBack | ActionName::Find) {
                let done = AsCommand::of_command(*action, record);
                entered::note(session, record, Some(&done), replay.add(&done, false));
            }
        }
        replay.lines
    }
}

/// A command of a batch.
struct Tried {
    action: ActionName,
    record: ActionRecord,
    is_skipped: bool,
    /// Those of a `put_back`.
    parts: Vec<Tried>,
}

fn recorded_command(name: ActionName, command: &ActionRecord, is_full: bool) -> RecordedCommand {
    RecordedCommand {
        action: name.to_string(),
        input: command.recorded_input(is_full),
        target: command.recorded_target(),
        success: command.error.is_none(),
        error: command.error,
        detail: command.recorded_detail(is_full),
        http_status: command.notes.http_status,
        writes: recorded_writes(command.notes.writes.clone(), is_full),
    }
}

fn recorded_event(mut event: Event, is_full: bool) -> Event {
    match &mut event {
        Event::TabOpened { url, .. } | Event::ExternalLink { url, .. } => *url = without_passwords(url),
        Event::ValueChanged { value, .. } if !is_full => *value = None,
        Event::Restored { unsent, .. } if !is_full => unsent.iter_mut().for_each(|it| it.value = None),
        Event::WriteFailed { url, status, error, .. } => make_recordable(url, *status, error, is_full),
        _ => {}
    }
    event
}

fn recorded_writes(mut writes: Vec<Write>, is_full: bool) -> Vec<Write> {
    writes.iter_mut().for_each(|write| make_recordable(&mut write.url, write.status, &mut write.error, is_full));
    writes
}

/// A refusal may quote typed text.
fn make_recordable(url: &mut String, status: Option<u16>, error: &mut Option<String>, is_full: bool) {
    *url = without_passwords(url);
    error.take_if(|_| status.is_some() && !is_full);
}

/// The parser quotes a value of the wrong type, which could be a password.
fn unquoted(detail: String) -> String {
    let cut =
        ["invalid type", "invalid value", "unknown variant"].iter().find_map(|it| Some(detail.find(it)? + it.len()));
    cut.map_or(detail.clone(), |end| format!("{}.", &detail[..end]))
}
