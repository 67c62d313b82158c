-- A node's right to its sessions lasts until its lease ends. Each start of a node has a new id.
create table nodes (
    id uuid primary key,
    url text not null,
    lease_until timestamptz not null,
    free_seats integer not null
);

-- A null quota means the node's default.
create table tenants (
    tenant text primary key,
    max_sessions integer,
    rate integer,
    max_stored_bytes bigint,
    stored_bytes bigint not null default 0
);

create table sessions (
    id uuid primary key,
    tenant text not null,
    status text not null default 'open' check (status in ('open', 'closed')),
    close_reason text,
    thread_id text,
    bot_id text,
    url text not null,
    title text not null default '',
    internal boolean not null,
    idle_timeout_s integer not null,
    created_at timestamptz not null default clock_timestamp(),
    last_used_at timestamptz not null default now(),
    ends_at timestamptz not null,
    closed_at timestamptz,
    node_id uuid not null,
    next_element_id bigint not null default 1,
    -- Encrypted. Null once the session is closed.
    checkpoint bytea,
    unique (id, tenant)
) with (fillfactor = 80);
create index sessions_by_age on sessions (tenant, created_at, id);
create index sessions_by_thread on sessions (tenant, thread_id, created_at, id) where thread_id is not null;
create index sessions_by_bot on sessions (tenant, bot_id, created_at, id) where bot_id is not null;
create index sessions_open on sessions (tenant, created_at, id) where status = 'open';
create index sessions_by_close on sessions (closed_at) where closed_at is not null;

create table steps (
    id bigint generated always as identity,
    session_id uuid not null,
    tenant text not null,
    tool text not null,
    at timestamptz not null,
    duration_ms integer not null,
    url text not null,
    error text,
    screenshot_id uuid,
    primary key (session_id, id),
    -- With the tenant, because the check of a foreign key is not subject to row-level security.
    foreign key (session_id, tenant) references sessions (id, tenant) on delete cascade
);

create table files (
    id uuid primary key,
    tenant text not null,
    kind text not null check (kind in ('screenshot', 'file')),
    name text not null,
    content_type text not null,
    internal boolean not null,
    size bigint not null,
    created_at timestamptz not null default now(),
    bytes bytea not null
);
-- Pictures and archives do not compress, and trying is slow.
alter table files alter column bytes set storage external;
create index files_by_age on files (created_at);

create table profiles (
    tenant text not null,
    name text not null,
    size bigint not null,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now(),
    -- Encrypted.
    state bytea not null,
    primary key (tenant, name)
);

create table idempotency_keys (
    tenant text not null,
    key text not null,
    fingerprint bytea not null,
    node_id uuid not null,
    -- The one call that holds the key.
    attempt uuid,
    expires_at timestamptz not null,
    -- Null while the call runs. The reply is encrypted.
    status integer,
    reply bytea,
    primary key (tenant, key)
);
create index idempotency_keys_by_expiry on idempotency_keys (expires_at);

create function count_stored_bytes() returns trigger language plpgsql as $$
begin
    insert into tenants as t (tenant, stored_bytes)
    values (coalesce(new.tenant, old.tenant), coalesce(new.size, 0) - coalesce(old.size, 0))
    on conflict (tenant) do update set stored_bytes = t.stored_bytes + excluded.stored_bytes;
    return null;
end
$$;
create trigger counted after insert or update of size or delete on files
    for each row execute function count_stored_bytes();
create trigger counted after insert or update of size or delete on profiles
    for each row execute function count_stored_bytes();

-- Each waits for the tenant's other claims to commit and then counts afresh, so that a quota is exact under a race.
create function has_room_for_session(who text, default_limit integer) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(1, hashtext(who));
    return (select count(*) from sessions where tenant = who and status = 'open')
        < coalesce((select max_sessions from tenants where tenant = who), default_limit);
end
$$;

create function has_room_for_bytes(who text, more bigint, default_limit bigint) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(2, hashtext(who));
    return more <= 0 or coalesce(
        (select stored_bytes + more <= coalesce(max_stored_bytes, default_limit) from tenants where tenant = who),
        more <= default_limit);
end
$$;

-- The second wall: a connection sees the rows of the tenant that it entered for. It binds the tables' owner too.
do $$
declare
    name text;
begin
    foreach name in array array['tenants', 'sessions', 'steps', 'files', 'profiles', 'idempotency_keys'] loop
        execute format('alter table %I enable row level security, force row level security', name);
        execute format(
            $policy$create policy tenant_wall on %I using (
                tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
            )$policy$, name);
    end loop;
end
$$;
