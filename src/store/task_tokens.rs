//! Task tokens and their budgets. Only a token's hash is kept.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::{FromRow, query, query_as};
use uuid::Uuid;

use super::{Maintenance, TenantStore, connections::User, token_hash};
use crate::contract::{Code, Result, SessionId};

const MAX_TASK_TOKENS: i64 = 10_000;

pub struct NewTaskToken<'a> {
    pub id: Uuid,
    pub token: &'a str,
    pub label: Option<&'a str>,
    pub bounds: &'a str,
    pub max_sessions: Option<i32>,
    pub max_calls: Option<i32>,
    pub ttl: Duration,
}

#[derive(FromRow)]
pub struct FoundTaskToken {
    pub id: Uuid,
    pub tenant: String,
    pub label: Option<String>,
    pub bounds: String,
    pub calls_left: Option<i32>,
    pub expires_at: DateTime<Utc>,
}

const FIND: &str = "select id, tenant, label, bounds, calls_left, expires_at
                    from task_tokens where token_hash = $1 and expires_at > now()";

impl TenantStore<'_> {
    /// Returns when it ends.
    pub async fn add_task_token(&self, new: NewTaskToken<'_>) -> Result<DateTime<Utc>> {
        let add = query_as(
            "insert into task_tokens (tenant, id, token_hash, label, bounds, max_sessions, calls_left, expires_at)
             select $1, $2, $3, $4, $5, $6, $7, now() + make_interval(secs => $8)
             where (select count(*) from task_tokens where tenant = $1 and expires_at > now()) < $9
             returning expires_at",
        );
        let add = (add.bind(self.tenant).bind(new.id).bind(token_hash(new.token)).bind(new.label).bind(new.bounds))
            .bind(new.max_sessions)
            .bind(new.max_calls)
            .bind(new.ttl.as_secs_f64())
            .bind(MAX_TASK_TOKENS);
        let full = format!("A tenant has at most {MAX_TASK_TOKENS} task tokens at a time. Delete those that are done.");
        self.queries.first(add).await?.map(|(at,)| at).ok_or_else(|| Code::QuotaExceeded.because(full).retry_after(60))
    }

    /// None for a token that is unknown or has ended.
    pub async fn find_task_token(&self, token: &str) -> Result<Option<FoundTaskToken>> {
        self.queries.first(query_as(FIND).bind(token_hash(token))).await
    }

    /// Returns whether there is such a token. Its row stays for a while, so that this can be repeated.
    pub async fn end_task_token(&self, id: Uuid) -> Result<bool> {
        let end = query("update task_tokens set expires_at = least(expires_at, now()) where tenant = $1 and id = $2");
        self.queries.run(end.bind(self.tenant).bind(id)).await
    }

    pub async fn open_sessions_of_task(&self, id: Uuid) -> Result<Vec<SessionId>> {
        let open = query_as("select id from sessions where tenant = $1 and task_token_id = $2 and status = 'open'");
        Ok(self.queries.all(open.bind(self.tenant).bind(id)).await?.into_iter().map(|(id,)| id).collect())
    }

    /// Returns whether one was left.
    pub async fn take_task_call(&self, id: Uuid) -> Result<bool> {
        // The count need not wait for the disk: the call's step does.
        let take = query(
            "update task_tokens set calls_left = calls_left - 1 where tenant = $1 and id = $2 and calls_left > 0
               and set_config('synchronous_commit', 'off', true) = 'off'",
        );
        self.queries.run(take.bind(self.tenant).bind(id)).await
    }

    pub async fn give_back_task_call(&self, id: Uuid) -> Result<()> {
        let give = query("update task_tokens set calls_left = calls_left + 1 where tenant = $1 and id = $2");
        self.queries.run(give.bind(self.tenant).bind(id)).await.map(drop)
    }
}

impl Maintenance<'_> {
    /// The same, for a token whose tenant is not known yet.
    pub async fn find_task_token(&self, token: &str) -> Result<Option<FoundTaskToken>> {
        self.queries.of(User::Lookup).first(query_as(FIND).bind(token_hash(token))).await
    }
}
