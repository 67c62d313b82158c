//! Which encryption keys the stored values need. A node that lacks one would write over what it cannot read.

use anyhow::ensure;
use sqlx::{Connection, PgConnection, query, query_scalar, raw_sql};

use super::{sealed_columns::can_open_samples, vault::Vault};

/// Names the key of a database from before keys were recorded.
const UNRECORDED: &str = "unrecorded";
const NAME_BYTES: usize = 6;

/// Fails unless the node has every key that is in use, and records its own as in use.
pub(super) async fn join(connection: &mut PgConnection, vault: &Vault) -> anyhow::Result<()> {
    let mut transaction = connection.begin().await?;
    // Of two nodes that start together, the second must see the key of the first.
    raw_sql("lock table encryption_keys").execute(&mut *transaction).await?;
    // Nodes of an earlier release record their key only with their lease.
    let in_use = "select key_id from encryption_keys
                  union select key_id from nodes where lease_until > now() and key_id is not null";
    let in_use: Vec<Vec<u8>> = query_scalar(in_use).fetch_all(&mut *transaction).await?;
    let (held, lacked): (Vec<_>, Vec<_>) = in_use.iter().partition(|id| vault.has_key(id));
    let mut missing: Vec<_> = lacked.iter().map(|id| hex::encode(id.get(..NAME_BYTES).unwrap_or(id))).collect();
    if in_use.is_empty() && !can_open_samples(&mut transaction, vault).await? {
        missing.push(UNRECORDED.into());
    }
    missing.retain(|name| !vault.is_given_up(name));
    ensure!(
        missing.is_empty(),
        "the database is encrypted with a key that is neither TABYARD_ENCRYPTION_KEY nor TABYARD_OLD_ENCRYPTION_KEY. \
         Check them against the other nodes'. If that key is lost for good, TABYARD_LOST_ENCRYPTION_KEYS={} gives up \
         the secrets, profiles and sessions that need it",
        missing.join(",")
    );
    let kept: Vec<_> = held.into_iter().cloned().chain([vault.key_id()]).collect();
    query("delete from encryption_keys where key_id <> all($1)").bind(&kept).execute(&mut *transaction).await?;
    let record = query("insert into encryption_keys select unnest($1::bytea[]) on conflict do nothing");
    record.bind(&kept).execute(&mut *transaction).await?;
    Ok(transaction.commit().await?)
}
