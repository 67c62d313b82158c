//! The writes that sessions hold back. Each change of state is one conditional update, so an answer counts once, and a
//! write that has lapsed is never sent.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{TenantStore, storable, vault::Binding};
use crate::contract::{Result, SessionId};

/// Of one session, ended ones too until they are cleared away.
const MAX_ROWS: i64 = 500;
const MAX_LISTED: i64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum ApprovalState {
    Held,
    Approved,
    Refused,
    Sent,
    Lapsed,
}

/// A write that waits for an answer.
#[derive(Serialize, ToSchema, FromRow)]
pub struct Approval {
    #[sqlx(rename = "id")]
    pub approval_id: Uuid,
    #[schema(value_type = Uuid)]
    pub session_id: SessionId,
    pub method: String,
    pub url: String,
    /// A form as one `name: value` line for each field, and any other text as it is. Secrets and passwords are redacted.
    #[sqlx(skip)]
    pub body: String,
    pub created_at: DateTime<Utc>,
    /// It is dropped then, unless it has been answered.
    pub expires_at: DateTime<Utc>,
    #[serde(skip)]
    sealed: Vec<u8>,
}

pub struct NewApproval<'a> {
    pub id: Uuid,
    pub session_id: SessionId,
    pub node_id: Uuid,
    pub method: &'a str,
    pub url: &'a str,
    pub body: &'a str,
    pub timeout: Duration,
}

#[derive(FromRow)]
pub struct ApprovalStatus {
    pub session_id: SessionId,
    pub state: ApprovalState,
    pub note: Option<String>,
}

/// Its session is still where the write was made, and that node is alive.
macro_rules! is_answerable {
    () => {
        "state = 'held' and expires_at > now() and exists (
             select from sessions join nodes on nodes.id = sessions.node_id
             where sessions.id = session_id and status = 'open' and nodes.id = approvals.node_id and lease_until > now()
               and (not internal or $2))"
    };
}

impl TenantStore<'_> {
    /// Returns false if the session has had too many lately.
    pub async fn add_approval(&self, new: NewApproval<'_>) -> Result<bool> {
        let add = query(
            "insert into approvals (tenant, id, session_id, node_id, method, url, body, expires_at)
             select $1, $2, $3, $4, $5, $6, $7, now() + make_interval(secs => $8)
             where (select count(*) from approvals where session_id = $3) < $9",
        );
        let sealed = self.settings.vault.seal(&self.approval_binding(&new.id.to_string()), new.body.as_bytes())?;
        let add = add.bind(self.tenant).bind(new.id).bind(new.session_id).bind(new.node_id).bind(storable(new.method));
        self.queries.run(add.bind(storable(new.url)).bind(sealed).bind(new.timeout.as_secs_f64()).bind(MAX_ROWS)).await
    }

    /// Oldest first.
    pub async fn held_approvals(&self, session: Option<SessionId>, with_internal: bool) -> Result<Vec<Approval>> {
        let held = query_as(concat!(
            "select id, session_id, method, url, body as sealed, created_at, expires_at from approvals
             where tenant = $1 and ($3::uuid is null or session_id = $3) and ",
            is_answerable!(),
            " order by created_at limit $4"
        ));
        let held = held.bind(self.tenant).bind(with_internal).bind(session).bind(MAX_LISTED);
        let open = |approval: Approval| {
            let name = approval.approval_id.to_string();
            let plain = self.settings.vault.open(&self.approval_binding(&name), &approval.sealed)?;
            Ok(Approval { body: String::from_utf8_lossy(&plain).into_owned(), ..approval })
        };
        self.queries.all(held).await?.into_iter().map(open).collect()
    }

    pub async fn approval_status(&self, id: Uuid) -> Result<Option<ApprovalStatus>> {
        let status = query_as("select session_id, state, note from approvals where tenant = $1 and id = $2");
        self.queries.first(status.bind(self.tenant).bind(id)).await
    }

    /// Returns false if it was no longer waiting for an answer.
    pub async fn answer_approval(&self, id: Uuid, is_approved: bool, note: Option<&str>) -> Result<bool> {
        let answer = query(concat!(
            "update approvals set state = $4, note = $5, body = null where tenant = $1 and id = $3 and ",
            is_answerable!()
        ));
        let state = if is_approved { ApprovalState::Approved } else { ApprovalState::Refused };
        self.queries.run(answer.bind(self.tenant).bind(true).bind(id).bind(state).bind(note.map(storable))).await
    }

    /// Returns whether the node may send the write now.
    pub async fn take_approval(&self, id: Uuid, node_id: Uuid) -> Result<bool> {
        let take = query(
            "update approvals set state = 'sent' where tenant = $1 and id = $2 and state = 'approved'
               and exists (select from sessions where id = session_id and status = 'open' and node_id = $3)",
        );
        self.queries.run(take.bind(self.tenant).bind(id).bind(node_id)).await
    }

    /// Makes sure that it is never sent. Returns false if it has been sent, or had ended before.
    pub async fn lapse_approval(&self, id: Uuid) -> Result<bool> {
        let lapse = query(
            "update approvals set state = 'lapsed', body = null, expires_at = now()
             where tenant = $1 and id = $2 and state in ('held', 'approved')",
        );
        self.queries.run(lapse.bind(self.tenant).bind(id)).await
    }

    /// The same for all that a session's earlier node left behind. Returns each one's id, method and URL.
    pub async fn lapse_approvals_of(&self, session: SessionId) -> Result<Vec<(Uuid, String, String)>> {
        let lapse = query_as(
            "update approvals set state = 'lapsed', body = null, expires_at = now()
             where tenant = $1 and session_id = $2 and state in ('held', 'approved') returning id, method, url",
        );
        self.queries.all(lapse.bind(self.tenant).bind(session)).await
    }

    fn approval_binding<'a>(&'a self, id: &'a str) -> Binding<'a> {
        Binding { tenant: self.tenant, kind: "approval", name: id }
    }
}
