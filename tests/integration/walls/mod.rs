//! The walls between tenants, and between pages and the network.

mod bodies;
mod connections;
mod database_shares;
mod egress;
mod forging;
mod idempotency;
mod promises;
mod quotas;
mod stored;
mod target;
mod tenants;
mod token;

use reqwest::multipart::{Form, Part};

use crate::support::{Client, Database, Reply, Value, json};

/// The installed browsers: the headless shell and full Chromium treat requests differently.
async fn browser_ids(client: &Client) -> Vec<String> {
    let listed = client.get("/v1/browsers").await.ok();
    assert!(!listed.list("browsers").is_empty());
    listed.list("browsers").iter().map(|browser| browser["browser_id"].as_str().unwrap().to_owned()).collect()
}

async fn upload(client: &Client, name: &str, bytes: Vec<u8>) -> Reply {
    let form = Form::new().part("file", Part::bytes(bytes).file_name(name.to_owned()));
    Reply::of(client.request(reqwest::Method::POST, "/v1/files").multipart(form)).await
}

/// An OpenAPI operation's example body, or null. Whatever URL it names, it stays on the service itself.
fn example_body(operation: &Value) -> Value {
    let mut body = operation["requestBody"]["content"]["application/json"]["example"].clone();
    if let Some(url) = body.get_mut("url") {
        *url = json!("/healthz");
    }
    body
}

/// Every row of every table as text, with its bytes readable.
pub async fn everything_stored(database: &Database) -> String {
    let tables = database.sql("select tablename from pg_tables where schemaname = 'public'").await.concat();
    let selects: String = tables.iter().map(|table| format!("select * from {table};")).collect();
    database.sql(&format!("set bytea_output = escape; {selects}")).await.concat().join("\n")
}
