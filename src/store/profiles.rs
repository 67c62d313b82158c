use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{TenantStore, storable, vault::Binding};
use crate::contract::{Result, SessionId};

const MAX_LISTED: i64 = 10_000;
/// A change of at most this size may overdraw the quota, so that files which fill it cost no login.
const LOGIN_BYTES: i64 = 64 << 10;
const OVERDRAFT_BYTES: i64 = 256 << 10;

/// A saved login, without its contents.
#[derive(Debug, Serialize, ToSchema, FromRow)]
pub struct ProfileInfo {
    pub name: String,
    /// Bytes, which count towards the storage quota.
    pub size: i64,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

/// Names one write of a profile.
pub struct Revision(DateTime<Utc>);

#[derive(PartialEq)]
pub enum ProfileUpdate {
    Saved,
    /// It has changed since it was read.
    Overtaken,
    NoRoom,
}

impl TenantStore<'_> {
    fn profile_binding<'a>(&'a self, name: &'a str) -> Binding<'a> {
        Binding { tenant: self.tenant, kind: "profile", name }
    }

    pub async fn profiles(&self) -> Result<Vec<ProfileInfo>> {
        let all = query_as(
            "select name, size, created_at, updated_at from profiles where tenant = $1 order by name limit $2",
        );
        self.queries.all(all.bind(self.tenant).bind(MAX_LISTED)).await
    }

    pub async fn profile(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let stored = query_as("select state from profiles where tenant = $1 and name = $2");
        let sealed: Option<(Vec<u8>,)> = self.queries.first(stored.bind(self.tenant).bind(name)).await?;
        sealed.map(|(sealed,)| self.settings.vault.open(&self.profile_binding(name), &sealed)).transpose()
    }

    /// Does nothing if the profile is there already.
    pub async fn create_profile(&self, name: &str, plain: &[u8]) -> Result<()> {
        let create = query(
            "insert into profiles as old (tenant, name, size, state)
             select $1, $2, length($3), $3 where has_room_for_bytes($1, length($3), $4)
             on conflict (tenant, name) do update set name = old.name",
        );
        let sealed = self.settings.vault.seal(&self.profile_binding(name), plain)?;
        let create =
            create.bind(self.tenant).bind(name).bind(sealed).bind(self.settings.default_quota.max_stored_bytes);
        if self.queries.run(create).await? { Ok(()) } else { Err(self.storage_full(plain.len()).await) }
    }

    /// None if the profile was deleted, or the session is no longer open on that node.
    pub async fn profile_for_update(
        &self,
        name: &str,
        session_id: SessionId,
        node_id: Uuid,
    ) -> Result<Option<(Vec<u8>, Revision)>> {
        let stored = query_as(
            "select state, updated_at from profiles where tenant = $1 and name = $2
               and exists (select from sessions where id = $3 and node_id = $4 and status = 'open')",
        );
        let found: Option<(Vec<u8>, _)> =
            self.queries.first(stored.bind(self.tenant).bind(name).bind(session_id).bind(node_id)).await?;
        let open = |(sealed, at): (Vec<u8>, _)| {
            Ok((self.settings.vault.open(&self.profile_binding(name), &sealed)?, Revision(at)))
        };
        found.map(open).transpose()
    }

    pub async fn update_profile(&self, name: &str, read: Revision, plain: &[u8]) -> Result<ProfileUpdate> {
        let update = query_as(
            "with found as (
                 select length($4) <= size or has_room_for_bytes(
                     $1, length($4) - size, $5, case when length($4) - size <= $6 then $7 else 0 end
                 ) as has_room from profiles
                 where tenant = $1 and name = $2 and updated_at = $3
             ), updated as (
                 update profiles
                 set state = $4, size = length($4), updated_at = greatest(now(), $3 + interval '1 microsecond')
                 where tenant = $1 and name = $2 and updated_at = $3 and (select has_room from found) returning 1
             )
             select has_room, exists (select from updated) from found",
        );
        let sealed = self.settings.vault.seal(&self.profile_binding(name), plain)?;
        let update = (update.bind(self.tenant).bind(name).bind(read.0).bind(sealed))
            .bind(self.settings.default_quota.max_stored_bytes)
            .bind(LOGIN_BYTES)
            .bind(OVERDRAFT_BYTES);
        Ok(match self.queries.first(update).await? {
            Some((true, true)) => ProfileUpdate::Saved,
            Some((false, _)) => ProfileUpdate::NoRoom,
            _ => ProfileUpdate::Overtaken,
        })
    }

    pub async fn delete_profile(&self, name: &str) -> Result<bool> {
        self.queries
            .run(query("delete from profiles where tenant = $1 and name = $2").bind(self.tenant).bind(storable(name)))
            .await
    }
}
