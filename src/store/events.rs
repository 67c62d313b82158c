//! A tenant's feed of events. Triggers write it.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Maintenance, TenantStore, connections::User};
use crate::contract::{CloseReason, Result};

#[derive(Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum FeedEventType {
    NeedsHuman,
    HandedBack,
    ApprovalNeeded,
    Download,
    SessionClosed,
}

/// Something that happened in one of a tenant's sessions. It is also the body of a webhook's request.
#[derive(Serialize, ToSchema, FromRow)]
pub struct FeedEvent {
    /// Also the `webhook-id` of its deliveries.
    pub id: Uuid,
    pub at: DateTime<Utc>,
    pub r#type: FeedEventType,
    pub session_id: Uuid,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot_id: Option<String>,
    /// That of the task token which opened the session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// With `needs_human`: what the agent asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// With `handed_back`, if the person left one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// With `approval_needed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<Uuid>,
    /// With `approval_needed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// With `approval_needed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// With `download`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_id: Option<Uuid>,
    /// With `download`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
    /// With `download`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// With `download`, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<i64>,
    /// With `session_closed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub close_reason: Option<CloseReason>,
}

#[derive(FromRow)]
pub struct PlacedEvent {
    pub position: i64,
    #[sqlx(flatten)]
    pub event: FeedEvent,
}

/// Where a tenant's feed ends.
#[derive(FromRow)]
pub struct FeedEnd {
    pub tenant: String,
    pub position: Option<i64>,
    pub has_unplaced: bool,
}

/// Rows with the columns of `events` and those of a [`FeedEvent`].
macro_rules! whole_events {
    () => {
        "(select events.*, more.*, '/v1/files/' || file_id as file_path
          from events, jsonb_to_record(details) as more (
              thread_id text, bot_id text, label text, message text, note text, approval_id uuid, method text, url text,
              file_id uuid, name text, size bigint, close_reason text)
         ) as events"
    };
}
pub(super) use whole_events;

impl TenantStore<'_> {
    /// Oldest first.
    pub async fn events(&self, after: i64, limit: u32, with_internal: bool) -> Result<Vec<PlacedEvent>> {
        self.queries.run(query("select place_events($1)").bind(self.tenant)).await?;
        let events = query_as(concat!(
            "select * from ",
            whole_events!(),
            " where tenant = $1 and position > $2 and ($3 or not internal) order by position limit $4"
        ));
        self.queries.all(events.bind(self.tenant).bind(after).bind(with_internal).bind(i64::from(limit))).await
    }
}

impl Maintenance<'_> {
    pub async fn feed_ends(&self, tenants: &[String]) -> Result<Vec<FeedEnd>> {
        let ends = query_as(
            "select who as tenant, (select max(position) from events where tenant = who) as position,
                    exists (select from events where tenant = who and position is null) as has_unplaced
             from unnest($1) as who",
        );
        self.queries.of(User::Lookup).all(ends.bind(tenants)).await
    }
}
