//! Gives the steps that earlier releases wrote their outcome, and counts their failures.

use sqlx::{query, query_as};

use super::{Maintenance, TenantStore, steps::OK};
use crate::contract::{Result, SessionId};

const PAGE_STEPS: u32 = 1_000;

impl Maintenance<'_> {
    /// The next session that has such steps, and its tenant.
    pub async fn unjudged_session(&self, after: SessionId) -> Result<Option<(SessionId, String)>> {
        let next = query_as(
            "select session_id, tenant from steps where outcome is null and session_id > $1 order by session_id limit 1",
        );
        self.queries.first(next.bind(after)).await
    }
}

impl TenantStore<'_> {
    /// Several nodes may do so at once: a step is counted by the one that changes it.
    pub async fn judge_steps(&self, session_id: SessionId) -> Result<()> {
        let mut after = 0;
        loop {
            let (steps, has_more) = self.steps(session_id, after, PAGE_STEPS, false).await?;
            let (ids, outcomes): (Vec<_>, Vec<_>) =
                steps.iter().map(|step| (step.id, step.failure.as_deref().unwrap_or(OK))).unzip();
            let judge = query(
                "with judged as (
                     update steps set outcome = given.outcome from unnest($3, $4) as given (id, outcome)
                     where tenant = $1 and session_id = $2 and steps.id = given.id and steps.outcome is null
                     returning steps.outcome
                 )
                 update sessions set failed_steps = failed_steps + failures
                 from (select count(*) as failures from judged where outcome <> 'ok') as counted
                 where tenant = $1 and id = $2 and failures > 0",
            );
            self.queries.bulk().run(judge.bind(self.tenant).bind(session_id).bind(&ids).bind(outcomes)).await?;
            match ids.last() {
                Some(last) if has_more => after = *last,
                _ => return Ok(()),
            }
        }
    }
}
