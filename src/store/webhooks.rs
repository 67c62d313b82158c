//! A tenant's webhook, and its outbox.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, query, query_as};
use url::Url;
use uuid::Uuid;

use super::{
    Maintenance, TenantStore,
    connections::User,
    events::{FeedEvent, whole_events},
    storable,
    vault::Binding,
};
use crate::contract::{Error, Result};

/// Both are encrypted, since a URL can hold a password or a token. This is a stored format.
#[derive(Serialize, Deserialize)]
pub struct Endpoint {
    pub url: Url,
    pub key: [u8; 32],
}

pub struct Webhook {
    pub endpoint: Endpoint,
    pub state: WebhookState,
}

#[derive(FromRow)]
pub struct WebhookState {
    pub revision: Uuid,
    /// Whether it was set with the `internal` scope.
    pub internal: bool,
    pub is_disabled: bool,
    pub last_failure: Option<String>,
    pub last_failure_at: Option<DateTime<Utc>>,
}

#[derive(FromRow)]
struct WebhookRow {
    sealed: Vec<u8>,
    #[sqlx(flatten)]
    state: WebhookState,
}

#[derive(FromRow)]
pub struct Delivery {
    /// With this one.
    pub attempts: i32,
    /// Whether its session could reach the local service.
    pub internal: bool,
    #[sqlx(flatten)]
    pub event: FeedEvent,
}

impl TenantStore<'_> {
    /// What waits for an earlier endpoint goes to this one, at once.
    pub async fn put_webhook(&self, endpoint: &Endpoint, internal: bool) -> Result<()> {
        let put = query(
            "with retried as (
                 update deliveries set attempts = 0, due_at = least(due_at, now())
                 where event_id in (select event_id from deliveries where tenant = $1 and attempts > 0 for update skip locked)
             )
             insert into webhooks (tenant, sealed, revision, internal) values ($1, $2, $3, $4)
             on conflict (tenant) do update set sealed = $2, revision = $3, internal = $4, is_disabled = false,
                                                last_failure = null, last_failure_at = null",
        );
        let plain = serde_json::to_vec(endpoint).map_err(Error::internal)?;
        let sealed = self.settings.vault.seal(&self.webhook_binding(), &plain)?;
        self.queries.bulk().run(put.bind(self.tenant).bind(sealed).bind(Uuid::new_v4()).bind(internal)).await.map(drop)
    }

    pub async fn webhook(&self) -> Result<Option<Webhook>> {
        let stored = query_as(
            "select sealed, revision, internal, is_disabled, last_failure, last_failure_at from webhooks where tenant = $1",
        );
        let Some(WebhookRow { sealed, state }) = self.queries.first(stored.bind(self.tenant)).await? else {
            return Ok(None);
        };
        let plain = self.settings.vault.open(&self.webhook_binding(), &sealed)?;
        // The parser's own message could quote the URL.
        let endpoint = serde_json::from_slice(&plain).map_err(|_| Error::internal("a webhook is unreadable"))?;
        Ok(Some(Webhook { endpoint, state }))
    }

    /// Also empties its outbox.
    pub async fn delete_webhook(&self) -> Result<()> {
        self.queries.bulk().run(query("delete from webhooks where tenant = $1").bind(self.tenant)).await.map(drop)
    }

    pub async fn undelivered(&self) -> Result<i64> {
        let count = query_as("select count(*) from deliveries where tenant = $1");
        Ok(self.queries.first(count.bind(self.tenant)).await?.map_or(0, |(count,)| count))
    }

    /// The deliveries that are due, oldest first. They are due again after `claim`, so one that is under way when its
    /// node dies is not lost.
    pub async fn claim_deliveries(&self, limit: u32, claim: Duration) -> Result<Vec<Delivery>> {
        let due = query_as(concat!(
            "with due as materialized (
                 select event_id from deliveries where tenant = $1 and due_at <= now()
                 order by due_at limit $2 for update skip locked
             ), claimed as (
                 update deliveries set attempts = attempts + 1, due_at = now() + make_interval(secs => $3)
                 where event_id in (select event_id from due) returning event_id, attempts
             )
             select * from claimed join ",
            whole_events!(),
            " on id = event_id where tenant = $1 order by at"
        ));
        self.queries.all(due.bind(self.tenant).bind(i64::from(limit)).bind(claim.as_secs_f64())).await
    }

    pub async fn end_delivery(&self, delivery: &Delivery) -> Result<()> {
        let end = query("delete from deliveries where tenant = $1 and event_id = $2");
        self.queries.run(end.bind(self.tenant).bind(delivery.event.id)).await.map(drop)
    }

    /// Does nothing if it has been claimed again since.
    pub async fn postpone_delivery(&self, delivery: &Delivery, delay: Duration) -> Result<()> {
        let postpone = query(
            "update deliveries set due_at = now() + make_interval(secs => $4)
             where tenant = $1 and event_id = $2 and attempts = $3",
        );
        let postpone = postpone.bind(self.tenant).bind(delivery.event.id).bind(delivery.attempts);
        self.queries.run(postpone.bind(delay.as_secs_f64())).await.map(drop)
    }

    /// With `disable`, it gets nothing more until it is set again.
    pub async fn note_webhook_failure(&self, revision: Uuid, failure: &str, disable: bool) -> Result<()> {
        let note = query(
            "update webhooks set last_failure = $3, last_failure_at = now(), is_disabled = is_disabled or $4
             where tenant = $1 and revision = $2",
        );
        self.queries.run(note.bind(self.tenant).bind(revision).bind(storable(failure)).bind(disable)).await.map(drop)
    }

    fn webhook_binding(&self) -> Binding<'_> {
        Binding { tenant: self.tenant, kind: "webhook", name: "" }
    }
}

impl Maintenance<'_> {
    /// In random order, so that none is always last.
    pub async fn tenants_with_due_deliveries(&self, limit: u32) -> Result<Vec<String>> {
        let due = query_as(
            "select tenant from webhooks
             where exists (select from deliveries where tenant = webhooks.tenant and due_at <= now())
             order by random() limit $1",
        );
        let due = self.queries.of(User::Lookup).all(due.bind(i64::from(limit))).await?;
        Ok(due.into_iter().map(|(tenant,)| tenant).collect())
    }
}
