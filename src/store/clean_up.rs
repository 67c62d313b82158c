//! The clean-up that any node may do.

use sqlx::query;

use super::Maintenance;
use crate::contract::Result;

impl Maintenance<'_> {
    /// Expires the sessions of nodes that are gone. A live node expires its own, and gets ample time to.
    pub async fn expire_orphans(&self) -> Result<()> {
        let expire = query(
            "update sessions set status = 'closed', closed_at = now(), checkpoint = null,
                 close_reason = case when ends_at <= now() then 'lifetime_exceeded' else 'idle_timeout' end
             where status = 'open' and parked_until is null
               and least(ends_at, last_used_at + make_interval(secs => idle_timeout_s)) < now() -
                 case when exists (select from nodes where id = node_id and lease_until > now())
                      then interval '1 hour' else interval '0' end",
        );
        // No caller knows the id of a session whose open was cut short, so none could free its place in the quota.
        let undo_opens = query(
            "update sessions set status = 'closed', closed_at = now(), checkpoint = null, close_reason = 'open_failed'
             where status = 'open' and parked_until is null
               and not exists (select from nodes where id = node_id and lease_until > now())
               and not exists (select from steps where session_id = sessions.id and tool = 'open' and error is null)",
        );
        self.queries.run(undo_opens).await?;
        self.queries.run(expire).await.map(drop)
    }

    /// Closes a batch of expired parked sessions, and deletes one of whatever has outlived its retention. Returns whether there was any.
    pub async fn delete_expired(&self) -> bool {
        let (files, history) = (self.settings.file_retention, self.settings.history_retention);
        let mut found_any = false;
        for delete in [
            query(
                "update sessions set status = 'closed', closed_at = now(), checkpoint = null, parked_until = null,
                     parked_summary = null,
                     close_reason = case when ends_at <= parked_until then 'lifetime_exceeded' else 'idle_timeout' end
                 where id in (select id from sessions where status = 'open' and parked_until < now()
                              limit 200 for update skip locked)",
            ),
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
            query(
                "update steps set shown = null, size = null where (session_id, id) in (select session_id, id from steps
                 where shown is not null and at < now() - make_interval(secs => $1) limit 200 for update skip locked)",
            )
            .bind(files.as_secs_f64()),
            query(
                "delete from events where id in (select id from events where at < now() - make_interval(secs => $1)
                 and not exists (select from deliveries where event_id = id) limit 1000 for update skip locked)",
            )
            .bind(history.as_secs_f64()),
            // An hour after a quarter of an hour has ended, its counts become one row for each bot and label.
            query(
                "with single as (
                     delete from usage_counts where ctid = any(array(
                         select ctid from usage_counts
                         where not is_sum and at < to_timestamp(floor(extract(epoch from now()) / 900) * 900 - 3600)
                         order by at limit 10000 for update skip locked))
                     returning *
                 )
                 insert into usage_counts (tenant, at, bot_id, label, sessions, calls, network_bytes, is_sum)
                 select tenant, to_timestamp(floor(extract(epoch from at) / 900) * 900), bot_id, label,
                        sum(sessions), sum(calls), sum(network_bytes), true
                 from single group by 1, 2, 3, 4",
            ),
            query(
                "delete from usage_counts where ctid = any(array(select ctid from usage_counts
                 where is_sum and at < now() - make_interval(secs => $1) limit 1000 for update skip locked))",
            )
            .bind(self.settings.usage_retention.as_secs_f64()),
            query(
                "delete from usage_spans where ctid = any(array(select ctid from usage_spans
                 where ended_at < now() - make_interval(secs => $1) limit 1000 for update skip locked))",
            )
            .bind(self.settings.usage_retention.as_secs_f64()),
            // Left by a node that died.
            query("delete from file_parts where created_at < now() - interval '15 minutes'"),
            // It stays a while, so that a late answer is told what came of the write.
            query("delete from approvals where expires_at < now() - interval '10 minutes'"),
            query("delete from shares where expires_at < now()"),
            query(
                "delete from task_tokens where id in (select id from task_tokens
                 where expires_at < now() - interval '1 hour' limit 500 for update skip locked)",
            ),
            query(
                "update idempotency_keys set reply = null where ctid = any(array(select ctid from idempotency_keys
                 where reply is not null and reply_expires_at < now() limit 1000 for update skip locked))",
            ),
            query(
                "delete from idempotency_keys where ctid = any(array(select ctid from idempotency_keys
                 where expires_at < now() limit 5000 for update skip locked))",
            ),
            query("delete from nodes where lease_until < now() - interval '1 day'"),
        ] {
            // One that meets a lock does not hold up the others, and is made again next time.
            found_any |= self.queries.bulk().run(delete).await.unwrap_or(false);
        }
        found_any
    }
}
