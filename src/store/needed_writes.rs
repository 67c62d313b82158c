//! The entries of `allowed_writes` that would let a session's run through.

use sqlx::{query, query_as};

use super::{TenantStore, storable};
use crate::contract::{MAX_ALLOWED_WRITES, Result, SessionId};

impl TenantStore<'_> {
    pub async fn add_needed_writes(&self, id: SessionId, entries: &[String]) -> Result<()> {
        let add = query(
            "update sessions set needed_writes = array(
                 select entry from unnest(needed_writes || $3) with ordinality as entries (entry, place)
                 group by entry order by min(place) limit $4)
             where tenant = $1 and id = $2 and set_config('synchronous_commit', 'off', true) = 'off'",
        );
        let entries: Vec<_> = entries.iter().map(|entry| storable(entry)).collect();
        self.growth.add_row(self.tenant, entries.iter().map(String::len).sum());
        self.queries.run(add.bind(self.tenant).bind(id).bind(entries).bind(MAX_ALLOWED_WRITES as i64)).await.map(drop)
    }

    pub async fn needed_writes(&self, id: SessionId) -> Result<Vec<String>> {
        let needed = query_as("select needed_writes from sessions where tenant = $1 and id = $2");
        Ok(self.queries.first(needed.bind(self.tenant).bind(id)).await?.map(|(all,)| all).unwrap_or_default())
    }
}
