//! Sessions and their timelines.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, Query, State},
};
use chrono::DateTime;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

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
        registry::{JsonBody, parse, schema},
    },
};

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1_000;

pub async fn open_session(State(app): State<Arc<App>>, sender: Sender, body: JsonBody) -> Result<Answer> {
    app.dispatcher.dispatch(sender, Operation::Open, body).await
}

pub async fn run_tool(
    State(app): State<Arc<App>>,
    Path((id, name)): Path<(String, String)>,
    sender: Sender,
    body: JsonBody,
) -> Result<Answer> {
    let tool = tools::named(&name).ok_or_else(|| {
        let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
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
/// with its logins, tabs, scroll positions and unsent input. Gives the same reply when repeated.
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
    let needs_human = given(&query.needs_human).map(|text| text.to_lowercase().parse()).transpose();
    let needs_human = needs_human.map_err(|_| Error::invalid("needs_human is neither true nor false."))?;
    let before = read_cursor(&query.cursor, |text| {
        let (micros, id) = text.split_once('_')?;
        Some((DateTime::from_timestamp_micros(micros.parse().ok().filter(|micros| *micros >= 0)?)?, id.parse().ok()?))
    })?;
    let (thread_id, bot_id) = (given(&query.thread_id), given(&query.bot_id));
    let filter = SessionFilter { status, activity, thread_id, bot_id, needs_human, before, limit: limit + 1 };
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
}

/// Get a session's timeline
///
/// One step for each call, crash, restore and parking, oldest first. It stays after the session has closed.
#[utoipa::path(get, path = "/v1/sessions/{session_id}/timeline", tag = "Sessions",
    params(("session_id" = uuid::Uuid, Path), TimelineQuery), responses((status = 200, body = Timeline)))]
pub async fn get_timeline(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<TimelineQuery>,
) -> Result<Answer> {
    let (limit, after) = (checked_limit(query.limit)?, read_cursor(&query.cursor, |text| text.parse().ok())?);
    let (steps, has_more) =
        Records::of(&app.node, &caller).timeline(session_id(&id)?, after.unwrap_or(0), limit).await?;
    let next_cursor = steps.last().filter(|_| has_more).map(|last| last.id.to_string());
    Ok(success(Timeline { steps, next_cursor }))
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

fn given(parameter: &Option<String>) -> Option<&str> {
    parameter.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn checked_limit(limit: Option<u32>) -> Result<u32> {
    let limit = Some(limit.unwrap_or(DEFAULT_LIMIT)).filter(|limit| (1..=MAX_LIMIT).contains(limit));
    limit.ok_or_else(|| Error::invalid(format!("limit must be 1 to {MAX_LIMIT}.")))
}

fn read_cursor<T>(cursor: &Option<String>, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    given(cursor)
        .map(|text| parse(text).ok_or_else(|| Error::invalid("cursor is not a next_cursor of this route.")))
        .transpose()
}

/// `rows` holds one more than the limit if there is another page.
fn cut_page<T>(rows: &mut Vec<T>, limit: u32, cursor_after: impl Fn(&T) -> String) -> Option<String> {
    let has_more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    rows.last().filter(|_| has_more).map(cursor_after)
}
