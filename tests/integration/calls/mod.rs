//! What a call's reply may and may not change, beside watchers, outages and the session's own upkeep.

mod outcomes;
mod overload;
mod seen;
mod upkeep;

use crate::support::*;

/// Makes Postgres fail as it does when it goes away, for one kind of statement such as `insert on steps`.
async fn fail_every(database: &Database, statement: &str) {
    let function =
        "create or replace function fail() returns trigger language plpgsql as 'begin raise admin_shutdown; end'";
    database.sql(&format!("{function}; create trigger failing before {statement} execute function fail()")).await;
}

async fn stop_failing(database: &Database) {
    database.sql("drop function fail cascade").await;
}

fn lean_service() -> ServiceBuilder {
    Service::builder().env("TABYARD_WARM_CONTEXTS", "0")
}
