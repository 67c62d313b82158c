//! The flags with which `tabyard mcp` bounds its model. They are the fields of `POST /v1/tokens`.

use std::time::Duration;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::settings::duration;
use crate::auth::Scope;

/// The longest that a task token lasts. The command deletes its own when it ends.
const DEFAULT_TTL: Duration = Duration::from_secs(30 * 86_400);

#[derive(Args, Default, PartialEq, Serialize)]
#[command(
    next_help_heading = "Bounds (with any of these, the model gets no scope, profile or secret that is not listed)"
)]
pub struct BoundSettings {
    /// The only hosts that sessions may reach
    #[arg(long, env = "TABYARD_ALLOWED_DOMAINS", value_delimiter = ',')]
    allowed_domains: Option<Vec<String>>,
    /// The saved logins that the model may use
    #[arg(long, env = "TABYARD_PROFILES", value_delimiter = ',')]
    profiles: Option<Vec<String>>,
    /// The stored secrets that it may type
    #[arg(long, env = "TABYARD_SECRETS", value_delimiter = ',')]
    secrets: Option<Vec<String>>,
    /// What becomes of a page's writes [default: allow]
    #[arg(long, env = "TABYARD_WRITES", value_parser = ["allow", "ask", "deny"], ignore_case = true)]
    writes: Option<String>,
    /// A write that always passes, such as "POST https://shop.example/login". Repeat it, or give one a line
    #[arg(long, env = "TABYARD_ALLOWED_WRITES", value_delimiter = '\n')]
    allowed_writes: Option<Vec<String>>,
    /// The tools that it may call beside open and close
    #[arg(long, env = "TABYARD_TOOLS", value_delimiter = ',')]
    tools: Option<Vec<String>>,
    /// The scopes that it has
    #[arg(long, env = "TABYARD_SCOPES", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    scopes: Option<Vec<Scope>>,
    /// Its calls in all
    #[arg(long, env = "TABYARD_MAX_CALLS")]
    max_calls: Option<u32>,
    /// The one open session that it may use
    #[arg(long, env = "TABYARD_SESSION_ID")]
    session_id: Option<String>,
    /// What its sessions are labelled with
    #[arg(long, env = "TABYARD_LABEL")]
    label: Option<String>,
    /// How long it may work [default: 30d]
    #[arg(long, env = "TABYARD_TTL", value_parser = duration)]
    #[serde(skip)]
    ttl: Option<Duration>,
}

impl BoundSettings {
    pub fn are_given(&self) -> bool {
        *self != Self::default()
    }

    /// The body that makes the token.
    pub fn request(&self, max_sessions: Option<u32>) -> Value {
        let mut body = json!(self);
        body["ttl_s"] = self.ttl.unwrap_or(DEFAULT_TTL).as_secs().into();
        body["max_sessions"] = max_sessions.into();
        body
    }
}
