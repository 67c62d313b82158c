//! Leases.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::{query, query_as};
use uuid::Uuid;

use super::{FORMAT_VERSION, Maintenance, connections::User};
use crate::contract::{CloseReason, Result, SessionId};

impl Maintenance<'_> {
    pub async fn renew_lease(&self, node_id: Uuid, url: &str, lease: Duration, room: usize) -> Result<()> {
        let renew = query(
            "insert into nodes (id, url, lease_until, free_seats, key_id, format_version)
             values ($1, $2, now() + make_interval(secs => $3), $4, $5, $6)
             on conflict (id) do update set lease_until = excluded.lease_until, free_seats = $4",
        );
        let room = i32::try_from(room).unwrap_or(i32::MAX);
        self.queries
            .of(User::Lease)
            .run(
                renew
                    .bind(node_id)
                    .bind(url)
                    .bind(lease.as_secs_f64())
                    .bind(room)
                    .bind(self.settings.vault.key_id())
                    .bind(FORMAT_VERSION),
            )
            .await
            .map(drop)
    }

    /// Lets other nodes take this one's sessions at once.
    pub async fn release_lease(&self, node_id: Uuid) -> Result<()> {
        self.queries.of(User::Lease).run(query("delete from nodes where id = $1").bind(node_id)).await.map(drop)
    }

    /// Ends the leases of earlier runs that are certainly over: those at `url`, or all when there is none.
    pub async fn release_predecessors(&self, url: Option<&str>) -> Result<()> {
        self.queries.run(query("delete from nodes where $1::text is null or url = $1").bind(url)).await.map(drop)
    }

    /// Those of the sessions that are no longer open on the node, each with why it closed, if it did.
    pub async fn departed(&self, node_id: Uuid, known: &[SessionId]) -> Result<Vec<(SessionId, Option<CloseReason>)>> {
        let departed = query_as(
            "select id, close_reason from unnest($2) as known (id) left join sessions using (id)
             where status is distinct from 'open' or node_id <> $1",
        );
        self.queries.of(User::Lease).all(departed.bind(node_id).bind(known)).await
    }

    /// Those of the nodes that hold a lease, each with its end.
    pub async fn leases(&self, node_ids: &[Uuid]) -> Result<Vec<(Uuid, DateTime<Utc>)>> {
        let leases = query_as("select id, lease_until from nodes where id = any($1) and lease_until > now()");
        self.queries.of(User::Lookup).all(leases.bind(node_ids)).await
    }

    pub async fn has_other_node_with_room(&self, node_id: Uuid) -> Result<bool> {
        let other = query("select from nodes where id <> $1 and lease_until > now() and free_seats > 0 limit 1");
        self.queries.of(User::Lookup).run(other.bind(node_id)).await
    }

    /// The ids and addresses of the other live nodes, those with the most room first.
    pub async fn other_nodes(&self, node_id: Uuid) -> Result<Vec<(Uuid, String)>> {
        let others =
            query_as("select id, url from nodes where id <> $1 and lease_until > now() order by free_seats desc");
        self.queries.of(User::Lookup).all(others.bind(node_id)).await
    }
}
