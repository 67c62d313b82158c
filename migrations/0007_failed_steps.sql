-- `ok`, or what failed. Null in the steps of earlier releases until a node has judged them, which it does at its start:
-- the status of a step's page is in its encrypted record.
alter table steps add column outcome text;
-- It also counts steps that are no longer kept.
alter table sessions add column failed_steps integer not null default 0;

with failed as (
    update steps set outcome = coalesce(error, 'tab_crashed') where error is not null or tool = 'crash'
    returning session_id
)
update sessions set failed_steps = counted.failures
from (select session_id, count(*) as failures from failed group by session_id) as counted
where id = counted.session_id;

create index steps_unjudged on steps (session_id) where outcome is null;
create index sessions_failed on sessions (tenant, created_at, id) where failed_steps > 0;
