-- Triggers write the events and the ledger. So both are in the transaction of the change that they tell of, whichever
-- statement makes it, and also when a node of an earlier release does.

alter table sessions add column if not exists label text;
-- The session whose page downloaded it.
alter table files add column download_of uuid;
-- What the session's pages have sent and received since that was last counted.
alter table steps add column network_bytes bigint;

create table events (
    id uuid primary key default gen_random_uuid(),
    tenant text not null,
    -- Its place in the feed. Null until `place_events` has seen it committed.
    position bigint,
    at timestamptz not null default clock_timestamp(),
    type text not null,
    -- No foreign key: an event may outlast its session.
    session_id uuid not null,
    internal boolean not null,
    details jsonb not null
);
create sequence event_positions;
create index events_in_order on events (tenant, position);
create index events_by_age on events (at);

create table webhooks (
    tenant text primary key,
    -- Encrypted: the URL and the secret.
    sealed bytea not null,
    -- Changes with them, so that a late answer from an earlier URL is not held against this one.
    revision uuid not null,
    -- Whether it was set with the `internal` scope.
    internal boolean not null,
    is_disabled boolean not null default false,
    last_failure text,
    last_failure_at timestamptz
);

-- The outbox: the events that a webhook has yet to take.
create table deliveries (
    event_id uuid primary key references events on delete cascade,
    tenant text not null references webhooks on delete cascade,
    attempts integer not null default 0,
    due_at timestamptz not null default clock_timestamp()
);
create index deliveries_due on deliveries (tenant, due_at);

-- The ledger's counts. A call only adds a row, so no two calls wait for each other. Old rows are summed up.
create table usage_counts (
    tenant text not null,
    at timestamptz not null default now(),
    bot_id text,
    label text,
    sessions bigint not null default 0,
    calls bigint not null default 0,
    network_bytes bigint not null default 0,
    is_sum boolean not null default false
);
create index usage_counts_by_time on usage_counts (tenant, at);
create index usage_counts_by_age on usage_counts (is_sum, at);

-- The ledger's times: a row for each stretch in which a session was awake, or parked.
create table usage_spans (
    tenant text not null,
    session_id uuid not null,
    bot_id text,
    label text,
    is_parked boolean not null,
    began_at timestamptz not null,
    ended_at timestamptz not null default 'infinity'
);
create index usage_spans_by_end on usage_spans (tenant, ended_at);
create index usage_spans_by_age on usage_spans (ended_at);
create index usage_spans_running on usage_spans (session_id) where ended_at = 'infinity';

do $$
declare
    name text;
begin
    foreach name in array array['events', 'webhooks', 'deliveries', 'usage_counts', 'usage_spans'] loop
        execute format('alter table %I enable row level security, force row level security', name);
        execute format(
            $policy$create policy tenant_wall on %I using (
                tenant = current_setting('tabyard.tenant', true) or current_setting('tabyard.maintenance', true) = 'on'
            )$policy$, name);
    end loop;
end
$$;

-- The one way to make an event. Its texts have lost their session's secrets already. Here they lose the token of a
-- share, a task or a cdp_url, which an agent may have quoted.
create function add_event(session uuid, kind text, more jsonb) returns void language plpgsql as $$
begin
    with event as (
        insert into events (tenant, type, session_id, internal, details)
        select tenant, kind, id, internal, regexp_replace(
                   jsonb_strip_nulls(jsonb_build_object('thread_id', thread_id, 'bot_id', bot_id, 'label', label) || more)::text,
                   '(share_|task_|/cdp/)[0-9a-f]{48,}', '\1[redacted]', 'g')::jsonb
        from sessions where id = session
        returning id, tenant, internal
    )
    insert into deliveries (event_id, tenant)
    select event.id, tenant from event join webhooks using (tenant)
    where not is_disabled and (webhooks.internal or not event.internal)
    -- A webhook that is being deleted would otherwise fail the change that the event tells of.
    for key share of webhooks;
end
$$;

-- A number drawn at the insert could commit after a higher one, which a reader's cursor has passed by then. So readers
-- number the events that have committed, one reader at a time, and no writer waits.
create function place_events(who text) returns void language plpgsql as $$
begin
    if exists (select from events where tenant = who and position is null) then
        perform pg_advisory_xact_lock(11, hashtext(who));
        with placed as materialized (
            select id, nextval('event_positions') as position
            from (select id from events where tenant = who and position is null order by at limit 5000) as oldest
        )
        update events set position = placed.position from placed where events.id = placed.id;
    end if;
