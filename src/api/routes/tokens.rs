//! Task tokens, which a backend makes for a model to hold.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Path, State},
    http::StatusCode,
};
use chrono::{DateTime, Utc};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tracing::Instrument;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
        call::{Operation, Sender},
        input::session_id,
    },
    auth::{Caller, Scope, TaskBounds},
    contract::{Error, Result, SessionId, WriteMode, quote},
    node::task_tokens::{self, TaskRequest},
    tools::{
        self, TOOLS,
        open::one_line,
        registry::{JsonBody, parse, schema},
    },
};

const DEFAULT_TTL_S: u64 = 3_600;
/// For the token's sessions to save their profiles and close, before they are closed without that.
const CLOSE_PATIENCE: Duration = Duration::from_secs(10);
const CLOSES_AT_ONCE: usize = 4;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "label": "customer-17", "allowed_domains": ["example.com"], "writes": "deny", "max_calls": 200 }))]
struct NewToken {
    /// Default 3600. Its sessions end with it.
    #[schema(minimum = 1, maximum = 2_592_000)]
    ttl_s: Option<u64>,
    /// Its sessions carry it, for billing.
    #[schema(max_length = 256)]
    label: Option<String>,
    /// Only ones that the caller has, and never approve, secrets, webhooks or admin. Default none.
    #[schema(max_items = 20)]
    scopes: Option<Vec<Scope>>,
    /// The only hosts that its sessions may reach. Default any.
    #[schema(min_items = 1, max_items = 100)]
    allowed_domains: Option<Vec<String>>,
    /// The saved logins that it may use. Default none. An only one is used unasked.
    #[schema(max_items = 100)]
    profiles: Option<Vec<String>>,
    /// The stored secrets that it may type. Default none. Its sessions get them unasked.
    #[schema(max_items = 10)]
    secrets: Option<Vec<String>>,
    /// The loosest rule that its sessions may have. Default allow.
    writes: Option<WriteMode>,
    /// With deny or ask: the writes that always pass, as in an open.
    #[schema(max_items = 200)]
    allowed_writes: Option<Vec<String>>,
    /// The tools that it may call beside open and close, such as snapshot or browser_snapshot. Default all of a model's.
    #[schema(max_items = 100)]
    tools: Option<Vec<String>>,
    /// Its sessions that may be open at once, parked ones included.
    #[schema(minimum = 1, maximum = 1_000_000)]
    max_sessions: Option<i32>,
    /// Its opens, tool calls, parkings and uploads in all.
    #[schema(minimum = 1, maximum = 1_000_000_000)]
    max_calls: Option<i32>,
    /// An open session. The token is then for that one alone, and opens none.
    session_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct CreatedToken {
    /// A bearer token for the API and `/mcp`. It is given only here.
    token: String,
    token_id: Uuid,
    expires_at: DateTime<Utc>,
}

impl NewToken {
    fn into_request(self) -> Result<TaskRequest> {
        let scopes = self.scopes.unwrap_or_default();
        if scopes.contains(&Scope::Cdp) && (self.tools.is_some() || self.max_calls.is_some()) {
            return Err(Error::invalid("tools and max_calls do not bind a DevTools client, so they go without cdp."));
        }
        let bounds = TaskBounds {
            ttl_s: self.ttl_s.unwrap_or(DEFAULT_TTL_S),
            scopes,
            allowed_domains: self.allowed_domains,
            profiles: names("profiles", self.profiles)?,
            secrets: names("secrets", self.secrets)?,
            writes: self.writes.unwrap_or_default(),
            allowed_writes: self.allowed_writes.unwrap_or_default(),
            tools: self.tools.map(|given| given.iter().map(|name| tool_name(name)).collect()).transpose()?,
            session_id: self.session_id.as_deref().map(session_id).transpose()?,
        };
        let (max_sessions, max_calls) = (self.max_sessions, self.max_calls);
        Ok(TaskRequest { label: one_line("label", self.label)?, bounds, max_sessions, max_calls })
    }
}

/// As an open reads them.
fn names(field: &str, given: Option<Vec<String>>) -> Result<Vec<String>> {
    let read = |name| one_line(field, Some(name))?.ok_or_else(|| Error::invalid(format!("{field} has an empty name.")));
    Ok(given.into_iter().flatten().map(read).collect::<Result<BTreeSet<_>>>()?.into_iter().collect())
}

fn tool_name(given: &str) -> Result<String> {
    let name = tools::short_name(given);
    let for_models = TOOLS.iter().filter(|tool| tool.is_for_models()).map(|tool| tool.name);
    let known: Vec<_> = ["open", "close", "fetch"].into_iter().chain(for_models).collect();
    if known.contains(&name.as_str()) {
        return Ok(name);
    }
    Err(Error::invalid(format!(
        "tools: a task token has no tool {}. The tools are: {}.",
        quote(given),
        known.join(", ")
    )))
}

/// Make a task token
///
/// A short-lived token that is safe to give to a model. Its holder sees only the sessions and files that it makes, and
/// gets 403 for whatever goes past these bounds. A session that it opens inherits them.
#[utoipa::path(post, path = "/v1/tokens", tag = "Task tokens", request_body = NewToken,
    responses((status = 201, body = CreatedToken)))]
pub async fn create_token(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    body: JsonBody,
) -> Result<Answer> {
    let read = |body: &JsonBody| parse::<NewToken>(&schema::standalone::<NewToken>(), body.tree()?);
    let request = body.read(read).await?.into_request()?;
    let (token_id, token, expires_at) = task_tokens::add(&app.node, &caller, request).await?;
    Ok(Answer { status: StatusCode::CREATED, ..success(CreatedToken { token, token_id, expires_at }) })
}

/// End a task token
///
/// It stops working at once, and the sessions that it opened are closed. Gives the same reply when repeated.
#[utoipa::path(delete, path = "/v1/tokens/{token_id}", tag = "Task tokens", params(("token_id" = Uuid, Path)),
    responses((status = 200, body = Done)))]
pub async fn delete_token(State(app): State<Arc<App>>, Path(id): Path<String>, sender: Sender) -> Result<Answer> {
    let (id, calls) = (id.trim().parse().map_err(|_| task_tokens::no_token())?, app.calls.clone());
    // In a task of its own, so that a hang-up leaves no session open.
    let ending = async move {
        let open = task_tokens::end(&app.node, &sender.caller, id).await?;
        let _ = tokio::time::timeout(CLOSE_PATIENCE, close_all(&app, &sender, open)).await;
        task_tokens::close_remaining_sessions(&app.node, &sender.caller, id).await
    };
    calls.spawn(ending.in_current_span()).await.map_err(Error::internal)?.map(|()| success(Done {}))
}

async fn close_all(app: &App, sender: &Sender, sessions: Vec<SessionId>) {
    let close = |id| {
        let closing =
            app.dispatcher.dispatch(sender.clone(), Operation::Close(id), JsonBody::new(&sender.caller.tenant, "{}"));
        async move { drop(closing.await) }
    };
    stream::iter(sessions).for_each_concurrent(CLOSES_AT_ONCE, close).await;
}
