use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{TenantStore, storable};
use crate::contract::{Code, Result, SessionId};

const UNKNOWN_URL_BYTES: usize = 8 << 10;

/// One call. What was typed is never kept.
#[derive(Debug, Serialize, ToSchema, FromRow)]
pub struct Step {
    #[serde(skip)]
    pub id: i64,
    pub tool: String,
    pub at: DateTime<Utc>,
    pub duration_ms: i32,
    /// The tab's URL after the call.
    pub url: String,
    /// The error code, if the call failed.
    pub error: Option<String>,
    pub screenshot_path: Option<String>,
}

pub struct NewStep<'a> {
    pub session_id: SessionId,
    pub node_id: Uuid,
    pub tool: &'a str,
    pub duration: Duration,
    pub url: Option<String>,
    pub error: Option<Code>,
    pub screenshot_id: Option<Uuid>,
    /// The active tab's URL and title.
    pub place: Option<(String, String)>,
    /// 0 for a call that never reached the pages, and so did not wake them.
    pub next_element_id: u64,
}

impl TenantStore<'_> {
    /// Also commits the session's id counter, so that no id which a reply showed is issued again after a recovery.
    /// Returns false if the session has moved to another node.
    pub async fn record_step(&self, step: NewStep<'_>) -> Result<bool> {
        let record = query(
            "with session as (
                 update sessions set url = coalesce($4, url), title = coalesce($5, title), last_used_at = now(),
                                     next_element_id = greatest(next_element_id, $6), is_resting = is_resting and $6 = 0
                 where tenant = $1 and id = $2 and node_id = $3 returning url
             )
             insert into steps (session_id, tenant, tool, at, duration_ms, url, error, screenshot_id)
             select $2, $1, $7, now() - $8 * interval '1 millisecond', $8, coalesce($9, url), $10, $11 from session",
        );
        let (url, title) = step.place.map(|(url, title)| (storable(&url), storable(&title))).unzip();
        // A step without a URL gets the session's.
        self.growth.add_row(self.tenant, step.url.as_ref().or(url.as_ref()).map_or(UNKNOWN_URL_BYTES, String::len));
        let record = (record.bind(self.tenant).bind(step.session_id).bind(step.node_id).bind(url).bind(title))
            .bind(step.next_element_id.cast_signed())
            .bind(step.tool)
            .bind(i32::try_from(step.duration.as_millis()).unwrap_or(i32::MAX))
            .bind(step.url.as_deref().map(storable))
            .bind(step.error.map(Code::name))
            .bind(step.screenshot_id);
        self.queries.run(record).await
    }

    /// Commits the id counter alone, for a call that leaves no step.
    pub async fn record_ids(&self, session_id: SessionId, next_element_id: u64) -> Result<()> {
        let record =
            query("update sessions set next_element_id = $3 where tenant = $1 and id = $2 and next_element_id < $3");
        self.queries.run(record.bind(self.tenant).bind(session_id).bind(next_element_id.cast_signed())).await.map(drop)
    }

    /// Oldest first.
    pub async fn steps(&self, session_id: SessionId, after: i64, limit: u32) -> Result<Vec<Step>> {
        let steps = query_as(
            "select id, tool, at, duration_ms, url, error, '/v1/screenshots/' || screenshot_id as screenshot_path
             from steps where tenant = $1 and session_id = $2 and id > $3 order by id limit $4",
        );
        self.queries.all(steps.bind(self.tenant).bind(session_id).bind(after).bind(i64::from(limit))).await
    }
}
