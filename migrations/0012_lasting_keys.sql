-- A key is remembered for longer than its reply. Earlier releases leave this null, and delete both together.
alter table idempotency_keys add column reply_expires_at timestamptz;
create index idempotency_keys_with_replies on idempotency_keys (reply_expires_at) where reply is not null;
