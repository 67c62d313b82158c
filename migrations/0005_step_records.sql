alter table steps
    -- Null in the steps of earlier releases.
    add column actor text,
    -- Encrypted: what the step did and what came of it.
    add column record bytea,
    -- Encrypted: what its caller was shown. Its size counts as stored bytes.
    add column shown bytea,
    add column size bigint;
create index steps_shown on steps (at) where shown is not null;

create trigger counted_in after insert on steps for each row
    when (new.size is not null) execute function count_stored_bytes();
create trigger counted_out after update of size or delete on steps for each row
    when (old.size is not null) execute function count_stored_bytes();
