use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{FORMAT_VERSION, TenantStore, storable, token_hash, vault::Binding};
use crate::contract::{CloseReason, Code, Error, Result, SessionId, StepActor};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum SessionStatus {
    Open,
    Closed,
}

/// An open session draws its pages while it is active, and not while it is resting. A parked one has no browser.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Activity {
    Active,
    Resting,
    Parked,
}

#[derive(Debug, Serialize, ToSchema, FromRow)]
pub struct SessionInfo {
    #[sqlx(rename = "id")]
    pub session_id: Uuid,
    pub status: SessionStatus,
    /// Null once it is closed.
    pub activity: Option<Activity>,
    pub close_reason: Option<CloseReason>,
    /// The active tab's. Between calls it follows the page within a few seconds.
    pub url: String,
    pub title: String,
    pub thread_id: Option<String>,
    pub bot_id: Option<String>,
    /// The task token that opened it.
    #[sqlx(rename = "task_token_id")]
    pub token_id: Option<Uuid>,
    /// That token's label.
    pub label: Option<String>,
    /// Whether it was opened with the `internal` scope, which every call on it then needs.
    pub internal: bool,
    /// What its agent has asked of a person, until one hands back.
    pub needs_human: Option<String>,
    pub human_in_control: bool,
    /// How many steps of its timeline have a `failure`.
    pub failed_steps: i32,
    pub created_at: DateTime<Utc>,
    pub last_used_at: DateTime<Utc>,
    /// When it will close unless it is used. Null once it is closed.
    pub expires_at: Option<DateTime<Utc>>,
    pub closed_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Copy)]
pub struct NewSession<'a> {
    pub id: SessionId,
    pub node_id: Uuid,
    pub url: &'a str,
    pub thread_id: Option<&'a str>,
    pub bot_id: Option<&'a str>,
    pub internal: bool,
    pub idle_timeout: Duration,
    pub ends_at: DateTime<Utc>,
    pub devtools_token: Option<&'a str>,
    pub checkpoint: &'a [u8],
    /// No node of an earlier release may take it over.
    pub is_restricted: bool,
    pub task_token_id: Option<Uuid>,
    pub label: Option<&'a str>,
}

pub struct SessionFilter<'a> {
    pub status: Option<SessionStatus>,
    pub activity: Option<Activity>,
    pub thread_id: Option<&'a str>,
    pub bot_id: Option<&'a str>,
    pub needs_human: Option<bool>,
    pub failed: Option<bool>,
    /// Opened then or later.
    pub from: Option<DateTime<Utc>>,
    /// Opened earlier.
    pub to: Option<DateTime<Utc>>,
    pub before: Option<(DateTime<Utc>, Uuid)>,
    pub limit: u32,
}

/// Where a session lives.
#[derive(FromRow)]
pub struct Ownership {
    pub close_reason: Option<CloseReason>,
    pub internal: bool,
    pub task_token_id: Option<Uuid>,
    pub node_id: Uuid,
    /// None once the node has shut down.
    pub node_url: Option<String>,
    pub lease_holds: bool,
    pub lease_until: Option<DateTime<Utc>>,
    pub idle_timeout_s: i32,
    pub last_used_at: DateTime<Utc>,
    pub ends_at: DateTime<Utc>,
    pub is_parked: bool,
    pub human_in_control: bool,
}

macro_rules! select_info {
    ($($rest:literal),*) => {
        concat!(
            "select id, status, close_reason, url, title, thread_id, bot_id, internal, created_at, last_used_at,
                 task_token_id, label,
                 closed_at, failed_steps, case when is_help_wanted and status = 'open' then help_message end as needs_human,
                 coalesce(control_until > now() and status = 'open', false) as human_in_control,
                 case when status = 'closed' then null when parked_until is not null then 'parked'
                      when is_resting then 'resting' else 'active' end as activity,
                 case when status = 'open' then least(ends_at, last_used_at + make_interval(secs => idle_timeout_s))
                      end as expires_at
             from sessions where tenant = $1 ",
            $($rest),*
        )
    };
}