end
$$;

create function tell_of_session() returns trigger language plpgsql as $$
begin
    perform add_event(new.id, tg_argv[0], case tg_argv[0]
        when 'needs_human' then jsonb_build_object('message', new.help_message)
        when 'handed_back' then jsonb_build_object('note', new.help_note)
        when 'session_closed' then jsonb_build_object('close_reason', new.close_reason)
    end);
    return null;
end
$$;
create trigger help_wanted after update of help_message on sessions for each row
    when (new.status = 'open' and new.is_help_wanted and new.help_message is distinct from old.help_message)
    execute function tell_of_session('needs_human');
-- Revoking a share also ends its control, but sets no note.
create trigger handed_back after update of help_note on sessions for each row
    when (new.status = 'open' and not new.is_help_wanted and (old.is_help_wanted or old.control_holder is not null))
    execute function tell_of_session('handed_back');
create trigger closed after update of status on sessions for each row
    when (old.status = 'open' and new.status = 'closed') execute function tell_of_session('session_closed');

create function tell_of_download() returns trigger language plpgsql as $$
begin
    perform add_event(new.download_of, 'download', jsonb_build_object('file_id', new.id, 'name', new.name, 'size', new.size));
    return null;
end
$$;
create trigger downloaded after insert on files for each row
    when (new.download_of is not null) execute function tell_of_download();

create function tell_of_approval() returns trigger language plpgsql as $$
begin
    perform add_event(new.session_id, 'approval_needed',
                      jsonb_build_object('approval_id', new.id, 'method', new.method, 'url', new.url));
    return null;
end
$$;
create trigger held after insert on approvals for each row execute function tell_of_approval();

create function count_step() returns trigger language plpgsql as $$
begin
    insert into usage_counts (tenant, bot_id, label, sessions, calls, network_bytes)
    select tenant, bot_id, label, (new.tool in ('open', 'fetch') and new.error is null)::integer,
           (new.actor is distinct from 'system')::integer, coalesce(new.network_bytes, 0)
    from sessions where id = new.session_id;
    return null;
end
$$;
create trigger used after insert on steps for each row
    when (new.actor is distinct from 'system' or new.network_bytes > 0) execute function count_step();

create function count_time() returns trigger language plpgsql as $$
declare
    moment timestamptz := coalesce(new.closed_at, case when tg_op = 'INSERT' then new.created_at else clock_timestamp() end);
begin
    if tg_op = 'UPDATE' then
        -- One that is on no live node may be closed long after it expired, as when all nodes were down.
        if new.status = 'closed' and not exists (select from nodes where id = old.node_id and lease_until > now()) then
            moment := least(moment, old.ends_at, old.last_used_at + make_interval(secs => old.idle_timeout_s));
        end if;
        update usage_spans set ended_at = greatest(began_at, moment) where session_id = new.id and ended_at = 'infinity';
    end if;
    if new.status = 'open' then
        insert into usage_spans (tenant, session_id, bot_id, label, is_parked, began_at)
        values (new.tenant, new.id, new.bot_id, new.label, new.parked_until is not null, moment);
    end if;
    return null;
end
$$;
create trigger time_began after insert on sessions for each row execute function count_time();
create trigger time_changed after update of status, parked_until on sessions for each row
    when (old.status <> new.status or (old.parked_until is null) <> (new.parked_until is null))
    execute function count_time();
insert into usage_spans (tenant, session_id, bot_id, label, is_parked, began_at)
select tenant, id, bot_id, label, parked_until is not null, now() from sessions where status = 'open';

-- So that the operator's list also has a tenant that stores no bytes.
create function list_tenant() returns trigger language plpgsql as $$
begin
    -- The look comes first, since a conflict would wait for whoever is changing the row.
    insert into tenants (tenant) select new.tenant where not exists (select from tenants where tenant = new.tenant)
    on conflict do nothing;
    return null;
end
$$;
create trigger listed after insert on sessions for each row execute function list_tenant();
create trigger listed after insert on webhooks for each row execute function list_tenant();
insert into tenants (tenant) select distinct tenant from sessions on conflict do nothing;
