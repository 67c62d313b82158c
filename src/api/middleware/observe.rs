//! One log line, and the metrics, for each request.

use std::time::Instant;

use axum::{
    extract::{MatchedPath, Request},
    http::{HeaderValue, header},
    middleware::Next,
    response::Response,
};
use tracing::{Instrument, field::Empty};

use crate::{contract::clip, node::DEVTOOLS_PATH, tools};

pub async fn observe(request: Request, next: Next) -> Response {
    let started = Instant::now();
    let (method, route) = (request.method().clone(), route_of(&request));
    let id = request.headers().get("x-request-id").and_then(|id| id.to_str().ok()).map(|id| clip(id, 64));
    let span = tracing::error_span!("request", id, tenant = Empty, session = Empty, error = Empty);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, took) = (response.status().as_u16(), started.elapsed());
    if route.starts_with("/v1") || route == "/mcp" || route.starts_with(DEVTOOLS_PATH) {
        span.in_scope(|| tracing::info!(%method, route, status, ms = took.as_millis() as u64, "answered"));
        metrics::counter!("tabyard_calls_total", "route" => route.clone(), "status" => status.to_string()).increment(1);
        metrics::histogram!("tabyard_call_duration_seconds", "route" => route).record(took);
        let headers = response.headers_mut();
        let phases = headers.get("server-timing").and_then(|it| it.to_str().ok()).unwrap_or_default();
        // A forwarded reply has its owner's total, which leaves out the hop.
        let phases = phases.split(", ").filter(|phase| !phase.is_empty() && !phase.starts_with("total;"));
        let total = format!("total;dur={:.1}", took.as_secs_f64() * 1e3);
        let timing = phases.chain([total.as_str()]).collect::<Vec<_>>().join(", ");
        if let Ok(timing) = HeaderValue::try_from(timing) {
            headers.insert("server-timing", timing);
        }
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    response
}

/// The route's pattern, never the caller's own text, with the tool filled in.
fn route_of(request: &Request) -> String {
    let pattern = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    match request.uri().path().rsplit('/').next().and_then(tools::named) {
        Some(tool) => pattern.replace("{tool}", tool.name),
        None => pattern.to_owned(),
    }
}
