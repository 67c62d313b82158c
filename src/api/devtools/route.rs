//! Accepts a client's handshake here, or at the node that has its session.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Body,
    extract::{Path, Request, State},
    http::HeaderMap,
    response::Response,
    routing::get,
};
use serde::Serialize;
use tokio::time::{Instant, interval_at};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use super::{socket, tunnel};
use crate::{
    api::{
        app::App,
        call::{FORWARDED, OWNER_CHECK_PERIOD, TAKE_OVER_PATIENCE, unreachable_owner},
    },
    contract::{Error, Result},
    node::{BROWSER_PATH, DEVTOOLS_PATH, Located, devtools_url, directory},
    session::{DevToolsClient, Session},
};

pub fn router() -> Router<Arc<App>> {
    let address = format!("{DEVTOOLS_PATH}{BROWSER_PATH}/{{token}}");
    Router::new()
        .route(&address, get(connect))
        .route(&format!("{address}/json/version"), get(describe))
        .route(&format!("{address}/json/version/"), get(describe))
        // The sessions that release 2 stored have given out this form.
        .route(&format!("{DEVTOOLS_PATH}/{{token}}"), get(connect))
}

#[derive(Serialize)]
struct Version {
    #[serde(rename = "Protocol-Version")]
    protocol: &'static str,
    #[serde(rename = "webSocketDebuggerUrl")]
    address: String,
}

/// A client that is given the address with `http` asks here first.
async fn describe(State(app): State<Arc<App>>, Path(token): Path<String>, headers: HeaderMap) -> Result<Json<Version>> {
    app.guests.admit_devtools_client(&token).await?;
    Ok(Json(Version { protocol: "1.3", address: devtools_url(&app.public_origin.for_request(&headers), &token) }))
}

async fn connect(State(app): State<Arc<App>>, Path(token): Path<String>, mut request: Request) -> Result<Response> {
    let no_handshake =
        |_| Error::invalid("This is a WebSocket address. Give it to connectOverCDP or puppeteer.connect.");
    let accepted = create_response_with_body(&request, Body::empty).map_err(no_handshake)?;
    let (id, caller) = app.guests.admit_devtools_client(&token).await?;
    tracing::Span::current().record("tenant", &caller.tenant).record("session", id.to_string());
    let (upgrade, (head, _)) = (hyper::upgrade::on(&mut request), request.into_parts());
    let started = Instant::now();
    let mut checks = interval_at(started + OWNER_CHECK_PERIOD, OWNER_CHECK_PERIOD);
    let session = loop {
        match directory::locate(&app.node, &caller, id).await? {
            Located::Here(session) => break session,
            Located::Orphaned(found) | Located::Parked(found) => {
                if let Some(session) = directory::take_over(&app.node, &caller.tenant, id, found).await? {
                    break session;
                }
            }
            Located::Elsewhere(..) if head.headers.contains_key(FORWARDED) => return Err(unreachable_owner()),
            Located::Elsewhere(owner, _) => {
                if let Some(response) = app.dispatcher.peers().shake_hands(&owner, &head).await {
                    return tunnel::join(&app.calls, upgrade, response, accepted).await;
                }
            }
        }
        if started.elapsed() > TAKE_OVER_PATIENCE {
            return Err(unreachable_owner());
        }
        checks.tick().await;
    };
    serve(app.calls.clone(), session, upgrade).await.map(|()| accepted)
}

/// In a task of its own, since a restore must not be cut short by a hang-up, and a client that connects must also leave.
async fn serve(calls: TaskTracker, session: Arc<Session>, upgrade: hyper::upgrade::OnUpgrade) -> Result<()> {
    let connecting = async move {
        let connected = DevToolsClient::connect(&session).await?;
        calls.spawn(socket::serve(upgrade, connected).in_current_span());
        Ok(())
    };
    tokio::spawn(connecting.in_current_span()).await.map_err(Error::internal)?
}
