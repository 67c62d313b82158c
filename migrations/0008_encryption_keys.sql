-- The keys that stored values may be encrypted with, by an id that reveals nothing of them. There are two during a
-- change of keys. A node that lacks one does not start.
create table encryption_keys (
    key_id bytea primary key
);
