//! An empty database, owned by an ordinary role of its own.

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

use super::{postgres, unique};

#[derive(Clone, Debug)]
pub struct Database {
    /// The name of the database, and of its owner.
    pub name: String,
    /// The server's port on 127.0.0.1.
    pub port: u16,
}

impl Database {
    pub async fn create() -> Self {
        Self::create_at(postgres::port().await).await
    }

    pub(super) async fn create_at(port: u16) -> Self {
        let name = unique("test");
        let maintenance = Self { name: "postgres".to_owned(), port };
        maintenance.sql(&format!("CREATE ROLE {name} LOGIN")).await;
        maintenance.sql(&format!("CREATE DATABASE {name} OWNER {name}")).await;
        Self { name, port }
    }

    pub fn url(&self) -> String {
        self.url_through(self.port)
    }

    /// The URL by way of a relay on another loopback port.
    pub fn url_through(&self, port: u16) -> String {
        self.url_for(&self.name, port)
    }

    /// A connection as the service's own role, to which row-level security applies.
    pub async fn connect_as_owner(&self) -> PgConnection {
        PgConnection::connect(&self.url()).await.unwrap()
    }

    /// Holds the lock that each of the tenant's uploads needs, until the connection is closed.
    pub async fn block_uploads(&self, tenant: &str) -> PgConnection {
        let mut blocker = self.connect_as_owner().await;
        sqlx::query("select pg_advisory_lock(2, hashtext($1))").bind(tenant).execute(&mut blocker).await.unwrap();
        blocker
    }

    /// How many queries wait for that lock.
    pub async fn blocked_uploads(&self, tenant: &str) -> usize {
        let waiting = format!("select count(*) from pg_locks where objid = hashtext('{tenant}')::oid and not granted");
        self.value(&waiting).await.parse().unwrap()
    }

    /// Runs statements as the superuser. Every cell comes as text, and NULL as the empty string.
    pub async fn sql(&self, statements: &str) -> Vec<Vec<String>> {
        let mut connection = PgConnection::connect(&self.url_for(postgres::SUPERUSER, self.port)).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(statements.to_owned())).fetch_all(&mut connection).await;
        let rows = rows.unwrap_or_else(|error| panic!("{statements}: {error}"));
        connection.close().await.unwrap();
        rows.iter()
            .map(|row| {
                (0..row.len()).map(|at| row.get_unchecked::<Option<String>, _>(at).unwrap_or_default()).collect()
            })
            .collect()
    }

    /// The first cell of a query's first row.
    pub async fn value(&self, query: &str) -> String {
        self.sql(query).await.into_iter().flatten().next().unwrap_or_else(|| panic!("no row for {query}"))
    }

    fn url_for(&self, role: &str, port: u16) -> String {
        format!("postgres://{role}@127.0.0.1:{port}/{}?sslmode=disable", self.name)
    }
}
