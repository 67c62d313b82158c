-- A node of an earlier release would drop the options that it does not know. So a session that they restrict names the
-- least format version that may run it. Earlier nodes write neither column, and get the default.
alter table nodes add column format_version integer not null default 2;
alter table sessions
    add column least_format_version integer not null default 1,
    -- The entries of `allowed_writes` that its writes so far would need.
    add column needed_writes text[] not null default '{}';

create function check_new_owner() returns trigger language plpgsql as $$
begin
    if not exists (select from nodes where id = new.node_id and format_version >= new.least_format_version) then
        raise exception 'this session has restrictions that only a later release of tabyard can keep';
    end if;
    return new;
end
$$;
-- A session on no node has the nil id.
create trigger taken_over before update of node_id on sessions for each row
    when (new.least_format_version > 2 and new.node_id not in (old.node_id, '00000000-0000-0000-0000-000000000000'))
    execute function check_new_owner();

-- A write that a session holds back. The request itself is only in that node's browser.
create table approvals (
    id uuid primary key,
    tenant text not null,
    session_id uuid not null,
    node_id uuid not null,
    method text not null,
    url text not null,
    -- As the approver reads it, encrypted. Null once it is no longer held.
    body bytea,
    -- An approver moves it from held to approved or refused. Only its node moves it on from approved to sent.
    state text not null default 'held' check (state in ('held', 'approved', 'refused', 'sent', 'lapsed')),
    note text,
    created_at timestamptz not null default clock_timestamp(),
    expires_at timestamptz not null,
    foreign key (session_id, tenant) references sessions (id, tenant) on delete cascade
);
create index approvals_by_session on approvals (session_id);
create index approvals_held on approvals (tenant, created_at) where state = 'held';
create index approvals_by_expiry on approvals (expires_at);
alter table approvals enable row level security, force row level security;
create policy tenant_wall on approvals using (
    tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
);
