//! The probes.

use std::sync::Arc;

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
    },
    contract::Result,
    node::upkeep,
};

#[derive(Serialize, ToSchema)]
struct Ready {
    /// It refuses some work for lack of processor or memory, and no other node has room.
    overloaded: bool,
}

/// Check that the process is alive
///
/// It answers even while Postgres or the browser is down.
#[utoipa::path(get, path = "/healthz", tag = "Health", responses((status = 200, body = Done)))]
pub async fn healthz() -> Answer {
    success(Done {})
}

/// Check that the node can take calls
///
/// It can when it reaches Postgres, has a browser, and has the keys of its identity provider, if one is set. An overloaded
/// node says that it cannot while another has room.
#[utoipa::path(get, path = "/readyz", tag = "Health", responses((status = 200, body = Ready)))]
pub async fn readyz(State(app): State<Arc<App>>) -> Result<Answer> {
    app.verifier.check_ready().await?;
    upkeep::check_ready(&app.node).await.map(|overloaded| success(Ready { overloaded }))
}
