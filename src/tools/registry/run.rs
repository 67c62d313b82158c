//! What every tool call goes through: its turn, recovery, events, the timeline and redaction.

use std::sync::Arc;

use serde_json::Value;

use super::{
    definition::{Definition, Kind},
    json_body::JsonBody,
    reply::{Redaction, Reply},
    transcript::Transcribe,
};
use crate::{
    contract::{Error, Result},
    node::ParkedSession,
    redact::Redactor,
    session::{
        Access, Actor, CallOptions, Help, Requester, Session, Turn, Watcher,
        record::{self, Recording},
    },
};

/// How often a call that has done nothing yet is made again after its browser died.
const MAX_RESTARTS: usize = 2;

pub async fn run(
    session: &Arc<Session>,
    tool: &'static Definition,
    body: &JsonBody,
    requester: Requester,
) -> Result<Reply> {
    let outcome = run_unredacted(session, tool, body, requester).await;
    let of_output = match tool.redaction {
        Redaction::Verbatim => Redactor::default(),
        Redaction::OpenPages => session.redactor_of_open_pages(),
        Redaction::AnyPage => session.redactor(),
    };
    Reply::redact(outcome, &of_output, &session.redactor()).await
}

async fn run_unredacted(
    session: &Arc<Session>,
    tool: &'static Definition,
    body: &JsonBody,
    requester: Requester,
) -> Result<Reply> {
    let (access, actor, parse) = match tool.kind {
        Kind::TakesTurn { access, parse, .. } if requester.person.is_some() => (access, Actor::Person, parse),
        Kind::TakesTurn { access, actor, parse } => (access, actor, parse),
        Kind::Watches { parse, .. } => {
            let (input, options) = body.read(move |body| parse(&tool.interface, body.tree()?)).await?;
            return input.run_for_reply(&Watcher::begin(session, &options, requester).await?).await;
        }
    };
    let _running = record::list_as_running(session, tool.name, actor);
    let refuse = async |recording: &Recording, error: Error| {
        recording.write_refusal(session, &error).await;
        Err(error)
    };
    let read = body.read(move |body| {
        let tree = expanded(tool, body)?;
        Ok((Recording::fields_of(&tree), parse(&tool.interface, tree)?))
    });
    let (recording, (input, options)) = match read.await {
        Ok((fields, parsed)) => (Recording::new(tool.name, parsed.0.call_kind(), actor, fields), parsed),
        Err(error) => return refuse(&Recording::of_unreadable_body(tool.name, actor), error).await,
    };
    if let Err(error) = input.wait_before_turn(Help { session, requester: &requester }).await {
        return refuse(&recording, error).await;
    }
    let mut restarts = 0;
    loop {
        let turn = match Turn::begin(session, access, actor, options.clone(), requester.clone()).await {
            Ok(turn) => turn,
            Err(error) => return refuse(&recording, error).await,
        };
        let outcome = match access {
            Access::Act if let Err(unseen) = turn.ready_to_act().await => Err(unseen),
            _ => input.run_for_reply(&turn.call).await,
        };
        match outcome {
            Err(_) if turn.call.can_start_over() && restarts < MAX_RESTARTS => restarts += 1,
            outcome if !input.is_recorded() => return outcome,
            Ok(reply) if !tool.is_for_models() => return commit(&turn, &recording, reply, None).await,
            outcome => {
                // An export of cookies is not for the record.
                let transcribe = (tool.redaction != Redaction::Verbatim).then_some(tool.transcribe);
                let reply = conclude(&turn, &recording, outcome, transcribe).await;
                turn.picture_step();
                return reply;
            }
        }
    }
}

fn expanded(tool: &Definition, body: &JsonBody) -> Result<Value> {
    let mut tree = body.tree()?;
    (tool.expand)(&mut tree).map(|()| tree)
}

/// Fails for a body that the tool would refuse.
pub async fn check(tool: &'static Definition, body: &JsonBody) -> Result<CallOptions> {
    body.read(move |body| match tool.kind {
        Kind::TakesTurn { parse, .. } => Ok(parse(&tool.interface, expanded(tool, body)?)?.1),
        Kind::Watches { parse, .. } => Ok(parse(&tool.interface, body.tree()?)?.1),
    })
    .await
}

/// For a tool that only watches.
pub async fn run_parked(
    session: ParkedSession,
    tool: &'static Definition,
    body: &JsonBody,
    requester: &Requester,
) -> Result<Reply> {
    let Kind::Watches { run_parked, .. } = tool.kind else { return Err(Error::internal("a session was not woken")) };
    run_parked(session, check(tool, body).await?.tab_id, requester)
}

/// Completes the outcome of an agent's call, and commits its step.
pub async fn conclude(
    turn: &Turn,
    recording: &Recording,
    outcome: Result<Reply>,
    transcribe: Option<Transcribe>,
) -> Result<Reply> {
    match outcome {
        Ok(mut reply) => {
            reply.events = Some(turn.events().await);
            commit(turn, recording, reply, transcribe).await
        }
        Err(error) => {
            let error = turn.explain(error).await;
            let committed = turn.commit(recording, (&error).into()).await;
            // The fresh page holds ids, which count as issued only once the step is committed.
            Err(committed.err().filter(|_| error.more.page.is_some()).unwrap_or(error))
        }
    }
}

async fn commit(turn: &Turn, recording: &Recording, reply: Reply, transcribe: Option<Transcribe>) -> Result<Reply> {
    let outcome = reply.outcome(turn.call.progress().effect(), transcribe.filter(|_| turn.is_fully_recorded()));
    turn.commit(recording, outcome).await.map(|()| reply)
}
