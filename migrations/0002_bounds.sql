-- A large file on its way into `files`, so that no node has to hold it whole.
create unlogged table file_parts (
    file_id uuid not null,
    position integer not null,
    tenant text not null,
    created_at timestamptz not null default now(),
    bytes bytea not null,
    primary key (file_id, position)
);
alter table file_parts alter column bytes set storage external;
alter table file_parts enable row level security, force row level security;
create policy tenant_wall on file_parts using (
    tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
);

-- Finds a tenant's oldest steps.
create index steps_by_tenant on steps (tenant, id);

-- As the function of three arguments, for a write that may go `overdraft` bytes past the quota.
create function has_room_for_bytes(who text, more bigint, default_limit bigint, overdraft bigint) returns boolean
language plpgsql as $$
begin
    perform pg_advisory_xact_lock(2, hashtext(who));
    return (select stored_bytes + more - overdraft <= coalesce(max_stored_bytes, default_limit)
            from tenants where tenant = who);
end
$$;
