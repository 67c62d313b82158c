//! A tenant's feed of events.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Query, State},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::parameters::{checked_limit, read_cursor};
use crate::{
    api::{
        answer::{Answer, success},
        app::App,
    },
    auth::Caller,
    contract::{Error, Result},
    node::{FeedEvent, feed},
};

const MAX_WAIT_MS: u64 = 300_000;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FeedQuery {
    /// An earlier reply's `next_cursor`. Without it, the feed starts at the oldest event that is kept.
    cursor: Option<String>,
    /// How long to wait while there is no event. Default 0.
    #[param(minimum = 0, maximum = 300_000)]
    wait_ms: Option<u64>,
    /// Default 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Feed {
    events: Vec<FeedEvent>,
    /// Where to go on, also when there were no events.
    next_cursor: String,
}

/// Follow events
///
/// Those of all the tenant's sessions, oldest first. A reader that follows `next_cursor` gets each once, on any node. Those
/// of sessions that were opened with the `internal` scope are given only to a token that has it.
#[utoipa::path(get, path = "/v1/events", tag = "Events", params(FeedQuery), responses((status = 200, body = Feed)))]
pub async fn list_events(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<FeedQuery>,
) -> Result<Answer> {
    let after = read_cursor(&query.cursor, |text| text.parse().ok().filter(|position| *position >= 0))?.unwrap_or(0);
    let wait_ms = Some(query.wait_ms.unwrap_or(0)).filter(|wait_ms| *wait_ms <= MAX_WAIT_MS);
    let wait_ms = wait_ms.ok_or_else(|| Error::invalid(format!("wait_ms must be 0 to {MAX_WAIT_MS}.")))?;
    let (limit, patience) = (checked_limit(query.limit)?, Duration::from_millis(wait_ms));
    let placed = feed::events(&app.node, &caller, after, limit, patience).await?;
    let next_cursor = placed.last().map_or(after, |last| last.position).to_string();
    Ok(success(Feed { events: placed.into_iter().map(|placed| placed.event).collect(), next_cursor }))
}
