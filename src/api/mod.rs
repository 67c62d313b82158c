//! HTTP and MCP: routes, auth, problem replies, the OpenAPI document and the dashboard's files.

mod answer;
mod bodies;
mod browsers;
mod caller;
mod dispatch;
mod files;
mod forward;
mod functions;
mod health;
mod idempotency;
mod input;
mod mcp;
mod observe;
mod openapi;
mod problem;
mod profiles;
mod rate;
mod sessions;
mod tenant;
mod ui;

use std::sync::Arc;

use axum::{Router, extract::DefaultBodyLimit, middleware, response::IntoResponse, routing::post};
pub use openapi::document;
use tokio_util::task::TaskTracker;
use tower::ServiceBuilder;
use tower_http::{ServiceBuilderExt, catch_panic::CatchPanicLayer, request_id::MakeRequestUuid};
use utoipa_axum::{router::OpenApiRouter, routes};
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::{auth::Verifier, contract::Error, node::Node};

pub struct App {
    node: Arc<Node>,
    verifier: Verifier,
    rates: rate::Rates,
    bodies: bodies::Bodies,
    peers: forward::Peers,
    /// Calls go on when their client hangs up, so a shutdown waits for these and not only for connections.
    pub calls: TaskTracker,
}

impl App {
    pub fn new(node: Arc<Node>, verifier: Verifier) -> anyhow::Result<Arc<Self>> {
        let (rates, peers) = (rate::Rates::new(node.clone()), forward::Peers::new()?);
        Ok(Arc::new(Self { node, verifier, rates, bodies: bodies::Bodies::new(), peers, calls: TaskTracker::new() }))
    }
}

/// The routes that describe themselves. The tools' entries come from their registry.
fn described_routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(sessions::list_sessions))
        .routes(routes!(sessions::get_session, sessions::close_session))
        .routes(routes!(sessions::get_timeline))
        .routes(routes!(files::get_screenshot, files::delete_screenshot))
        .routes(routes!(files::upload_file))
        .routes(routes!(files::get_file, files::delete_file))
        .routes(routes!(profiles::list_profiles))
        .routes(routes!(profiles::delete_profile))
        .routes(routes!(browsers::list_browsers))
        .routes(routes!(browsers::install_browser))
        .routes(routes!(functions::list_tools))
        .routes(routes!(functions::call_tool))
        .routes(routes!(tenant::get_usage))
        .routes(routes!(tenant::get_quota, tenant::set_quota))
        .routes(routes!(health::healthz))
        .routes(routes!(health::readyz))
}

pub fn router(app: Arc<App>) -> Router {
    // The validator would send the document to an outside service.
    let swagger = Config::from("/openapi.json").validator_url("none").filter(true).try_it_out_enabled(true);
    Router::from(described_routes())
        .route("/v1/sessions", post(sessions::open_session))
        .route("/v1/sessions/{session_id}/{tool}", post(sessions::run_tool))
        .route_service("/mcp", mcp::service(app.clone()))
        .route_service("/mcp/", mcp::service(app.clone()))
        .merge(ui::router())
        .merge(SwaggerUi::new("/docs").external_url_unchecked("/openapi.json", document()).config(swagger))
        // From the innermost layer outwards.
        .layer(DefaultBodyLimit::max(files::MAX_UPLOAD_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), caller::admit))
        .layer(CatchPanicLayer::custom(|_| Error::internal("a panic").into_response()))
        .layer(middleware::map_response(problem::dress_rejection))
        .layer(middleware::from_fn(observe::observe))
        .layer(ServiceBuilder::new().set_x_request_id(MakeRequestUuid).propagate_x_request_id())
        .with_state(app)
}
