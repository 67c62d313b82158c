//! Which tenants there are, and erasing one.

use sqlx::{AssertSqlSafe, query, query_as};
use uuid::Uuid;

use super::{Maintenance, TenantStore, storable};
use crate::contract::Result;

const BATCH_ROWS: i64 = 1_000;

impl Maintenance<'_> {
    /// In the order of their names, from the one after `after`.
    pub async fn tenants(&self, after: &str, limit: u32) -> Result<Vec<String>> {
        let names = query_as("select tenant from tenants where tenant > $1 order by tenant limit $2");
        let names = self.queries.all(names.bind(storable(after)).bind(i64::from(limit))).await?;
        Ok(names.into_iter().map(|(name,)| name).collect())
    }
}

impl TenantStore<'_> {
    pub async fn is_listed(&self) -> Result<bool> {
        self.queries.run(query("select from tenants where tenant = $1").bind(self.tenant)).await
    }

    /// Closes a batch of open sessions, and returns the node of each.
    pub async fn close_some_sessions(&self) -> Result<Vec<Uuid>> {
        let close = query_as(
            "update sessions set status = 'closed', close_reason = 'closed', closed_at = now(), checkpoint = null,
                                 parked_until = null, parked_summary = null
             where status = 'open' and id in (select id from sessions where tenant = $1 and status = 'open' limit $2)
             returning node_id",
        );
        let closed = self.queries.bulk().all(close.bind(self.tenant).bind(BATCH_ROWS)).await?;
        Ok(closed.into_iter().map(|(node_id,)| node_id).collect())
    }

    /// Deletes the tenant's rows from every table that is behind the tenants' wall. The catalogue names them, so a new
    /// table cannot be forgotten.
    pub async fn delete_all_rows(&self) -> Result<()> {
        // Sessions go late, or one batch would take all their steps with it. The tenant's own row goes last, since
        // deleting from other tables changes its counts.
        let tables = query_as(
            "select polrelid::regclass::text from pg_policy join pg_class on pg_class.oid = polrelid
             where polname = 'tenant_wall'
               and relnamespace = (select relnamespace from pg_class where oid = 'tenants'::regclass)
             order by relname = 'tenants', relname = 'sessions', relname",
        );
        for (table,) in self.queries.all::<(String,)>(tables).await? {
            let batch = format!(
                "delete from {table} where tenant = $1
                   and ctid = any(array(select ctid from {table} where tenant = $1 limit $2))"
            );
            let delete = || query(AssertSqlSafe(batch.clone())).bind(self.tenant).bind(BATCH_ROWS);
            let is_left = format!("select from {table} where tenant = $1 limit 1");
            // A batch passes over a row that changes meanwhile, so its own count does not prove that none is left.
            while self.queries.bulk().run(query(AssertSqlSafe(is_left.clone())).bind(self.tenant)).await? {
                self.queries.bulk().run(delete()).await?;
            }
        }
        Ok(())
    }
}
