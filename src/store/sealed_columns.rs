//! Where sealed values are stored, and what each is bound to.

use sqlx::{PgConnection, query_as};
use uuid::Uuid;

use super::vault::{Binding, Vault};

/// A column of sealed values.
pub(super) struct Column {
    pub kind: &'static str,
    /// Gives the tenant, the name and the value of the row after `$1` and `$2`.
    pub next: &'static str,
    /// Sets `$4`, unless the value has changed from the one that starts with `$3`.
    pub replace: &'static str,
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

pub(super) const COLUMNS: [Column; 9] = [
    by_name!("secret", "secrets", "name", "sealed"),
    by_name!("profile", "profiles", "name", "state"),
    by_name!("reply", "idempotency_keys", "key", "reply"),
    by_name!("request", "idempotency_keys", "key", "sealed_digest"),
    by_name!("approval", "approvals", "id::text", "body"),
    Column {
        kind: "session",
        next: "select tenant, id::text, checkpoint from sessions
               where $1 is not null and id > $2::uuid and checkpoint is not null order by sessions.id limit 1",
        replace: "update sessions set checkpoint = $4
                  where tenant = $1 and id = $2::uuid and substring(checkpoint for length($3)) = $3",
    },
    of_steps!("record"),
    of_steps!("shown"),
    Column {
        kind: "webhook",
        next: "select tenant, '', sealed from webhooks where tenant > $1 and $2 is not null order by tenant limit 1",
        replace: "update webhooks set sealed = $4 where tenant = $1 and $2 = '' and substring(sealed for length($3)) = $3",
    },
];

/// Whether the first value of some column opens, or nothing is stored yet.
pub(super) async fn can_open_samples(connection: &mut PgConnection, vault: &Vault) -> sqlx::Result<bool> {
    let mut is_empty = true;
    for Column { kind, next, .. } in COLUMNS {
        let first = query_as::<_, (String, String, Vec<u8>)>(next).bind("").bind(Uuid::nil().to_string());
        let Some((tenant, name, sealed)) = first.fetch_optional(&mut *connection).await? else { continue };
        if vault.open(&binding_of(&tenant, kind, &name), &sealed).is_ok() {
            return Ok(true);
        }
        is_empty = false;
    }
    Ok(is_empty)
}

pub(super) fn binding_of<'a>(tenant: &'a str, kind: &'a str, name: &'a str) -> Binding<'a> {
    Binding { tenant, kind, name: name.split_once('/').filter(|_| kind == "step").map_or(name, |(session, _)| session) }
}
