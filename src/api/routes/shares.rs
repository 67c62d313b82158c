//! Links that open one session's screen, for someone who has no token.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Path, State},
    http::HeaderMap,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
        input::session_id,
    },
    auth::Caller,
    contract::Result,
    node::shares,
    tools::registry::{JsonBody, parse, schema},
};

const DEFAULT_TTL_S: u64 = 900;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "control": true }))]
struct NewShare {
    /// Whether its holder may take control. By default they only watch.
    control: Option<bool>,
    /// Default 900.
    #[schema(minimum = 1, maximum = 604_800)]
    ttl_s: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct Share {
    /// For a person's browser. It holds the token.
    url: String,
    /// A bearer token for `watch` on this session and, with `control`, for `take_control`, `input` and `hand_back`.
    token: String,
    expires_at: DateTime<Utc>,
}

/// Share a session's screen
///
/// The link opens that screen and nothing else, until its time is over, it is revoked or the session ends. Send it to a
/// person, and never to a model.
#[utoipa::path(post, path = "/v1/sessions/{session_id}/share", tag = "Shares", params(("session_id" = uuid::Uuid, Path)),
    request_body = NewShare, responses((status = 200, body = Share)))]
pub async fn share_session(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    headers: HeaderMap,
    body: JsonBody,
) -> Result<Answer> {
    let id = session_id(&id)?;
    let NewShare { control, ttl_s } = body.read(|body| parse(&schema::standalone::<NewShare>(), body.tree()?)).await?;
    let ttl = Duration::from_secs(ttl_s.unwrap_or(DEFAULT_TTL_S));
    let (token, expires_at) = shares::add(&app.node, &caller, id, control.unwrap_or(false), ttl).await?;
    // Browsers send a fragment to no server, so it gets into no log.
    let url = format!("{}/ui/shared#{id}/{token}", app.public_origin.for_request(&headers));
    Ok(success(Share { url, token, expires_at }))
}

/// Revoke a session's shares
///
/// All of them end at once, and so does the control that one holds.
#[utoipa::path(delete, path = "/v1/sessions/{session_id}/share", tag = "Shares", params(("session_id" = uuid::Uuid, Path)),
    responses((status = 200, body = Done)))]
pub async fn end_shares(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<Answer> {
    shares::end_all(&app.node, &caller, session_id(&id)?).await.map(|()| success(Done {}))
}
