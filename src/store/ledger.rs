//! What a tenant has used over time. Triggers write all of it but the traffic between calls.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;

use super::{TenantStore, storable};
use crate::contract::{Result, SessionId};

/// From its first moment up to, and without, its last. A side that is not given is open.
#[derive(Clone, Copy)]
pub struct Period {
    pub from: Option<DateTime<Utc>>,
    pub to: Option<DateTime<Utc>>,
}

#[derive(Clone, Copy, ToSchema, strum::EnumString, strum::IntoStaticStr)]
#[schema(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Grouping {
    Day,
    BotId,
    Label,
}

#[derive(Default, Serialize, ToSchema, FromRow)]
pub struct PeriodUsage {
    /// For how long sessions were open and not parked.
    pub session_seconds: f64,
    pub parked_seconds: f64,
    /// Those that were opened.
    pub sessions: i64,
    /// Those that left a step in a timeline, whether they succeeded or not.
    pub calls: i64,
    /// What pages sent and received.
    pub network_bytes: i64,
}

#[derive(Serialize, ToSchema, FromRow)]
pub struct UsageGroup {
    /// The day in UTC, the `bot_id` or the `label`. Null for the sessions that have none.
    pub key: Option<String>,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub usage: PeriodUsage,
}

impl TenantStore<'_> {
    pub async fn add_traffic(&self, id: SessionId, bytes: u64) -> Result<()> {
        let add = query(
            "insert into usage_counts (tenant, bot_id, label, network_bytes)
             select tenant, bot_id, label, $3 from sessions
             where tenant = $1 and id = $2 and set_config('synchronous_commit', 'off', true) = 'off'",
        );
        self.queries.run(add.bind(self.tenant).bind(id).bind(bytes.cast_signed())).await.map(drop)
    }

    pub async fn usage_in(&self, period: Period) -> Result<PeriodUsage> {
        Ok(self.usage_groups(period, None, None, 1).await?.pop().map(|all| all.usage).unwrap_or_default())
    }

    /// In the order of their keys, from the one after `after`. Without a grouping, all is one group.
    pub async fn usage_groups(
        &self,
        period: Period,
        grouping: Option<Grouping>,
        after: Option<&str>,
        limit: u32,
    ) -> Result<Vec<UsageGroup>> {
        let groups = query_as(
            "with spans as (
                 select bot_id, label, is_parked, greatest(began_at, $2) at time zone 'UTC' as began,
                        least(ended_at, $3, now()) at time zone 'UTC' as ended
                 from usage_spans
                 where tenant = $1 and ended_at > coalesce($2, '-infinity') and began_at < coalesce($3, 'infinity')
             ), entries as (
                 select day, bot_id, label, is_parked,
                        extract(epoch from least(ended, day + interval '1 day') - greatest(began, day))::numeric as seconds,
                        0 as sessions, 0 as calls, 0 as network_bytes
                 from spans, generate_series(date_trunc('day', began), ended, interval '1 day') as day
                 where began < ended and day < ended
                 union all
                 select at at time zone 'UTC', bot_id, label, false, 0, sessions, calls, network_bytes from usage_counts
                 where tenant = $1 and at >= coalesce($2, '-infinity') and at < coalesce($3, 'infinity')
             ), keyed as (
                 select *, coalesce(case $4 when 'day' then to_char(day, 'YYYY-MM-DD') when 'bot_id' then bot_id
                                            when 'label' then label end, '') collate \"C\" as name
                 from entries
             )
             select nullif(name, '') as key,
                    round(coalesce(sum(seconds) filter (where not is_parked), 0), 3)::float8 as session_seconds,
                    round(coalesce(sum(seconds) filter (where is_parked), 0), 3)::float8 as parked_seconds,
                    sum(sessions)::bigint as sessions, sum(calls)::bigint as calls, sum(network_bytes)::bigint as network_bytes
             from keyed where $5 is null or name > $5 group by name order by name limit $6",
        );
        let groups = (groups.bind(self.tenant).bind(period.from).bind(period.to))
            .bind(grouping.map(<&str>::from))
            .bind(after.map(storable))
            .bind(i64::from(limit));
        self.queries.bulk().all(groups).await
    }
}
