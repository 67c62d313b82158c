create table task_tokens (
    id uuid primary key,
    tenant text not null,
    token_hash bytea not null unique,
    label text,
    -- What its holder may do, as JSON.
    bounds text not null,
    -- Null means no limit.
    max_sessions integer,
    calls_left integer,
    -- Deleting a token sets this to that moment.
    expires_at timestamptz not null
) with (fillfactor = 80);
create index task_tokens_by_tenant on task_tokens (tenant, expires_at);
create index task_tokens_by_expiry on task_tokens (expires_at);

alter table task_tokens enable row level security, force row level security;
create policy tenant_wall on task_tokens using (
    tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
);

-- These are no foreign keys, since sessions and files outlast their token, and files their session.
alter table sessions add column task_token_id uuid, add column if not exists label text;
create index sessions_by_task_token on sessions (task_token_id, created_at, id) where task_token_id is not null;
alter table files add column task_token_id uuid, add column session_id uuid;

-- The lock on the token's row orders an open against the token's other opens, and against its deletion.
create function task_has_room_for_session(token uuid) returns boolean language plpgsql as $$
declare
    most integer;
begin
    select max_sessions into most from task_tokens where id = token and expires_at > clock_timestamp() for update;
    if not found then
        return false;
    end if;
    return most is null or (select count(*) from sessions where task_token_id = token and status = 'open') < most;
end
$$;
