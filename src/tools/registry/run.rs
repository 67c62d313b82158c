//! What every tool call goes through: its turn, recovery, events, the timeline and redaction.

use std::sync::Arc;

use super::{
    definition::{Definition, Kind},
    json_body::JsonBody,
    reply::Reply,
};
use crate::{
    contract::{Error, Result},
    node::ParkedSession,
    session::{Access, Actor, CallOptions, Help, Requester, Session, Turn, Watcher},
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
    Reply::redact(outcome, session.redactor(), tool.is_verbatim).await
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
    let refuse = async |error: Error| {
        Turn::record_refusal(session, tool.name, &error).await;
        Err(error)
    };
    let (input, options) = match body.read(move |body| parse(&tool.interface, body.tree()?)).await {
        Ok(parsed) => parsed,
        Err(error) => return refuse(error).await,
    };
    if let Err(error) = input.wait_before_turn(Help { session, requester: &requester }).await {
        return refuse(error).await;
    }
    let mut restarts = 0;
    loop {
        let turn = match Turn::begin(session, access, actor, options.clone(), requester.clone()).await {
            Ok(turn) => turn,
            Err(error) => return refuse(error).await,
        };
        let outcome = match access {
            Access::Act if let Err(unseen) = turn.call.check_seen() => Err(unseen),
            _ => input.run_for_reply(&turn.call).await,
        };
        match outcome {
            Err(_) if turn.call.can_start_over() && restarts < MAX_RESTARTS => restarts += 1,
            Ok(reply) if !input.is_recorded() => return Ok(reply),
            Ok(reply) if !tool.is_for_models() => return turn.commit(tool.name, reply.failure).await.map(|()| reply),
            outcome => return conclude(&turn, tool.name, outcome).await,
        }
    }
}

/// Fails for a body that the tool would refuse.
pub async fn check(tool: &'static Definition, body: &JsonBody) -> Result<CallOptions> {
    body.read(move |body| match tool.kind {
        Kind::TakesTurn { parse, .. } => Ok(parse(&tool.interface, body.tree()?)?.1),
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
pub async fn conclude(turn: &Turn, tool: &str, outcome: Result<Reply>) -> Result<Reply> {
    match outcome {
        Ok(mut reply) => {
            reply.events = Some(turn.events().await);
            turn.commit(tool, reply.failure).await.map(|()| reply)
        }
        Err(error) => Err(turn.fail(tool, error).await),
    }
}
