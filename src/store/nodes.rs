//! Leases, and the clean-up that any node may do.

use std::time::Duration;

use sqlx::{query, query_as};
use uuid::Uuid;

use super::Maintenance;
use crate::contract::{Result, SessionId};

impl Maintenance<'_> {
    pub async fn renew_lease(&self, node_id: Uuid, url: &str, lease: Duration, room: usize) -> Result<()> {
        let renew = query(
            "insert into nodes (id, url, lease_until, free_seats) values ($1, $2, now() + make_interval(secs => $3), $4)
             on conflict (id) do update set lease_until = excluded.lease_until, free_seats = $4",
        );
        let room = i32::try_from(room).unwrap_or(i32::MAX);
        self.queries.run(renew.bind(node_id).bind(url).bind(lease.as_secs_f64()).bind(room)).await.map(drop)
    }

    /// Lets other nodes take this one's sessions at once.
    pub async fn release_lease(&self, node_id: Uuid) -> Result<()> {
        self.queries.run(query("delete from nodes where id = $1").bind(node_id)).await.map(drop)
    }

    /// Ends the leases of earlier runs that are certainly over: those at `url`, or all when there is none.
    pub async fn release_predecessors(&self, url: Option<&str>) -> Result<()> {
        self.queries.run(query("delete from nodes where $1::text is null or url = $1").bind(url)).await.map(drop)
    }

    pub async fn sessions_of(&self, node_id: Uuid) -> Result<Vec<SessionId>> {
        let owned = query_as("select id from sessions where status = 'open' and node_id = $1");
        Ok(self.queries.all(owned.bind(node_id)).await?.into_iter().map(|(id,)| id).collect())
    }

    /// The ids and addresses of the other live nodes, those with the most room first.
    pub async fn other_nodes(&self, node_id: Uuid) -> Result<Vec<(Uuid, String)>> {
        let others =
            query_as("select id, url from nodes where id <> $1 and lease_until > now() order by free_seats desc");
        self.queries.all(others.bind(node_id)).await
    }

    /// Expires the sessions of nodes that are gone. A live node expires its own, and gets ample time to.
    pub async fn expire_orphans(&self) -> Result<()> {
        let expire = query(
            "update sessions set status = 'closed', closed_at = now(), checkpoint = null,
                 close_reason = case when ends_at <= now() then 'lifetime_exceeded' else 'idle_timeout' end
             where status = 'open' and least(ends_at, last_used_at + make_interval(secs => idle_timeout_s)) < now() -
                 case when exists (select from nodes where id = node_id and lease_until > now())
                      then interval '1 hour' else interval '0' end",
        );
        // No caller knows the id of a session whose open was cut short, so none could free its place in the quota.
        let undo_opens = query(
            "update sessions set status = 'closed', closed_at = now(), checkpoint = null, close_reason = 'open_failed'
             where status = 'open' and not exists (select from nodes where id = node_id and lease_until > now())
               and not exists (select from steps where session_id = sessions.id and tool = 'open' and error is null)",
        );
        self.queries.run(undo_opens).await?;
        self.queries.run(expire).await.map(drop)
    }

    /// Deletes a batch of whatever has outlived its retention. Returns whether there was any.
    pub async fn delete_expired(&self) -> Result<bool> {
        let (files, history) = (self.settings.file_retention, self.settings.history_retention);
        let mut found_any = false;
        for delete in [
            query(
                "delete from files where id in (select id from files
                 where created_at < now() - make_interval(secs => $1) limit 200 for update skip locked)",
            )
            .bind(files.as_secs_f64()),
            query(
                "delete from sessions where id in (select id from sessions
                 where closed_at < now() - make_interval(secs => $1) limit 500 for update skip locked)",
            )
            .bind(history.as_secs_f64()),
            query("delete from idempotency_keys where expires_at < now()"),
            query("delete from nodes where lease_until < now() - interval '1 day'"),
        ] {
            found_any |= self.queries.bulk().run(delete).await?;
        }
        Ok(found_any)
    }
}