impl TenantStore<'_> {
    pub(super) fn seal_checkpoint(&self, id: SessionId, plain: &[u8]) -> Result<Vec<u8>> {
        self.settings.vault.seal(&Binding { tenant: self.tenant, kind: "session", name: &id.to_string() }, plain)
    }

    pub async fn insert_session(&self, new: NewSession<'_>) -> Result<()> {
        // The row need not wait for the disk: the open's timeline step does, before any reply names the session.
        let insert = query(
            "insert into sessions (tenant, id, node_id, url, thread_id, bot_id, internal, idle_timeout_s, ends_at, checkpoint,
                                   devtools_token_hash, least_format_version, task_token_id, label)
             select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $12, $13, $14, $15
             where ($14::uuid is null or task_has_room_for_session($14))
               and has_room_for_session($1, $11) and set_config('synchronous_commit', 'off', true) = 'off'",
        );
        let insert = (insert.bind(self.tenant).bind(new.id).bind(new.node_id).bind(storable(new.url)))
            .bind(new.thread_id)
            .bind(new.bot_id)
            .bind(new.internal)
            .bind(i32::try_from(new.idle_timeout.as_secs()).unwrap_or(i32::MAX))
            .bind(new.ends_at)
            .bind(self.seal_checkpoint(new.id, new.checkpoint)?)
            .bind(self.settings.default_quota.max_sessions)
            .bind(new.devtools_token.map(token_hash))
            .bind(if new.is_restricted { FORMAT_VERSION } else { 1 })
            .bind(new.task_token_id)
            .bind(new.label);
        if self.queries.run(insert).await? {
            self.growth.add_row(self.tenant, new.url.len());
            return Ok(());
        }
        let Some(token) = new.task_token_id else { return Err(self.no_room_for_session().await) };
        let has_room = query_as("select task_has_room_for_session($1)").bind(token);
        Err(match self.queries.first(has_room).await? {
            Some((true,)) => self.no_room_for_session().await,
            _ => Code::Forbidden.because("This task does not allow another open session: it has its max_sessions."),
        })
    }

    pub async fn session(&self, id: SessionId) -> Result<SessionInfo> {
        let found = self.queries.first(query_as(select_info!("and id = $2")).bind(self.tenant).bind(id)).await?;
        found.ok_or_else(Error::session_not_found)
    }

    /// Newest first. `of_task` keeps to those that a task token has opened, and the one that it was made for.
    pub async fn sessions(
        &self,
        filter: SessionFilter<'_>,
        with_internal: bool,
        of_task: Option<(Uuid, Option<SessionId>)>,
    ) -> Result<Vec<SessionInfo>> {
        let listing = query_as(select_info!(
            "and ($2::text is null or status = $2) and ($3::text is null or thread_id = $3) ",
            "and ($4::text is null or bot_id = $4) and ($5 or not internal) ",
            "and ($9::text is null or status = 'open' and case when $9 = 'parked' then parked_until is not null ",
            "else parked_until is null and is_resting = ($9 = 'resting') end) ",
            "and ($10::boolean is null or (is_help_wanted and status = 'open') = $10) ",
            "and ($11::boolean is null or (failed_steps > 0) = $11) ",
            "and ($12::timestamptz is null or created_at >= $12) and ($13::timestamptz is null or created_at < $13) ",
            "and ($14::uuid is null or task_token_id = $14 or id = $15) ",
            "and ($6::timestamptz is null or (created_at, id) < ($6, $7)) order by created_at desc, id desc limit $8"
        ));
        // Planned for each call's own filters, so that the right index serves it.
        let listing = (listing.persistent(false).bind(self.tenant).bind(filter.status))
            .bind(filter.thread_id.map(storable))
            .bind(filter.bot_id.map(storable))
            .bind(with_internal)
            .bind(filter.before.map(|(at, _)| at))
            .bind(filter.before.map(|(_, id)| id))
            .bind(i64::from(filter.limit))
            .bind(filter.activity)
            .bind(filter.needs_human)
            .bind(filter.failed)
            .bind(filter.from)
            .bind(filter.to)
            .bind(of_task.map(|(token, _)| token))
            .bind(of_task.and_then(|(_, session)| session));
        self.queries.all(listing).await
    }

    pub async fn ownership(&self, id: SessionId) -> Result<Ownership> {
        let ownership = query_as(
            "select close_reason, internal, task_token_id,
                    node_id, nodes.url as node_url, idle_timeout_s, last_used_at, ends_at,
                    lease_until, coalesce(lease_until > now(), false) as lease_holds, parked_until is not null as is_parked,
                    coalesce(control_until > now(), false) as human_in_control
             from sessions left join nodes on nodes.id = node_id where tenant = $1 and sessions.id = $2",
        );
        self.queries.first(ownership.bind(self.tenant).bind(id)).await?.ok_or_else(Error::session_not_found)
    }

    pub async fn checkpoint(&self, id: SessionId) -> Result<Option<Vec<u8>>> {
        let stored =
            query_as("select checkpoint from sessions where tenant = $1 and id = $2 and checkpoint is not null");
        let sealed: Option<(Vec<u8>,)> = self.queries.bulk().first(stored.bind(self.tenant).bind(id)).await?;
        let binding = Binding { tenant: self.tenant, kind: "session", name: &id.to_string() };
        sealed.map(|(sealed,)| self.settings.vault.open(&binding, &sealed)).transpose()
    }

    /// Does nothing unless `node_id` still owns the session.
    pub async fn save_checkpoint(&self, id: SessionId, node_id: Uuid, plain: &[u8]) -> Result<()> {
        let save = query(
            "update sessions set checkpoint = $4 where tenant = $1 and id = $2 and node_id = $3 and status = 'open'",
        );
        self.queries
            .run(save.bind(self.tenant).bind(id).bind(node_id).bind(self.seal_checkpoint(id, plain)?))
            .await
            .map(drop)
    }

    /// Does nothing unless `node_id` still owns the session.
    pub async fn record_rest(&self, id: SessionId, node_id: Uuid, is_resting: bool) -> Result<()> {
        let record = query(
            "update sessions set is_resting = $4 where tenant = $1 and id = $2 and node_id = $3 and is_resting <> $4
               and set_config('synchronous_commit', 'off', true) = 'off'",
        );
        self.queries.run(record.bind(self.tenant).bind(id).bind(node_id).bind(is_resting)).await.map(drop)
    }

    /// Does nothing unless `node_id` still owns the session. It is no use of the session.
    pub async fn record_place(&self, id: SessionId, node_id: Uuid, url: &str, title: &str) -> Result<()> {
        let record = query(
            "update sessions set url = $4, title = $5 where tenant = $1 and id = $2 and node_id = $3 and status = 'open'
               and set_config('synchronous_commit', 'off', true) = 'off'",
        );
        let record = record.bind(self.tenant).bind(id).bind(node_id).bind(storable(url)).bind(storable(title));
        self.queries.run(record).await.map(drop)
    }

    /// Restarts its idle time. Returns whether it is still open and `node_id`'s.
    pub async fn record_use(&self, id: SessionId, node_id: Uuid) -> Result<bool> {
        let record = query(
            "update sessions set last_used_at = now() where tenant = $1 and id = $2 and node_id = $3 and status = 'open'",
        );
        self.queries.run(record.bind(self.tenant).bind(id).bind(node_id)).await
    }

    /// Lets any node take the session at once.
    pub async fn release_session(&self, id: SessionId, node_id: Uuid) -> Result<()> {
        let release = query("update sessions set node_id = $4 where tenant = $1 and id = $2 and node_id = $3");
        self.queries.run(release.bind(self.tenant).bind(id).bind(node_id).bind(Uuid::nil())).await.map(drop)
    }

    /// Moves a session that is parked, or whose owner has no lease, unless it has been used since it was found so.
    /// Returns the first element id that it has not used, and its URL.
    pub async fn take_over(&self, id: SessionId, found: &Ownership, to: Uuid) -> Result<Option<(u64, String)>> {
        // Locking the old owner's row orders this against its renewal: either we see the new lease, or it sees the move.
        let take = query_as(
            "update sessions set node_id = $4, is_resting = false, parked_until = null, parked_summary = null
             where tenant = $1 and id = $2 and node_id = $3 and status = 'open' and last_used_at = $5
               and ($3 = $4 or coalesce((select lease_until <= now() from nodes where id = $3 for share), true))
               and (parked_until is null or has_room_for_session($1, $6))
             returning next_element_id, url",
        );
        let take = (take.bind(self.tenant).bind(id).bind(found.node_id).bind(to).bind(found.last_used_at))
            .bind(self.settings.default_quota.max_sessions);
        let taken: Option<(i64, String)> = self.queries.first(take).await?;
        if taken.is_none() && found.is_parked {
            let now = self.ownership(id).await?;
            if now.is_parked && now.last_used_at == found.last_used_at {
                return Err(self.no_room_for_session().await);
            }
        }
        Ok(taken.map(|(next, url)| (next.unsigned_abs(), url)))
    }

    /// Closing twice keeps the first reason. A caller's close is also the timeline's last step.
    pub async fn close_session(&self, id: SessionId, reason: CloseReason, actor: StepActor) -> Result<()> {
        let close = query(
            "with closed as (
                 update sessions set status = 'closed', close_reason = $3, closed_at = now(), checkpoint = null,
                                     parked_until = null, parked_summary = null
                 where tenant = $1 and id = $2 and status = 'open' returning url
             )
             insert into steps (session_id, tenant, tool, at, duration_ms, url, actor, outcome)
             select $2, $1, 'close', now(), 0, url, $4, 'ok' from closed where $3 = 'closed'",
        );
        self.queries.run(close.bind(self.tenant).bind(id).bind(reason).bind(actor)).await.map(drop)
    }

    async fn no_room_for_session(&self) -> Error {
        let suspended =
            "This tenant is suspended: its quota allows no sessions. Only the service's operator can change that.";
        let full = "This tenant has as many open sessions as its quota allows. Close or park one.";
        match self.quota().await {
            Ok(quota) if quota.max_sessions == 0 => Code::TenantSuspended.because(suspended),
            Ok(_) => Code::QuotaExceeded.because(full).retry_after(1),
            Err(error) => error,
        }
    }
}
