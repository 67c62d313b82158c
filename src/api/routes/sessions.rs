//! Sessions and their timelines.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, Query, State},
};
use chrono::DateTime;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::parameters::{checked_limit, cut_page, given, read_cursor, read_flag, read_time};
use crate::{
    api::{
        answer::{Answer, success},
        app::App,
        call::{Closed, Operation, Parked, Sender},
        input::session_id,
    },
    auth::Caller,
    contract::{Code, Error, Result, quote},
    node::{Activity, Records, ReplayScript, SessionFilter, SessionInfo, SessionStatus, Step},
    tools::{
        self, TOOLS,
        registry::{Definition, JsonBody, parse, schema},
    },
};

pub async fn open_session(State(app): State<Arc<App>>, sender: Sender, body: JsonBody) -> Result<Answer> {
    app.dispatcher.dispatch(sender, Operation::Open, body).await
}

pub async fn fetch(State(app): State<Arc<App>>, sender: Sender, body: JsonBody) -> Result<Answer> {
    app.dispatcher.dispatch(sender, Operation::Fetch, body).await
}

pub async fn run_tool(
    State(app): State<Arc<App>>,
    Path((id, name)): Path<(String, String)>,
    sender: Sender,
    body: JsonBody,
) -> Result<Answer> {
    let tool = tools::named(&name).ok_or_else(|| {
        let is_offered =
            |tool: &&Definition| sender.caller.task.is_none() || tool.authorize_tool(&sender.caller).is_ok();
        let names: Vec<_> = TOOLS.iter().filter(is_offered).map(|tool| tool.name).collect();
        Code::NotFound.because(format!("There is no tool {}. The tools are: {}.", quote(&name), names.join(", ")))
    })?;
    app.dispatcher.dispatch(sender, Operation::Run(session_id(&id)?, tool), body).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NoFields {}

/// Park a session
///
/// It gives up its browser, and counts against `max_parked_sessions` in place of `max_sessions`. Its next call wakes it,
/// with its logins and tabs. Gives the same reply when repeated.
#[utoipa::path(post, path = "/v1/sessions/{session_id}/park", tag = "Sessions", params(("session_id" = uuid::Uuid, Path)),
    responses((status = 200, body = Parked)))]
pub async fn park_session(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    sender: Sender,
    body: JsonBody,
) -> Result<Answer> {
    body.read(|body| parse::<NoFields>(&schema::standalone::<NoFields>(), body.tree()?)).await?;
    app.dispatcher.dispatch(sender, Operation::Park(session_id(&id)?), body).await
}

/// Close a session
///
/// Works whatever the page is doing, and gives the same reply when repeated.
#[utoipa::path(delete, path = "/v1/sessions/{session_id}", tag = "Sessions", params(("session_id" = uuid::Uuid, Path)),
    responses((status = 200, body = Closed)))]
pub async fn close_session(State(app): State<Arc<App>>, Path(id): Path<String>, sender: Sender) -> Result<Answer> {
    let body = JsonBody::new(&sender.caller.tenant, "{}");
    app.dispatcher.dispatch(sender, Operation::Close(session_id(&id)?), body).await
}

#[derive(Serialize, ToSchema)]
struct SessionDetails {
    #[serde(flatten)]
    info: SessionInfo,
}

/// Get a session
///
/// Also after it has closed.
#[utoipa::path(get, path = "/v1/sessions/{session_id}", tag = "Sessions", params(("session_id" = uuid::Uuid, Path)),
    responses((status = 200, body = SessionDetails)))]
