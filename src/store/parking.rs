//! A parked session's row: on no node, and counted apart from the tenant's other open sessions.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::query_as;
use uuid::Uuid;

use super::{TenantStore, storable};
use crate::contract::{Code, Error, Result, SessionId, TabSummary};

/// What can be told of a parked session without reading its checkpoint. This is a stored format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ParkedSummary {
    pub viewport: (u32, u32),
    pub tabs: Vec<TabSummary>,
    pub not_kept: Vec<String>,
}

pub struct ParkedSession {
    pub summary: ParkedSummary,
    pub expires_at: DateTime<Utc>,
    pub needs_human: Option<String>,
}

pub struct NewParking<'a> {
    pub session_id: SessionId,
    pub node_id: Uuid,
    pub checkpoint: &'a [u8],
    pub summary: ParkedSummary,
    pub next_element_id: u64,
    /// A caller's request is a use of the session, from which its idle time runs anew.
    pub is_requested: bool,
}

impl TenantStore<'_> {
    /// None if the node does not have the session any more.
    pub async fn park(&self, new: NewParking<'_>) -> Result<Option<ParkedSession>> {
        let park = query_as(
            "with parked as (
                 update sessions set node_id = $4, checkpoint = $5, parked_summary = $6, is_resting = false,
                     next_element_id = greatest(next_element_id, $7), url = coalesce($8, url), title = coalesce($9, title),
                     last_used_at = case when $10 then now() else last_used_at end,
                     parked_until = least(ends_at,
                         case when $10 then now() else last_used_at end + make_interval(secs => idle_timeout_s))
                 where tenant = $1 and id = $2 and node_id = $3 and status = 'open'
                   and not coalesce(control_until > now(), false)
                   and has_room_to_park($1, $11) and has_room_for_bytes($1, octet_length($5), $12)
                 returning url, parked_until, case when is_help_wanted then help_message end as needs_human
             ), step as (
                 insert into steps (session_id, tenant, tool, at, duration_ms, url, actor, outcome)
                 select $2, $1, 'park', now(), 0, url, case when $10 then 'agent' else 'system' end, 'ok' from parked
             )
             select parked_until, needs_human from parked",
        );
        let active = new.summary.tabs.iter().find(|tab| tab.active && tab.url.starts_with("http"));
        let (url, title) = active.map(|tab| (storable(&tab.url), storable(&tab.title))).unzip();
        self.growth.add_row(self.tenant, url.as_ref().map_or(0, String::len));
        let park = (park.bind(self.tenant).bind(new.session_id).bind(new.node_id).bind(Uuid::nil()))
            .bind(self.seal_checkpoint(new.session_id, new.checkpoint)?)
            .bind(serde_json::to_string(&new.summary).map_err(Error::internal)?)
            .bind(new.next_element_id.cast_signed())
            .bind(url)
            .bind(title)
            .bind(new.is_requested)
            .bind(self.settings.default_quota.max_parked_sessions)
            .bind(self.settings.default_quota.max_stored_bytes);
        if let Some((expires_at, needs_human)) = self.queries.bulk().first(park).await? {
            return Ok(Some(ParkedSession { summary: new.summary, expires_at, needs_human }));
        }
        let found = self.ownership(new.session_id).await?;
        if found.node_id != new.node_id || found.close_reason.is_some() {
            return Ok(None);
        }
        if found.human_in_control {
            return Err(Error::human_in_control());
        }
        let usage = self.usage().await?;
        if usage.quota.max_parked_sessions == 0 || usage.quota.max_stored_bytes == 0 {
            return Err(
                Code::QuotaExceeded.because("This tenant's quota allows no parked sessions; this one is as it was.")
            );
        }
        let cause = if usage.parked_sessions >= usage.quota.max_parked_sessions {
            "This tenant has as many parked sessions as its quota allows. Close one"
        } else {
            "This tenant's storage quota has no room for the session's state. Delete files or close parked sessions"
        };
        Err(Code::QuotaExceeded.because(format!("{cause}; this session is as it was.")).retry_after(1))
    }

    /// None unless it is parked.
    pub async fn parked_session(&self, id: SessionId) -> Result<Option<ParkedSession>> {
        let parked = query_as(
            "select parked_summary, parked_until, case when is_help_wanted then help_message end from sessions
             where tenant = $1 and id = $2 and status = 'open' and parked_until is not null",
        );
        let found: Option<(String, _, _)> = self.queries.first(parked.bind(self.tenant).bind(id)).await?;
        let Some((summary, expires_at, needs_human)) = found else { return Ok(None) };
        Ok(Some(ParkedSession {
            summary: serde_json::from_str(&summary).map_err(Error::internal)?,
            expires_at,
            needs_human,
        }))
    }
}
