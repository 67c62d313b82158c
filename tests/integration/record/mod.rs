//! What a session's timeline says of a run, and how that run is repeated.

mod changed_rows;
mod changed_runs;
mod changed_values;
mod failures;
mod replay;
mod steps;

use crate::support::*;

async fn timeline(session: &Session) -> Reply {
    session.client.get(&format!("{}/timeline", session.path())).await.ok()
}

async fn script(session: &Session) -> Reply {
    session.client.get(&format!("{}/script", session.path())).await.ok()
}

async fn replay(session: &Session, script: &Reply, variables: Value) -> Reply {
    session.call("act", json!({ "commands": script["commands"], "variables": variables })).await
}

/// The queries that a site got at this path.
fn queries(site: &Site, path: &str) -> Vec<String> {
    site.requests_to(path).into_iter().map(|seen| seen.query).collect()
}
