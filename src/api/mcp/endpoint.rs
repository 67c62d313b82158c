//! `/mcp`. The MCP library drops notifications when it keeps no sessions, so a cancel is read here first.

use std::sync::{Arc, LazyLock};

use axum::{
    Router,
    body::Bytes,
    extract::{Request, State},
    http::{HeaderValue, header},
    middleware::{self, Next},
    response::Response,
};
use rmcp::{
    model::RequestId,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde::Deserialize;
use uuid::Uuid;

use super::{
    hosts::{MCP_PATH, metadata_routes},
    running::CLIENT_ID,
    server::Server,
};
use crate::{
    api::{
        app::App,
        call::{FORWARDED, Sender},
        functions::ToolSet,
        input::{BODY_DEADLINE, admitted_body},
    },
    budget::{Budget, BudgetLimits},
    contract::Result,
    tools::registry::{Allowance, JsonBody},
};

const FEW_VALUES: usize = 1_000;

/// The MCP library makes a tree of each message, so those with many values take turns.
static LARGE_TREES: LazyLock<Budget> = LazyLock::new(|| {
    Budget::new(BudgetLimits { what: "large MCP messages", tenant: 1, node: 4, reserve: 0, light: 1 })
});

/// As much of a JSON-RPC message as is needed here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    method: String,
    params: Params,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    request_id: Option<RequestId>,
}

pub fn router(app: Arc<App>) -> Router<Arc<App>> {
    // The check of hosts guards against DNS rebinding. Here every request needs a token, and `Origin` is checked.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let server = Server { app, running: Arc::default() };
    let handler = server.clone();
    let service =
        StreamableHttpService::new(move || Ok(handler.clone()), Arc::<NeverSessionManager>::default(), config);
    let routes = Router::new().route_service(MCP_PATH, service.clone()).route_service("/mcp/", service);
    routes.route_layer(middleware::from_fn_with_state(server, look_first)).merge(metadata_routes())
}

async fn look_first(State(server): State<Server>, request: Request, next: Next) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let set = ToolSet::asked_in(&parts.uri)?;
    parts.extensions.insert(set);
    let (sender, body) = (Sender::of(&parts)?, admitted_body(body).await?);
    let look = |body: &JsonBody| {
        Ok((Allowance::default().spend(body.text())?, serde_json::from_slice(body.text()).unwrap_or_default()))
    };
    let (values, Message { method, params }) = JsonBody::new(&sender.caller.tenant, body.clone()).read(look).await?;
    let turns = usize::from(values > FEW_VALUES);
    let _turn = LARGE_TREES.of(&sender.caller.tenant).take_within(turns, BODY_DEADLINE).await?;
    if let ("notifications/cancelled", Some(request)) = (method.as_str(), params.request_id) {
        cancel(&server, &sender, request, body.clone()).await;
    }
    let mut response = next.run(Request::from_parts(parts, body.into())).await;
    if method == "initialize"
        && let Ok(id) = HeaderValue::try_from(Uuid::new_v4().to_string())
    {
        response.headers_mut().insert(CLIENT_ID, id);
    }
    Ok(response)
}

/// A load balancer may have given the call to any node.
async fn cancel(server: &Server, sender: &Sender, request: RequestId, message: Bytes) {
    if server.running.cancel(sender, request) || sender.headers.contains_key(FORWARDED) {
        return;
    }
    let passed_on = sender.headers.iter().filter(|(name, _)| *name == header::AUTHORIZATION || *name == CLIENT_ID);
    let headers = passed_on.map(|(name, value)| (name.clone(), value.clone())).collect();
    server.app.dispatcher.notify_others(MCP_PATH, headers, message).await;
}
