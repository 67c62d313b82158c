//! What MCP asks of a server before any token: it checks `Origin`, and tells a host where to sign in (RFC 9728).

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Serialize;
use url::{Host, Url};

use crate::{
    api::app::App,
    contract::{Code, Result, quote},
};

pub const MCP_PATH: &str = "/mcp";
const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

#[derive(Serialize)]
struct ResourceMetadata<'a> {
    resource: String,
    authorization_servers: [&'a str; 1],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    scopes_supported: &'a [String],
    bearer_methods_supported: [&'a str; 1],
    resource_name: &'a str,
}

/// A host that has seen no 401 yet looks for the metadata with the resource's path, and then without.
pub fn metadata_routes() -> Router<Arc<App>> {
    Router::new()
        .route(METADATA_PATH, get(describe_resource))
        .route(&format!("{METADATA_PATH}{MCP_PATH}"), get(describe_resource))
}

async fn describe_resource(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Response> {
    let no_issuer = || {
        Code::NotFound.because("This service has no TABYARD_JWT_ISSUER, so a host needs a token from `tabyard token`.")
    };
    let metadata = ResourceMetadata {
        resource: format!("{}{MCP_PATH}", app.public_origin.for_request(&headers)),
        authorization_servers: [app.settings.issuer.as_deref().ok_or_else(no_issuer)?],
        scopes_supported: &app.settings.oauth_scopes,
        bearer_methods_supported: ["header"],
        resource_name: env!("CARGO_PKG_NAME"),
    };
    Ok(([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], Json(metadata)).into_response())
}

pub async fn receive_hosts(State(app): State<Arc<App>>, request: Request, next: Next) -> Result<Response> {
    if !request.uri().path().starts_with(MCP_PATH) {
        return Ok(next.run(request).await);
    }
    let own_origin = app.public_origin.for_request(request.headers());
    if let Some(origin) = request.headers().get(header::ORIGIN).map(|it| it.to_str().unwrap_or_default())
        && !is_trusted(&app, origin, &own_origin)
    {
        let detail = format!(
            "/mcp takes no request with the Origin {}. TABYARD_MCP_ORIGINS lists those it takes.",
            quote(origin)
        );
        return Err(Code::Forbidden.because(detail));
    }
    let mut response = next.run(request).await;
    if response.status() == StatusCode::UNAUTHORIZED && app.settings.issuer.is_some() {
        let given =
            response.headers().get(header::WWW_AUTHENTICATE).and_then(|it| it.to_str().ok()).unwrap_or("Bearer");
        let comma = if given.contains('=') { "," } else { "" };
        if let Ok(challenge) =
            HeaderValue::try_from(format!(r#"{given}{comma} resource_metadata="{own_origin}{METADATA_PATH}""#))
        {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        }
    }
    Ok(response)
}

/// In DNS rebinding, a foreign page's own name leads here. So a name in `Host` proves nothing, though an address does.
fn is_trusted(app: &App, origin: &str, own_origin: &str) -> bool {
    let Ok(url) = Url::parse(origin) else { return false };
    let cannot_be_rebound = !matches!(url.host(), Some(Host::Domain(name)) if name != "localhost");
    let mut listed = app.settings.mcp_origins.iter().chain(&app.settings.public_url);
    listed.any(|it| it.origin() == url.origin()) || (origin == own_origin && cannot_be_rebound)
}
