use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{TenantStore, storable, vault::Binding};
use crate::contract::{Code, Error, ReplayLine, Result, SessionId, StepActor, StepDetails, StepRecord};

/// The `outcome` of a step in which nothing failed.
pub(super) const OK: &str = "ok";
const UNKNOWN_URL_BYTES: usize = 8 << 10;

/// A page of steps ends once it holds this much.
const MAX_PAGE_BYTES: i64 = 8 << 20;

/// One call, or something that happened to the session.
#[derive(Serialize, ToSchema)]
pub struct Step {
    #[serde(skip)]
    pub id: i64,
    /// The tool, or `open`, `close`, `park`, `crash`, `restore`, `load`, `approval`, or a DevTools client's `connect` and `disconnect`.
    pub tool: String,
    pub actor: StepActor,
    pub at: DateTime<Utc>,
    pub duration_ms: i32,
    /// The tab's URL after the call, or the one that a failed navigation was for.
    pub url: String,
    /// The error code, if the call failed.
    pub error: Option<String>,
    /// What failed, even if the call succeeded: its `error`, or `http_error`, `write_failed`, `tab_crashed` or
    /// `navigation_failed`.
    pub failure: Option<String>,
    pub screenshot_path: Option<String>,
    #[serde(flatten)]
    pub details: StepDetails,
    /// With `record: "full"`: what the caller was shown.
    pub snapshot: Option<String>,
    #[serde(skip)]
    pub script: Vec<ReplayLine>,
}

#[derive(FromRow)]
struct StepRow {
    id: i64,
    tool: String,
    actor: StepActor,
    at: DateTime<Utc>,
    duration_ms: i32,
    url: String,
    error: Option<String>,
    outcome: Option<String>,
    screenshot_path: Option<String>,
    record: Option<Vec<u8>>,
    shown: Option<Vec<u8>>,
    is_last: bool,
}

pub struct NewStep<'a> {
    pub session_id: SessionId,
    pub node_id: Uuid,
    pub tool: &'a str,
    pub actor: StepActor,
    /// A `StepRecord` as JSON.
    pub record: Vec<u8>,
    /// Left out if the storage quota has no room for it.
    pub shown: Option<String>,
    pub duration: Duration,
    pub url: Option<String>,
    pub error: Option<Code>,
    pub failure: Option<&'a str>,
    pub screenshot_id: Option<Uuid>,
    /// The active tab's URL and title.
    pub place: Option<(String, String)>,
    /// 0 for a call that never reached the pages, and so did not wake them.
    pub next_element_id: u64,
    /// What its pages have sent and received since that was last counted.
    pub network_bytes: u64,
}

