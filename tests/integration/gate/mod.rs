//! `writes: deny` and `writes: ask`. What arrived is always checked at the site.

mod asking;
mod denying;
mod every_way;
mod lasting;

use std::collections::HashMap;

use axum::{Router, extract::Query, response::Redirect, routing::any};

use crate::support::*;

async fn site() -> Site {
    let pass = async |Query(query): Query<HashMap<String, String>>| Redirect::temporary(&query["to"]);
    let routes = Router::new().route("/pass", any(pass)).route("/graphql", any("{}")).route("/write/{way}", any("ok"));
    Site::builder().routes(routes).folder("tests/integration/gate/site").start().await
}

async fn open_desk(client: &Client, site: &Site, mut options: Value) -> Session {
    options["url"] = site.url("/desk.html").into();
    client.open_with(options).await
}

/// The one write that the tenant's sessions hold, once there is exactly one.
async fn held(client: &Client) -> Value {
    let only = async || match client.with_scopes(&["approve"]).get("/v1/approvals").await.ok().list("approvals") {
        [only] => Some(only.clone()),
        _ => None,
    };
    eventually("one held write", only).await
}

fn path_of(approval: &Value) -> String {
    format!("/v1/approvals/{}", approval["approval_id"].as_str().unwrap())
}

async fn answer(client: &Client, approval: &Value, approve: bool) -> Reply {
    client.with_scopes(&["approve"]).post(&path_of(approval), json!({ "approve": approve, "note": "Seen" })).await
}

async fn wait_for_outcome(session: &Session) -> Reply {
    session.call("act", json!({ "commands": [{ "action": "wait", "ms": 100_000 }] })).await
}
