//! Saved logins, recovery, many nodes and the browser's download.

mod browser_death;
mod faults;
mod indexed_db;
mod install;
mod leases;
mod logins;
mod metrics;
mod nodes;
mod outage;
mod partitions;
mod pool;
pub mod processes;
mod profiles;
mod restarts;
pub mod shop;
mod storage_state;

use crate::support::*;

/// A caller with the scopes that these tests need, who is the same on every node.
pub fn caller(service: &Service) -> Client {
    service.client("acme").with_scopes(&["evaluate", "storage"])
}

/// A node that readies no context ahead of time, since most tests here start several.
pub fn lean_node(database: &Database) -> ServiceBuilder {
    Service::builder().database(database).env("TABYARD_WARM_CONTEXTS", "0")
}

/// What a node with these keys says as it refuses to start.
pub async fn refused_start(database: &Database, keys: &[(&str, &str)]) -> String {
    let serve = tabyard(&["serve"]).env("TABYARD_LISTEN", "127.0.0.1:0").env("DATABASE_URL", database.url());
    let serve =
        keys.iter().fold(serve.env("TABYARD_JWT_SECRET", JWT_SECRET), |serve, (name, key)| serve.env(name, key));
    let output = serve.output().await;
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!output.status.success() && message.contains("TABYARD_ENCRYPTION_KEY"), "{message}");
    assert!(keys.iter().all(|(_, key)| !message.contains(key)), "{message}");
    message
}

/// The same session, reached through another node.
pub fn through(session: &Session, service: &Service) -> Session {
    Session { id: session.id.clone(), client: session.client.at(&service.url), opened: session.opened.clone() }
}

/// The address of the node that has the session.
async fn owner(database: &Database, session_id: &str) -> String {
    let join = "select nodes.url from sessions left join nodes on nodes.id = node_id";
    database.value(&format!("{join} where sessions.id = '{session_id}'")).await
}

/// Returns once all that the session has done so far is in its checkpoint, which shows by a mark that adds to its size.
async fn checkpointed(database: &Database, session: &Session) {
    let query = format!("select length(checkpoint) from sessions where id = '{}'", session.id);
    let size = async || database.value(&query).await.parse::<usize>().unwrap();
    let before = size().await;
    session.evaluate("void (sessionStorage.mark += 'x'.repeat(10000))").await;
    until("a checkpoint", async || size().await > before + 9000).await;
}

fn browser_path() -> std::path::PathBuf {
    let names = ["chromium-headless-shell", "chromium", "google-chrome"];
    let given = std::env::var_os("TABYARD_CHROMIUM").map(Into::into);
    given.or_else(|| names.into_iter().find_map(|name| which::which(name).ok())).expect("a browser is installed")
}

fn was_restored(reply: &Reply) -> bool {
    reply.list("events").iter().any(|event| event["type"] == "restored")
}
