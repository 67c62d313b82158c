//! Encrypts anew, with the current key, what the old key sealed.

use sqlx::{query, query_as};
use uuid::Uuid;

use super::{
    Maintenance,
    sealed_columns::{COLUMNS, Column, binding_of},
};
use crate::contract::Result;

/// The version and the nonce, which is new with each write.
const PREFIX_BYTES: usize = 25;

#[derive(Default)]
pub struct Rotated {
    /// How many values were found under the old key.
    pub old: usize,
    /// How many open with neither key. They are left as they are.
    pub unreadable: usize,
}

impl Maintenance<'_> {
    pub fn has_old_key(&self) -> bool {
        self.settings.vault.has_old_key()
    }

    /// Whether every live node seals with this node's key. One that does not might be unable to open what it seals.
    pub async fn do_keys_agree(&self) -> Result<bool> {
        let others = query_as("select 1 from nodes where lease_until > now() and key_id is distinct from $1 limit 1");
        Ok(self.queries.first::<(i32,)>(others.bind(self.settings.vault.key_id())).await?.is_none())
    }

    /// Goes through all values once, holding one at a time. Several nodes may do so at once.
    pub async fn rotate(&self) -> Result<Rotated> {
        let (vault, queries, mut rotated) = (&self.settings.vault, self.queries.bulk(), Rotated::default());
        for Column { kind, next, replace } in COLUMNS {
            let (mut tenant, mut name) = (String::new(), Uuid::nil().to_string());
            while let Some(row) = queries.first(query_as(next).bind(&tenant).bind(&name)).await? {
                let sealed: Vec<u8>;
                (tenant, name, sealed) = row;
                let binding = binding_of(&tenant, kind, &name);
                if vault.is_current(&binding, &sealed) {
                    continue;
                }
                let Ok(plain) = vault.open(&binding, &sealed) else {
                    rotated.unreadable += 1;
                    continue;
                };
                let replace = query(replace).bind(&tenant).bind(&name).bind(sealed.get(..PREFIX_BYTES));
                queries.run(replace.bind(vault.seal(&binding, &plain)?)).await?;
                rotated.old += 1;
            }
        }
        Ok(rotated)
    }

    /// Lets nodes start without the old key, once nothing is sealed with it.
    pub async fn retire_old_key(&self) -> Result<()> {
        let retire = query(
            "with own as (insert into encryption_keys values ($1) on conflict do nothing)
             delete from encryption_keys where key_id = $2 and key_id <> $1
               and not exists (select from nodes where key_id = $2 and lease_until > now())",
        );
        let vault = &self.settings.vault;
        self.queries.run(retire.bind(vault.key_id()).bind(vault.old_key_id())).await.map(drop)
    }
}
