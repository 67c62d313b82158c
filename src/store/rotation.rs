//! Encrypts anew, with the current key, what the old key sealed.

use sqlx::{query, query_as};
use uuid::Uuid;

use super::{Maintenance, vault::Binding};
use crate::contract::Result;

/// A column of sealed values.
struct Column {
    kind: &'static str,
    /// Gives the tenant, the name and the value of the row after `$1` and `$2`.
    next: &'static str,
    /// Sets `$4`, unless the value has changed from the one that starts with `$3`.
    replace: &'static str,
}

macro_rules! by_name {
    ($kind:literal, $table:literal, $name:literal, $column:literal) => {
        Column {
            kind: $kind,
            next: concat!(
                "select tenant, ",
                $name,
                ", ",
                $column,
                " from ",
                $table,
                " where (tenant, ",
                $name,
                ") > ($1, $2) and ",
                $column,
                " is not null order by 1, 2 limit 1"
            ),
            replace: concat!(
                "update ",
                $table,
                " set ",
                $column,
                " = $4 where tenant = $1 and ",
                $name,
                " = $2 and substring(",
                $column,
                " for length($3)) = $3"
            ),
        }
    };
}

/// A step is named by its session's id and its own, and bound to the first.
macro_rules! of_steps {
    ($column:literal) => {
        Column {
            kind: "step",
            next: concat!(
                "select tenant, session_id || '/' || id, ", $column, " from steps where $1 is not null and ", $column,
                " is not null and (session_id, id) > (split_part($2, '/', 1)::uuid, ('0' || split_part($2, '/', 2))::bigint)
                 order by session_id, id limit 1"
            ),
            replace: concat!(
                "update steps set ", $column, " = $4 where tenant = $1 and session_id = split_part($2, '/', 1)::uuid
                 and id = split_part($2, '/', 2)::bigint and substring(", $column, " for length($3)) = $3"
            ),
        }
    };
}

const COLUMNS: [Column; 7] = [
    by_name!("secret", "secrets", "name", "sealed"),
    by_name!("profile", "profiles", "name", "state"),
    by_name!("reply", "idempotency_keys", "key", "reply"),
    by_name!("request", "idempotency_keys", "key", "sealed_digest"),
    Column {
        kind: "session",
        next: "select tenant, id::text, checkpoint from sessions
               where $1 is not null and id > $2::uuid and checkpoint is not null order by sessions.id limit 1",
        replace: "update sessions set checkpoint = $4
                  where tenant = $1 and id = $2::uuid and substring(checkpoint for length($3)) = $3",
    },
    of_steps!("record"),
    of_steps!("shown"),
];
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
                let bound = name.split_once('/').filter(|_| kind == "step").map_or(&*name, |(session, _)| session);
                let binding = Binding { tenant: &tenant, kind, name: bound };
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
}
