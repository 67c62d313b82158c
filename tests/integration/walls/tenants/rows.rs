//! Row-level security, the wall that stands if a query forgets its tenant.

use sqlx::{AssertSqlSafe, PgConnection, query, query_scalar, raw_sql};

use super::Belongings;
use crate::support::{Database, Service, project_path};
use crate::walls::target;

const WARNING: &str = "row-level security does not bind it";
/// The tables that hold nothing of any tenant.
const SHARED_TABLES: [&str; 3] = ["_sqlx_migrations", "encryption_keys", "nodes"];

async fn tenants_in(connection: &mut PgConnection, table: &str) -> Vec<String> {
    let unfiltered = AssertSqlSafe(format!("select distinct tenant from {table} order by 1"));
    query_scalar(unfiltered).fetch_all(connection).await.unwrap()
}

async fn rows_changed(connection: &mut PgConnection, statement: String) -> Result<u64, String> {
    let outcome = raw_sql(AssertSqlSafe(statement)).execute(connection).await;
    outcome.map(|done| done.rows_affected()).map_err(|error| error.to_string())
}

#[tokio::test]
async fn a_query_without_a_tenant_filter_reaches_only_the_tenant_that_it_entered_for() {
    let site = target::site().start().await;
    let service = Service::builder().env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let own = Belongings::of(&service.client("own"), &site, "first").await;
    let other = Belongings::of(&service.client("other"), &site, "second").await;
    let database = service.database();
    // These last only while a file is being stored.
    let parts = "select gen_random_uuid(), 1, tenant, '' from tenants";
    database.sql(&format!("insert into file_parts (file_id, position, tenant, bytes) {parts}")).await;
    let mut tables = database.sql("select tablename from pg_tables where schemaname = 'public'").await.concat();
    tables.retain(|table| !SHARED_TABLES.contains(&table.as_str()));
    assert!(tables.contains(&"sessions".to_owned()));

    let (mut unentered, mut entered) = (database.connect_as_owner().await, database.connect_as_owner().await);
    query("select set_config('tabyard.tenant', 'own', false)").execute(&mut entered).await.unwrap();
    for table in &tables {
        assert_eq!(database.value(&format!("select count(distinct tenant) from {table}")).await, "2", "{table}");
        assert_eq!(tenants_in(&mut unentered, table).await, [""; 0], "{table}");
        assert_eq!(tenants_in(&mut entered, table).await, ["own"], "{table}");
        assert_eq!(rows_changed(&mut entered, format!("delete from {table} where tenant = 'other'")).await, Ok(0));
        let handed_over = rows_changed(&mut entered, format!("update {table} set tenant = 'third'")).await;
        assert!(handed_over.as_ref().is_err_and(|error| error.contains("row-level")), "{table}: {handed_over:?}");
    }
    for (tenant, refusal) in [("other", "row-level security"), ("own", "foreign key")] {
        let columns = "session_id, tenant, tool, at, duration_ms, url";
        let step =
            format!("insert into steps ({columns}) values ('{}', '{tenant}', '', now(), 0, '')", other.session.id);
        assert!(rows_changed(&mut entered, step).await.unwrap_err().contains(refusal), "{tenant}");
    }

    // The service's own connections are bound, and are not on the maintenance path.
    let (client, file) = (&own.session.client, format!("/v1/files/{}", own.file_id));
    client.get(&file).await.ok();
    let only_maintenance = "current_setting('tabyard.maintenance') = 'on'";
    database.sql(&format!("create policy hidden on files as restrictive using ({only_maintenance})")).await;
    client.get(&file).await.refused("not_found");
    assert!(!service.logs().contains(WARNING));
}

#[tokio::test]
async fn a_role_that_would_pass_the_wall_gets_a_warning() {
    for attribute in ["superuser", "bypassrls"] {
        let database = Database::create().await;
        database.sql(&format!("alter role {} {attribute}", database.name)).await;
        let service = Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start().await;
        assert!(service.logs().contains(WARNING), "{attribute}");
    }
}

#[tokio::test]
async fn the_roles_of_the_private_cluster_and_the_compose_file_are_bound() {
    let mut private = Service::builder().without("DATABASE_URL").env("TABYARD_WARM_CONTEXTS", "0").start().await;
    private.stop().await;
    assert!(!private.logs().contains(WARNING));

    let [script, compose] = ["deploy/create-role.sql", "deploy/compose.yaml"]
        .map(|path| std::fs::read_to_string(project_path(path)).unwrap());
    assert!(compose.contains("postgres://tabyard:") && compose.contains("./create-role.sql:"));
    let server = Database::create().await;
    for statement in script.lines().filter(|line| line.starts_with("CREATE")) {
        server.sql(&statement.replace(":'password'", "'unused'")).await;
    }
    let database = Database { name: "tabyard".to_owned(), ..server };
    let service = Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start().await;
    assert!(!service.logs().contains(WARNING));
}
