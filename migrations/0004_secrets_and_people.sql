create table secrets (
    tenant text not null,
    name text not null,
    -- For listing. What counts is the copy in `sealed`.
    origins text[] not null,
    fields text[] not null,
    size bigint not null,
    -- Encrypted.
    sealed bytea not null,
    primary key (tenant, name)
);
create trigger counted after insert or update of size or delete on secrets
    for each row execute function count_stored_bytes();

create table shares (
    id uuid primary key,
    tenant text not null,
    session_id uuid not null,
    token_hash bytea not null unique,
    may_control boolean not null,
    expires_at timestamptz not null,
    foreign key (session_id, tenant) references sessions (id, tenant) on delete cascade
);
create index shares_by_session on shares (session_id);
create index shares_by_expiry on shares (expires_at);

alter table secrets enable row level security, force row level security;
create policy tenant_wall on secrets using (
    tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
);
alter table shares enable row level security, force row level security;
create policy tenant_wall on shares using (
    tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
);

alter table sessions
    -- What the agent asked of a person. It stays until the agent has been told the outcome.
    add column help_message text,
    add column is_help_wanted boolean not null default false,
    add column help_note text,
    -- A person has control until then, unless that is renewed.
    add column control_holder text,
    add column control_until timestamptz;
create index sessions_wanting_help on sessions (tenant, created_at, id) where is_help_wanted and status = 'open';

-- Tells apart the keys with which nodes encrypt, and reveals nothing of them.
alter table nodes add column key_id bytea;

-- A hash of the request, encrypted. Unlike `fingerprint`, it can be carried over to a new key.
alter table idempotency_keys add column sealed_digest bytea;
