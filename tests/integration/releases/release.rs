//! Starts today's service on the database that a release wrote.

use axum::Router;
use axum::http::{HeaderMap, header};
use axum::response::Html;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use hmac::{Hmac, Mac};
use sha2::Sha256;
use sqlx::AssertSqlSafe;

use crate::support::*;

const TENANT: &str = "acme";

pub struct Release {
    /// Its `replies.json`.
    pub then: Value,
    pub site: Site,
    pub client: Client,
    _service: Service,
    _database: Database,
}

impl Release {
    pub async fn start(number: u32) -> Self {
        let folder = format!("tests/releases/{number}");
        let read = |name: &str| std::fs::read_to_string(project_path(&folder).join(name)).unwrap();
        let then: Value = read("replies.json").parse().unwrap();
        let (site, database) = tokio::join!(site(&folder), Database::create());
        let dump = sqlx::raw_sql(AssertSqlSafe(read("database.sql")));
        dump.execute(&mut database.connect_as_owner().await).await.unwrap();
        move_in_time(&database, then["written_at"].as_str().unwrap()).await;
        move_site(&database, then["site"].as_str().unwrap(), &site.url("")).await;
        let service = Service::builder().database(&database).env("TABYARD_WARM_CONTEXTS", "0").start().await;
        Self { then, site, client: service.client(TENANT), _service: service, _database: database }
    }

    pub fn text(&self, field: &str) -> &str {
        self.then[field].as_str().unwrap()
    }

    /// Calls a tool of the session whose path is in that field of `replies.json`. It must succeed.
    pub async fn call(&self, session: &str, tool: &str, body: Value) -> Reply {
        self.client.post(&format!("{}/{tool}", self.text(session)), body).await.ok()
    }
}

/// It sets nothing by itself, so whatever it shows came from the database.
async fn site(folder: &str) -> Site {
    const SHOW: &str = "<script>document.write(`theme=${localStorage.theme} step=${sessionStorage.step} \
                        ${Intl.DateTimeFormat().resolvedOptions().timeZone} ${innerWidth}x${innerHeight}`)</script>";
    let page = axum::routing::get(async |headers: HeaderMap| {
        Html(format!("<p>{} {SHOW}", headers.get(header::COOKIE).map_or("", |cookies| cookies.to_str().unwrap())))
    });
    let routes = ["/", "/first", "/second"].iter().fold(Router::new(), |routes, path| routes.route(path, page.clone()));
    Site::builder().page("/sent", "Sent").routes(routes).folder(&format!("{folder}/pages")).start().await
}

/// Makes it as if it had been written just now, so that nothing has expired.
async fn move_in_time(database: &Database, written_at: &str) {
    let columns = "select table_name, column_name from information_schema.columns
                   where table_schema = 'public' and data_type = 'timestamp with time zone'";
    let update = |row: &Vec<String>| format!("update {0} set {1} = {1} + (now() - '{written_at}');", row[0], row[1]);
    database.sql(&database.sql(columns).await.iter().map(update).collect::<String>()).await;
}

/// The site has another port by now, and the encrypted values name the old one. Nothing else in them changes. This
/// opens them as the release did, so today's service must still read that format.
async fn move_site(database: &Database, from: &str, to: &str) {
    let master = <Hmac<Sha256> as hmac::KeyInit>::new_from_slice(ENCRYPTION_KEY.as_bytes()).unwrap();
    let key = master.chain_update("tabyard encryption").finalize().into_bytes();
    let cipher = XChaCha20Poly1305::new_from_slice(&key).unwrap();
    let columns = [
        ("sessions", "checkpoint", "session", "id"),
        ("profiles", "state", "profile", "name"),
        ("secrets", "sealed", "secret", "name"),
    ];
    let tables = database.sql("select tablename from pg_tables where schemaname = 'public'").await.concat();
    for (table, column, kind, name) in columns.into_iter().filter(|(table, ..)| tables.iter().any(|it| it == table)) {
        let filled = format!("select {name}, encode({column}, 'hex') from {table} where {column} is not null");
        for row in database.sql(&filled).await {
            let (binding, sealed) = ([TENANT, kind, &row[0]].join("\0"), hex::decode(&row[1]).unwrap());
            let (head, msg) = sealed.split_at(25);
            let (nonce, aad) = (head[1..].try_into().unwrap(), binding.as_bytes());
            let plain = String::from_utf8(cipher.decrypt(&nonce, Payload { msg, aad }).unwrap()).unwrap();
            let moved = cipher.encrypt(&nonce, Payload { msg: plain.replace(from, to).as_bytes(), aad }).unwrap();
            let (moved, id) = (hex::encode([head, &moved].concat()), &row[0]);
            let update = format!("update {table} set {column} = decode('{moved}', 'hex') where {name} = '{id}'");
            database.sql(&update).await;
        }
    }
}
