//! Puts the routes and the middleware together.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::DefaultBodyLimit,
    http::header::CONTENT_TYPE,
    middleware,
    response::IntoResponse,
    routing::{get, post},
};
use tower::ServiceBuilder;
use tower_http::{ServiceBuilderExt, catch_panic::CatchPanicLayer, request_id::MakeRequestUuid};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::{
    app::App,
    described::described_routes,
    devtools,
    input::MAX_UPLOAD_BYTES,
    mcp,
    middleware::{Admission, ForwardedCalls, TaskHolders, admit, dress_rejection, observe, track_forwarded},
    openapi::document,
    routes::sessions,
};
use crate::{contract::Error, dashboard};

pub fn router(app: Arc<App>) -> Router {
    // The validator would send the document to an outside service.
    let swagger = Config::from("/openapi.json").validator_url("none").filter(true).try_it_out_enabled(true);
    // Written once, since anyone may ask for it and never read it.
    let openapi = Bytes::from(document().to_string());
    Router::from(described_routes())
        .route("/v1/sessions", post(sessions::open_session))
        .route("/v1/fetch", post(sessions::fetch))
        .route("/v1/sessions/{session_id}/{tool}", post(sessions::run_tool))
        .merge(mcp::router(app.clone()))
        .merge(devtools::router())
        .merge(dashboard::router(&app.settings.embed_origins))
        .route("/openapi.json", get(([(CONTENT_TYPE, "application/json")], openapi)))
        .merge(SwaggerUi::new("/docs").config(swagger))
        // From the innermost layer outwards.
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(middleware::from_fn_with_state(
            Admission::new(
                app.verifier.clone(),
                app.guests.clone(),
                TaskHolders::new(app.node.clone()),
                app.rates.clone(),
            ),
            admit,
        ))
        .layer(middleware::from_fn_with_state(app.clone(), mcp::receive_hosts))
        .layer(middleware::from_fn_with_state(ForwardedCalls::default(), track_forwarded))
        .layer(CatchPanicLayer::custom(|_| Error::internal("a panic").into_response()))
        .layer(middleware::map_response(dress_rejection))
        .layer(middleware::from_fn(observe))
        .layer(ServiceBuilder::new().set_x_request_id(MakeRequestUuid).propagate_x_request_id())
        .with_state(app)
}
