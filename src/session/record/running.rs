//! The calls that a session has been given and has not answered yet.

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;

use crate::contract::StepActor;

/// A call that is under way, or waits for its turn.
#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct RunningCall {
    #[schema(value_type = String)]
    pub tool: &'static str,
    pub actor: StepActor,
    pub at: DateTime<Utc>,
}

#[derive(Default)]
pub struct RunningCalls(Mutex<Vec<RunningCall>>);

/// The call is listed while this lives.
pub struct Listed<'a>(&'a RunningCalls, RunningCall);

impl RunningCalls {
    pub fn add(&self, tool: &'static str, actor: StepActor) -> Listed<'_> {
        let call = RunningCall { tool, actor, at: Utc::now() };
        self.0.lock().push(call.clone());
        Listed(self, call)
    }

    pub fn list(&self) -> Vec<RunningCall> {
        self.0.lock().clone()
    }
}

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.0.0.lock().retain(|call| *call != self.1);
    }
}
