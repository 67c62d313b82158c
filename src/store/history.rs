//! Bounds what a tenant's calls leave behind: stored replies, timelines, closed sessions and events. The oldest go,
//! off the path of any call.

use sqlx::{query, query_as};

use super::{
    Maintenance,
    growth::{LEAST_BOUND, ROW_BYTES},
};
use crate::contract::Result;

impl Maintenance<'_> {
    pub async fn trim_histories(&self) {
        for (tenant, overdraft) in self.growth.overgrown() {
            if let Ok(bound) = self.trim_history(&tenant).await {
                self.growth.note_trim(tenant, overdraft, bound);
            }
        }
    }

    /// Returns the tenant's bound.
    async fn trim_history(&self, tenant: &str) -> Result<i64> {
        let own = query_as("select max_stored_bytes from tenants where tenant = $1 and max_stored_bytes is not null");
        let quota = self.queries.first(own.bind(tenant)).await?;
        let bound = quota.map_or(self.settings.default_quota.max_stored_bytes, |(own,)| own).max(LEAST_BOUND);
        for trim in [
            // The key itself stays, so that a retry is still not carried out twice.
            "update idempotency_keys set reply = null where tenant = $1 and key in (
                 select key from (
                     select key, sum(length(reply) + $3) over (order by expires_at desc, key) as newer
                     from idempotency_keys where tenant = $1 and reply is not null
                 ) as replies where newer > $2)",
            // An open session without its first step would pass for an open that was cut short. So that step only loses
            // its record, which tells a script that the start is missing.
            "with old as (
                 select session_id, id, tool = 'open' and exists (select from sessions where id = session_id and status = 'open') as stays
                 from steps where tenant = $1 and id <= (
                     select id from (
                         select id, sum(octet_length(url) + coalesce(octet_length(record), 0) + $3) over (order by id desc) as newer
                         from steps where tenant = $1
                     ) as steps where newer > $2 order by id desc limit 1)
             ), emptied as (
                 update steps set record = null where record is not null and (session_id, id) in (select session_id, id from old where stays)
             )
             delete from steps where (session_id, id) in (select session_id, id from old where not stays)",
            "delete from sessions where id in (
                 select id from (
                     select id, sum(octet_length(url) + octet_length(title) + $3) over (order by closed_at desc, id) as newer
                     from sessions where tenant = $1 and closed_at is not null
                 ) as closed where newer > $2)",
            "delete from events where id in (
                 select id from (
                     select id, sum(octet_length(details::text) + $3) over (order by at desc, id) as newer
                     from events where tenant = $1
                 ) as events where newer > $2)",
        ] {
            self.queries.bulk().run(query(trim).bind(tenant).bind(bound).bind(ROW_BYTES)).await?;
        }
        Ok(bound)
    }
}
