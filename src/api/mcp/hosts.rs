//! What MCP asks of a server before any token: it checks `Origin`, and tells a host where to sign in (RFC 9728).

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri, header},
    middleware::Next,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Serialize;
use tower::{Layer, ServiceExt};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use url::{Host, Url};

use super::running::CLIENT_ID;
use crate::{
    api::{app::App, functions::ToolSet},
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

/// The scope that a tool was refused for. A host asks its user for more only after a refusal in HTTP's own terms.
#[derive(Clone, Default)]
pub struct LackingScope(Arc<OnceLock<String>>);

impl LackingScope {
    pub fn note(&self, scope: String) {
        let _ = self.0.set(scope);
    }
}

/// A host that has seen no 401 yet looks for the metadata with the resource's path, and then without.
pub fn metadata_routes() -> Router<Arc<App>> {
    Router::new()
        .route(METADATA_PATH, get(describe_resource))
        .route(&format!("{METADATA_PATH}{MCP_PATH}"), get(describe_resource))
        .layer(CorsLayer::permissive())
}

async fn describe_resource(State(app): State<Arc<App>>, headers: HeaderMap, uri: Uri) -> Result<Response> {
    let no_issuer = || {
        Code::NotFound.because("This service has no TABYARD_JWT_ISSUER, so a host needs a token from `tabyard token`.")
    };
    let metadata = ResourceMetadata {
        resource: format!("{}{MCP_PATH}{}", app.public_origin.for_request(&headers), set_query(&uri)),
        authorization_servers: [app.settings.issuer.as_deref().ok_or_else(no_issuer)?],
        scopes_supported: &app.settings.oauth_scopes,
        bearer_methods_supported: ["header"],
        resource_name: env!("CARGO_PKG_NAME"),
    };
    Ok(Json(metadata).into_response())
}

/// A host takes only metadata for the very address that it was given, with its query.
fn set_query(uri: &Uri) -> String {
    let set = uri.query().and_then(|_| ToolSet::asked_in(uri).ok());
    set.map(|set| format!("?set={set}")).unwrap_or_default()
}

pub async fn receive_hosts(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Result<Response> {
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
    let (lacking, query) = (LackingScope::default(), set_query(request.uri()));
    request.extensions_mut().insert(lacking.clone());
    let path = if query.is_empty() { "" } else { MCP_PATH };
    let metadata = format!("{own_origin}{METADATA_PATH}{path}{query}");
    let answer = next.map_response(move |response| match app.settings.issuer {
        Some(_) => with_challenge(&app, response, lacking.0.get(), &metadata),
        None => response,
    });
    // Only trusted origins get this far.
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::WWW_AUTHENTICATE, HeaderName::from_static(CLIENT_ID)]);
    let Ok(response) = cors.layer(answer).oneshot(request).await;
    Ok(response)
}

/// Tells a host that lacks a token or a scope where to get it.
fn with_challenge(app: &App, mut response: Response, lacking: Option<&String>, metadata: &str) -> Response {
    let start = match lacking {
        Some(scope) => {
            response = Code::Forbidden.because(format!("This needs a token with the {scope} scope.")).into_response();
            let mut wanted = BTreeSet::from_iter(app.settings.oauth_scopes.clone());
            wanted.insert(format!("{}{scope}", app.settings.scope_prefix));
            format!(r#"Bearer error="insufficient_scope", scope="{}","#, Vec::from_iter(wanted).join(" "))
        }
        None if response.status() == StatusCode::UNAUTHORIZED => {
            let given = response.headers().get(header::WWW_AUTHENTICATE).and_then(|it| it.to_str().ok());
            given.filter(|it| it.contains('=')).map_or("Bearer".into(), |it| format!("{it},"))
        }
        None => return response,
    };
    if let Ok(challenge) = HeaderValue::try_from(format!(r#"{start} resource_metadata="{metadata}""#)) {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
    }
    response
}

/// In DNS rebinding, a foreign page's own name leads here. So a name in `Host` proves nothing, though an address does.
fn is_trusted(app: &App, origin: &str, own_origin: &str) -> bool {
    let Ok(url) = Url::parse(origin) else { return false };
    let cannot_be_rebound = !matches!(url.host(), Some(Host::Domain(name)) if name != "localhost");
    let mut listed = app.settings.mcp_origins.iter().chain(&app.settings.public_url);
    listed.any(|it| it.origin() == url.origin()) || (origin == own_origin && cannot_be_rebound)
}
