-- A hash of the token in the session's cdp_url.
alter table sessions add column devtools_token_hash bytea;
create unique index sessions_by_devtools_token on sessions (devtools_token_hash) where devtools_token_hash is not null;
