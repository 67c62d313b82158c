//! Makes, finds and ends task tokens, and counts their calls.

use std::time::Duration;

use chrono::{DateTime, Utc};
use uuid::Uuid;

use super::{core::Node, records::Records, secrets::Secrets, task_bounds};
use crate::{
    auth::{Caller, TaskBounds, TaskToken},
    contract::{CloseReason, Code, Effect, Error, Result, SessionId, StepActor},
    session::{Checkpoint, decode},
    store::{FoundTaskToken, NewTaskToken},
};

/// Tells a task token from a JWT.
pub const TASK_PREFIX: &str = "task_";
const MAX_BOUNDS_BYTES: usize = 64 << 10;

pub struct TaskRequest {
    pub label: Option<String>,
    pub bounds: TaskBounds,
    pub max_sessions: Option<i32>,
    pub max_calls: Option<i32>,
}

/// Returns its id, the token itself, and when it ends.
pub async fn add(node: &Node, caller: &Caller, request: TaskRequest) -> Result<(Uuid, String, DateTime<Utc>)> {
    let TaskRequest { label, mut bounds, max_sessions, max_calls } = request;
    task_bounds::check_new(&bounds, caller)?;
    if let Some(id) = bounds.session_id {
        if label.is_some() {
            return Err(Error::invalid(
                "A session keeps the label that it opened with, so label cannot go with session_id.",
            ));
        }
        fit_to_lent_session(node, caller, &mut bounds, id).await?;
    }
    let stored = serde_json::to_string(&bounds).map_err(Error::internal)?;
    if stored.len() > MAX_BOUNDS_BYTES {
        return Err(Error::invalid(format!("A token's lists may have {MAX_BOUNDS_BYTES} bytes together.")));
    }
    Secrets::of(node, caller).load(&bounds.secrets).await?;
    let (id, token) = (Uuid::new_v4(), format!("{TASK_PREFIX}{}", hex::encode(rand::random::<[u8; 24]>())));
    let (label, ttl) = (label.as_deref(), Duration::from_secs(bounds.ttl_s));
    let row = NewTaskToken { id, token: &token, label, bounds: &stored, max_sessions, max_calls, ttl };
    let expires_at = node.store().tenant(&caller.tenant).add_task_token(row).await?;
    Ok((id, token, expires_at))
}

/// Narrows the bounds to the session's own, so that the holder is told the rules that it will meet.
async fn fit_to_lent_session(node: &Node, caller: &Caller, bounds: &mut TaskBounds, id: SessionId) -> Result<()> {
    let info = Records::of(node, caller).session(id).await?;
    let stored = node.store().tenant(&caller.tenant).checkpoint(id).await?;
    let stored = stored.ok_or_else(|| Error::session_closed(info.close_reason.unwrap_or(CloseReason::Closed)))?;
    let options = decode::<Checkpoint>(&stored)?.options;
    task_bounds::check_lent(bounds, &options, info.internal)?;
    (bounds.writes, bounds.allowed_domains) = (options.writes, options.allowed_domains);
    Ok(())
}

/// None if the token has ended, or never was. With its tenant known, the query is one of that tenant's.
pub async fn holder_of(node: &Node, token: &str, tenant: Option<&str>) -> Result<Option<Caller>> {
    let found = match tenant {
        Some(tenant) => node.store().tenant(tenant).find_task_token(token).await?,
        None => node.store().maintenance().find_task_token(token).await?,
    };
    let Some(FoundTaskToken { id, tenant, label, bounds, calls_left, expires_at }) = found else { return Ok(None) };
    let bounds = serde_json::from_str(&bounds).map_err(Error::internal)?;
    Ok(Some(Caller::of_task(tenant, TaskToken { id, label, expires_at, calls_left, bounds })))
}

/// Returns its open sessions. It opens no more.
pub async fn end(node: &Node, caller: &Caller, id: Uuid) -> Result<Vec<SessionId>> {
    let store = node.store().tenant(&caller.tenant);
    if store.end_task_token(id).await? { store.open_sessions_of_task(id).await } else { Err(no_token()) }
}

/// Closes those that are still open without asking their nodes, which see the rows and let go.
pub async fn close_remaining_sessions(node: &Node, caller: &Caller, id: Uuid) -> Result<()> {
    let store = node.store().tenant(&caller.tenant);
    for session in store.open_sessions_of_task(id).await? {
        store.close_session(session, CloseReason::Closed, StepActor::System).await?;
        node.sessions.get(session).inspect(|here| here.end(Some(CloseReason::Closed)));
    }
    Ok(())
}

pub fn no_token() -> Error {
    Code::NotFound.because("There is no such token. It may have ended long ago.")
}

/// Makes a call that counts against the caller's `max_calls`, if it has those.
pub async fn counted<T>(node: &Node, caller: &Caller, call: impl Future<Output = Result<T>>) -> Result<T> {
    let Some(task) = caller.task.as_ref().filter(|task| task.calls_left.is_some()) else { return call.await };
    let store = node.store().tenant(&caller.tenant);
    if !store.take_task_call(task.id).await? {
        return Err(TaskToken::out_of_calls());
    }
    let outcome = call.await;
    // After the last two, another node makes the call and counts it.
    let was_not_made = |error: &Error| {
        error.effect == Effect::None
            && matches!(error.code, Code::Forbidden | Code::AtCapacity | Code::ConnectionFailed)
    };
    if outcome.as_ref().is_err_and(was_not_made) {
        let _ = store.give_back_task_call(task.id).await;
    }
    outcome
}
