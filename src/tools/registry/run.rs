//! What every tool call goes through: its turn, recovery, events and the timeline.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Definition;
use crate::{
    contract::{Code, Error, Result},
    session::{Access, Call, Node, Session, Timing},
};

/// How often a call that has done nothing yet is made again after its browser died.
const MAX_RESTARTS: usize = 2;

/// A tool's output, as it is sent.
#[derive(Serialize)]
pub struct Reply {
    success: bool,
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip)]
    failure: Option<Code>,
}

impl Reply {
    pub fn new(output: &impl Serialize, failure: Option<Code>) -> Result<Self> {
        match serde_json::to_value(output).map_err(Error::internal)? {
            Value::Object(fields) => Ok(Self { success: failure.is_none(), fields, failure }),
            _ => Err(Error::internal("a tool's output is not an object")),
        }
    }

    async fn commit(self, call: &Call, tool: &str) -> Result<Self> {
        call.record(tool, self.failure).await.map(|()| self)
    }

    /// Completes a call's outcome, and commits its step.
    pub async fn conclude(call: &Call, tool: &str, outcome: Result<Self>) -> Result<Self> {
        match outcome {
            Ok(mut reply) => {
                reply.fields.insert("events".into(), json!(call.take_events().await));
                reply.commit(call, tool).await
            }
            Err(error) => {
                let error = call.explain(error).await;
                let recorded = call.record(tool, Some(error.code)).await;
                // The fresh page holds ids, which count as issued only once the step is committed.
                Err(recorded.err().filter(|_| error.more.page.is_some()).unwrap_or(error))
            }
        }
    }
}

pub async fn run(
    node: &Arc<Node>,
    session: &Arc<Session>,
    tool: &Definition,
    body: Value,
    timing: Arc<Timing>,
) -> Result<Reply> {
    let refuse = async |error: Error| {
        if tool.access != Access::Watch {
            node.record_refusal(session, tool.name, &error).await;
        }
        Err(error)
    };
    let (input, options) = match (tool.prepare)(&tool.interface, body) {
        Ok(prepared) => prepared,
        Err(error) => return refuse(error).await,
    };
    let mut restarts = 0;
    loop {
        let call = match node.begin(session, tool.access, options.clone(), timing.clone()).await {
            Ok(call) => call,
            Err(error) => return refuse(error).await,
        };
        let outcome = match tool.access {
            Access::Watch => return input.run_for_reply(&call).await,
            Access::Act if let Err(unseen) = call.check_seen() => Err(unseen),
            _ => input.run_for_reply(&call).await,
        };
        if outcome.is_ok() || !call.can_start_over() || restarts == MAX_RESTARTS {
            return match outcome {
                // A person's input leaves the events for the agent's next reply.
                Ok(reply) if !tool.is_for_models => reply.commit(&call, tool.name).await,
                outcome => Reply::conclude(&call, tool.name, outcome).await,
            };
        }
        restarts += 1;
    }
}
