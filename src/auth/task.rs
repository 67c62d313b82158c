//! A task token: what a backend has fixed for its holder, and which of the tenant's things that holder sees.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::scope::Scope;
use crate::contract::{Code, Error, Result, SessionId, WriteMode};

#[derive(Debug)]
pub struct TaskToken {
    pub id: Uuid,
    pub label: Option<String>,
    pub expires_at: DateTime<Utc>,
    /// As of this request's start. None without a limit.
    pub calls_left: Option<i32>,
    pub bounds: TaskBounds,
}

/// This is a stored format. A node refuses a token with a bound that it does not know, and so drops none.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskBounds {
    pub ttl_s: u64,
    pub scopes: Vec<Scope>,
    pub allowed_domains: Option<Vec<String>>,
    pub profiles: Vec<String>,
    pub secrets: Vec<String>,
    pub writes: WriteMode,
    pub allowed_writes: Vec<String>,
    /// Without their prefix. None stands for all that a model is offered.
    pub tools: Option<Vec<String>>,
    /// The one session that it is for. It then opens none.
    pub session_id: Option<SessionId>,
}

impl TaskToken {
    pub fn out_of_calls() -> Error {
        Self::refusal("any more calls: its max_calls are used up")
    }

    /// Whether its holder sees something of this session, that was made with that token or by one of its sessions.
    pub fn sees(&self, session_id: Option<SessionId>, task_token_id: Option<Uuid>) -> bool {
        task_token_id == Some(self.id) || session_id.is_some() && session_id == self.bounds.session_id
    }

    pub fn lists_tool(&self, name: &str) -> bool {
        self.bounds.tools.as_ref().is_none_or(|tools| tools.iter().any(|tool| tool == name))
    }

    pub fn require_tool(&self, name: &str) -> Result<()> {
        if self.lists_tool(name) { Ok(()) } else { Err(Self::refusal(format_args!("the tool {name}"))) }
    }

    pub fn require_secret(&self, name: &str) -> Result<()> {
        let is_listed = self.bounds.secrets.iter().any(|secret| secret == name);
        if is_listed { Ok(()) } else { Err(Self::refusal("that secret")) }
    }

    /// A model reads it, so it says nothing of how else the thing could be had.
    pub fn refusal(what: impl std::fmt::Display) -> Error {
        Code::Forbidden.because(format!("This task does not allow {what}."))
    }
}
