-- An open session with a `parked_until` is parked: it is on no node, and expires then unless a call comes first.
alter table sessions
    add column is_resting boolean not null default false,
    add column parked_until timestamptz,
    -- What can be told of it without reading its checkpoint, as JSON.
    add column parked_summary text;
alter table tenants
    add column max_parked_sessions integer,
    add column parked_sessions integer not null default 0;

-- So that no number of parked sessions slows what concerns the others.
create index sessions_awake on sessions (tenant, created_at, id) where status = 'open' and parked_until is null;
create index sessions_parked on sessions (parked_until) where status = 'open' and parked_until is not null;

-- A parked session's checkpoint counts as stored bytes.
create function count_parked() returns trigger language plpgsql as $$
declare
    was boolean := coalesce(old.status = 'open' and old.parked_until is not null, false);
    is_now boolean := coalesce(new.status = 'open' and new.parked_until is not null, false);
begin
    insert into tenants as t (tenant, parked_sessions, stored_bytes)
    values (coalesce(new.tenant, old.tenant), is_now::integer - was::integer,
            case when is_now then octet_length(new.checkpoint) else 0 end
                - case when was then octet_length(old.checkpoint) else 0 end)
    on conflict (tenant) do update set parked_sessions = t.parked_sessions + excluded.parked_sessions,
                                       stored_bytes = t.stored_bytes + excluded.stored_bytes;
    return null;
end
$$;
create trigger parked_changed after update on sessions for each row
    when (old.parked_until is not null or new.parked_until is not null) execute function count_parked();
create trigger parked_deleted after delete on sessions for each row
    when (old.status = 'open' and old.parked_until is not null) execute function count_parked();

create or replace function has_room_for_session(who text, default_limit integer) returns boolean
language plpgsql as $$
begin
    perform pg_advisory_xact_lock(1, hashtext(who));
    return (select count(*) from sessions where tenant = who and status = 'open' and parked_until is null)
        < coalesce((select max_sessions from tenants where tenant = who), default_limit);
end
$$;

create function has_room_to_park(who text, default_limit integer) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(2, hashtext(who));
    return coalesce(
        (select parked_sessions < coalesce(max_parked_sessions, default_limit) from tenants where tenant = who),
        0 < default_limit);
end
$$;
