//! Puts the routes and the middleware together.

use std::sync::Arc;

use axum::{Router, extract::DefaultBodyLimit, middleware, response::IntoResponse, routing::post};
use tower::ServiceBuilder;
use tower_http::{ServiceBuilderExt, catch_panic::CatchPanicLayer, request_id::MakeRequestUuid};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::{
    app::App,
    described::described_routes,
    input::MAX_UPLOAD_BYTES,
    mcp,
    middleware::{Admission, admit, dress_rejection, observe},
    openapi::document,
    routes::sessions,
};
use crate::{auth::Verifier, contract::Error, dashboard};

pub fn router(app: Arc<App>, verifier: Verifier) -> Router {
    // The validator would send the document to an outside service.
    let swagger = Config::from("/openapi.json").validator_url("none").filter(true).try_it_out_enabled(true);
    Router::from(described_routes())
        .route("/v1/sessions", post(sessions::open_session))
        .route("/v1/sessions/{session_id}/{tool}", post(sessions::run_tool))
        .merge(mcp::router(app.clone()))
        .merge(dashboard::router())
        .merge(SwaggerUi::new("/docs").external_url_unchecked("/openapi.json", document()).config(swagger))
        // From the innermost layer outwards.
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(middleware::from_fn_with_state(Admission::new(verifier, app.rates.clone()), admit))
        .layer(CatchPanicLayer::custom(|_| Error::internal("a panic").into_response()))
        .layer(middleware::map_response(dress_rejection))
        .layer(middleware::from_fn(observe))
        .layer(ServiceBuilder::new().set_x_request_id(MakeRequestUuid).propagate_x_request_id())
        .with_state(app)
}