pub async fn get_session(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Extension(caller): Extension<Caller>,
) -> Result<Answer> {
    Ok(success(SessionDetails { info: Records::of(&app.node, &caller).session(session_id(&id)?).await? }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SessionQuery {
    #[param(value_type = Option<SessionStatus>)]
    status: Option<String>,
    #[param(value_type = Option<Activity>)]
    activity: Option<String>,
    thread_id: Option<String>,
    bot_id: Option<String>,
    /// Whether its agent is waiting for a person.
    #[param(value_type = Option<bool>)]
    needs_human: Option<String>,
    /// Whether it has `failed_steps`.
    #[param(value_type = Option<bool>)]
    failed: Option<String>,
    /// Only those opened at this time or later.
    #[param(value_type = Option<DateTime<chrono::Utc>>)]
    from: Option<String>,
    /// Only those opened before this time.
    #[param(value_type = Option<DateTime<chrono::Utc>>)]
    to: Option<String>,
    /// Default 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// An earlier reply's `next_cursor`.
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct SessionList {
    sessions: Vec<SessionInfo>,
    next_cursor: Option<String>,
}

/// List sessions
///
/// Newest first. Those opened with the `internal` scope are listed only for a token that has it.
#[utoipa::path(get, path = "/v1/sessions", tag = "Sessions", params(SessionQuery), responses((status = 200, body = SessionList)))]
pub async fn list_sessions(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<SessionQuery>,
) -> Result<Answer> {
    let limit = checked_limit(query.limit)?;
    let status = match given(&query.status).map(str::to_lowercase).as_deref() {
        None => None,
        Some("open") => Some(SessionStatus::Open),
        Some("closed") => Some(SessionStatus::Closed),
        Some(other) => return Err(Error::invalid(format!("status {} is neither open nor closed.", quote(other)))),
    };
    let activity = match given(&query.activity).map(str::to_lowercase).as_deref() {
        None => None,
        Some("active") => Some(Activity::Active),
        Some("resting") => Some(Activity::Resting),
        Some("parked") => Some(Activity::Parked),
        Some(other) => {
            return Err(Error::invalid(format!("activity {} is not active, resting or parked.", quote(other))));
        }
    };
    let (needs_human, failed) = (read_flag("needs_human", &query.needs_human)?, read_flag("failed", &query.failed)?);
    let (from, to) = (read_time("from", &query.from)?, read_time("to", &query.to)?);
    let before = read_cursor(&query.cursor, |text| {
        let (micros, id) = text.split_once('_')?;
        Some((DateTime::from_timestamp_micros(micros.parse().ok().filter(|micros| *micros >= 0)?)?, id.parse().ok()?))
    })?;
    let (thread_id, bot_id) = (given(&query.thread_id), given(&query.bot_id));
    let filter =
        SessionFilter { status, activity, thread_id, bot_id, needs_human, failed, from, to, before, limit: limit + 1 };
    let mut sessions = Records::of(&app.node, &caller).sessions(filter).await?;
    let next_cursor =
        cut_page(&mut sessions, limit, |last| format!("{}_{}", last.created_at.timestamp_micros(), last.session_id));
    Ok(success(SessionList { sessions, next_cursor }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TimelineQuery {
    /// Default 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// An earlier reply's `next_cursor`.
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Timeline {
    steps: Vec<Step>,
    next_cursor: Option<String>,
    /// The entries that would let all of the session's writes through, whether those were sent or not.
    allowed_writes: Vec<String>,
}

/// Get a session's timeline
///
/// One step for each call, crash, restore and parking, and for a page that failed to load after a person's input,
/// oldest first. It stays after the session has closed.
#[utoipa::path(get, path = "/v1/sessions/{session_id}/timeline", tag = "Sessions",
    params(("session_id" = uuid::Uuid, Path), TimelineQuery), responses((status = 200, body = Timeline)))]
pub async fn get_timeline(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<TimelineQuery>,
) -> Result<Answer> {
    let (limit, after) = (checked_limit(query.limit)?, read_cursor(&query.cursor, |text| text.parse().ok())?);
    let (records, id) = (Records::of(&app.node, &caller), session_id(&id)?);
    let (steps, has_more) = records.timeline(id, after.unwrap_or(0), limit).await?;
    let next_cursor = steps.last().filter(|_| has_more).map(|last| last.id.to_string());
    Ok(success(Timeline { steps, next_cursor, allowed_writes: records.needed_writes(id).await? }))
}

/// Get a session's script
///
/// Its successful actions, as commands that `act` can run again in a new session. Also after it has closed.
#[utoipa::path(get, path = "/v1/sessions/{session_id}/script", tag = "Sessions", params(("session_id" = uuid::Uuid, Path)),
    responses((status = 200, body = ReplayScript)))]
pub async fn get_script(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Extension(caller): Extension<Caller>,
) -> Result<Answer> {
    Records::of(&app.node, &caller).script(session_id(&id)?).await.map(success)
}
