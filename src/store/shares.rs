//! Tokens that each open one session: a share's, for its screen, and a DevTools client's. Only their hashes are kept.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::{FromRow, query, query_as};
use uuid::Uuid;

use super::{Maintenance, TenantStore, connections::User, token_hash};
use crate::contract::{Code, Result, SessionId};

const MAX_SHARES: i64 = 20;

#[derive(FromRow)]
pub struct FoundShare {
    pub id: Uuid,
    pub tenant: String,
    pub session_id: SessionId,
    pub may_control: bool,
    pub internal: bool,
}

impl TenantStore<'_> {
    /// Returns when it ends.
    pub async fn add_share(
        &self,
        id: SessionId,
        token: &str,
        may_control: bool,
        ttl: Duration,
    ) -> Result<DateTime<Utc>> {
        let add = query_as(
            "insert into shares (id, tenant, session_id, token_hash, may_control, expires_at)
             select $3, $1, $2, $4, $5, least(ends_at, now() + make_interval(secs => $6)) from sessions
             where tenant = $1 and id = $2
               and (select count(*) from shares where session_id = $2 and expires_at > now()) < $7
             returning expires_at",
        );
        let add = (add.bind(self.tenant).bind(id).bind(Uuid::new_v4()).bind(token_hash(token)).bind(may_control))
            .bind(ttl.as_secs_f64())
            .bind(MAX_SHARES);
        let full = format!("A session has at most {MAX_SHARES} shares at a time. Use one of them, or delete them.");
        self.queries.first(add).await?.map(|(at,)| at).ok_or_else(|| Code::QuotaExceeded.because(full).retry_after(1))
    }

    /// Also ends the control that one of them holds.
    pub async fn delete_shares(&self, id: SessionId) -> Result<()> {
        let delete = query(
            "with gone as (delete from shares where tenant = $1 and session_id = $2 returning id)
             update sessions set control_holder = null, control_until = null
             where tenant = $1 and id = $2 and control_holder in (select id::text from gone)",
        );
        self.queries.run(delete.bind(self.tenant).bind(id)).await.map(drop)
    }
}

impl Maintenance<'_> {
    /// None for a token that is unknown, has expired, or is for a session that has closed.
    pub async fn find_share(&self, token: &str) -> Result<Option<FoundShare>> {
        let find = query_as(
            "select shares.id, shares.tenant, session_id, may_control, internal
             from shares join sessions on sessions.id = session_id
             where token_hash = $1 and expires_at > now() and status = 'open'",
        );
        self.queries.of(User::Lookup).first(find.bind(token_hash(token))).await
    }

    /// The session's tenant and id, and whether it may reach the local service.
    pub async fn find_devtools_session(&self, token: &str) -> Result<Option<(String, SessionId, bool)>> {
        let find = query_as("select tenant, id, internal from sessions where devtools_token_hash = $1");
        self.queries.of(User::Lookup).first(find.bind(token_hash(token))).await
    }
}
