//! Secrets, as bytes that are encrypted on their way in.

use sqlx::{query, query_as};

use super::{TenantStore, storable, vault::Binding};
use crate::contract::Result;

const MAX_LISTED: i64 = 10_000;

/// A secret's name, its origins and its fields' names.
type Listed = (String, Vec<String>, Vec<String>);

impl TenantStore<'_> {
    pub async fn secrets(&self) -> Result<Vec<Listed>> {
        let all = query_as("select name, origins, fields from secrets where tenant = $1 order by name limit $2");
        self.queries.all(all.bind(self.tenant).bind(MAX_LISTED)).await
    }

    pub async fn secret(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let stored = query_as("select sealed from secrets where tenant = $1 and name = $2");
        let sealed: Option<(Vec<u8>,)> = self.queries.first(stored.bind(self.tenant).bind(storable(name))).await?;
        sealed.map(|(sealed,)| self.settings.vault.open(&self.secret_binding(name), &sealed)).transpose()
    }

    /// Those of the named secrets that exist.
    pub async fn secrets_named(&self, names: &[String]) -> Result<Vec<Vec<u8>>> {
        let stored = query_as("select name, sealed from secrets where tenant = $1 and name = any($2) order by name");
        let found: Vec<(String, Vec<u8>)> = self.queries.all(stored.bind(self.tenant).bind(names)).await?;
        found.iter().map(|(name, sealed)| self.settings.vault.open(&self.secret_binding(name), sealed)).collect()
    }

    pub async fn put_secret(&self, name: &str, origins: &[String], fields: &[String], plain: &[u8]) -> Result<()> {
        let put = query(
            "insert into secrets (tenant, name, origins, fields, size, sealed)
             select $1, $2, $3, $4, length($5), $5 where has_room_for_bytes(
                 $1, length($5) - coalesce((select size from secrets where tenant = $1 and name = $2), 0), $6)
             on conflict (tenant, name) do update set origins = $3, fields = $4, size = length($5), sealed = $5",
        );
        let put = (put.bind(self.tenant).bind(name).bind(origins).bind(fields))
            .bind(self.settings.vault.seal(&self.secret_binding(name), plain)?)
            .bind(self.settings.default_quota.max_stored_bytes);
        if self.queries.run(put).await? { Ok(()) } else { Err(self.storage_full(plain.len()).await) }
    }

    pub async fn delete_secret(&self, name: &str) -> Result<bool> {
        let delete = query("delete from secrets where tenant = $1 and name = $2");
        self.queries.run(delete.bind(self.tenant).bind(storable(name))).await
    }

    fn secret_binding<'a>(&'a self, name: &'a str) -> Binding<'a> {
        Binding { tenant: self.tenant, kind: "secret", name }
    }
}