impl TenantStore<'_> {
    /// Also commits the session's id counter, so that no id which a reply showed is issued again after a recovery.
    /// Returns the step's id, or none if the session has moved to another node.
    pub async fn record_step(&self, step: NewStep<'_>) -> Result<Option<i64>> {
        let record = query_as(
            "with session as (
                 update sessions set url = coalesce($4, url), title = coalesce($5, title), last_used_at = now(),
                                     next_element_id = greatest(next_element_id, $6), is_resting = is_resting and $6 = 0,
                                     failed_steps = failed_steps + ($16 <> 'ok')::integer
                 where tenant = $1 and id = $2 and node_id = $3 returning url
             ), kept as (
                 select case when $14::bytea is null then null when has_room_for_bytes($1, length($14), $15) then $14 end as shown
                 from session
             )
             insert into steps (session_id, tenant, tool, at, duration_ms, url, error, screenshot_id, actor, record, shown, size, outcome, network_bytes)
             select $2, $1, $7, now() - $8 * interval '1 millisecond', $8, coalesce($9, url), $10, $11, $12, $13, shown, length(shown), $16, $17
             from session, kept returning id",
        );
        let (url, title) = step.place.map(|(url, title)| (storable(&url), storable(&title))).unzip();
        // A step without a URL gets the session's.
        let url_bytes = step.url.as_ref().or(url.as_ref()).map_or(UNKNOWN_URL_BYTES, String::len);
        self.growth.add_row(self.tenant, url_bytes + step.record.len());
        let name = step.session_id.to_string();
        let seal = |plain: &[u8]| self.settings.vault.seal(&self.step_binding(&name), plain);
        let record = (record.bind(self.tenant).bind(step.session_id).bind(step.node_id).bind(url).bind(title))
            .bind(step.next_element_id.cast_signed())
            .bind(step.tool)
            .bind(i32::try_from(step.duration.as_millis()).unwrap_or(i32::MAX))
            .bind(step.url.as_deref().map(storable))
            .bind(step.error.map(Code::name))
            .bind(step.screenshot_id)
            .bind(step.actor)
            .bind(seal(&step.record)?)
            .bind(step.shown.map(|text| seal(text.as_bytes())).transpose()?)
            .bind(self.settings.default_quota.max_stored_bytes)
            .bind(step.failure.unwrap_or(OK))
            .bind(step.network_bytes.cast_signed());
        Ok(self.queries.first(record).await?.map(|(id,)| id))
    }

    /// Commits the id counter alone, for a call that leaves no step.
    pub async fn record_ids(&self, session_id: SessionId, next_element_id: u64) -> Result<()> {
        let record =
            query("update sessions set next_element_id = $3 where tenant = $1 and id = $2 and next_element_id < $3");
        self.queries.run(record.bind(self.tenant).bind(session_id).bind(next_element_id.cast_signed())).await.map(drop)
    }

    pub async fn add_picture(&self, session_id: SessionId, step_id: i64, file_id: Uuid) -> Result<()> {
        let add = query("update steps set screenshot_id = $4 where tenant = $1 and session_id = $2 and id = $3");
        self.queries.run(add.bind(self.tenant).bind(session_id).bind(step_id).bind(file_id)).await.map(drop)
    }

    /// Oldest first, and whether more follow.
    pub async fn steps(
        &self,
        session_id: SessionId,
        after: i64,
        limit: u32,
        with_shown: bool,
    ) -> Result<(Vec<Step>, bool)> {
        let steps = query_as(
            "select id, tool, coalesce(actor, case when tool = 'input' then 'person' else 'agent' end) as actor, at,
                    duration_ms, url, error, outcome, '/v1/screenshots/' || screenshot_id as screenshot_path, record,
                    case when $6 then shown end as shown, is_last
             from (select *, lead(id) over (order by id) is null as is_last,
                          sum(coalesce(octet_length(record), 0) + case when $6 then coalesce(size, 0) else 0 end)
                              over (order by id rows between unbounded preceding and 1 preceding) as earlier
                   from (select * from steps where tenant = $1 and session_id = $2 and id > $3 order by id limit $4 + 1) as own
             ) as own where coalesce(earlier, 0) < $5 order by id limit $4",
        );
        let steps = steps.bind(self.tenant).bind(session_id).bind(after).bind(i64::from(limit));
        let rows: Vec<StepRow> = self.queries.all(steps.bind(MAX_PAGE_BYTES).bind(with_shown)).await?;
        let has_more = rows.last().is_some_and(|last| !last.is_last);
        Ok((rows.into_iter().map(|row| self.open_step(session_id, row)).collect::<Result<_>>()?, has_more))
    }

    fn open_step(&self, session_id: SessionId, row: StepRow) -> Result<Step> {
        let StepRow { id, tool, actor, at, duration_ms, url, error, outcome, screenshot_path, record, shown, .. } = row;
        let name = session_id.to_string();
        let open = |sealed: Vec<u8>| self.settings.vault.open(&self.step_binding(&name), &sealed);
        let record = record.map(open).transpose()?.map(|json| serde_json::from_slice(&json)).transpose();
        // The parser's own message could quote a page.
        let StepRecord { details, script } =
            record.map_err(|_| Error::internal("a step is unreadable"))?.unwrap_or_default();
        let snapshot = shown.map(open).transpose()?.map(|text| String::from_utf8_lossy(&text).into_owned());
        let failure = match outcome {
            Some(outcome) => Some(outcome).filter(|it| it != OK),
            None => details.failure(&tool, error.as_deref()).map(str::to_owned),
        };
        Ok(Step { id, tool, actor, at, duration_ms, url, error, failure, screenshot_path, details, snapshot, script })
    }

    fn step_binding<'a>(&'a self, session_id: &'a str) -> Binding<'a> {
        Binding { tenant: self.tenant, kind: "step", name: session_id }
    }
}
