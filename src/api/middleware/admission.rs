//! Lets a request in: a valid token, and room in its tenant's rate.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{Method, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::{bodies::Bodies, rate::Rates};
use crate::{
    auth::Verifier,
    contract::{Code, Result},
};

pub struct Admission {
    verifier: Verifier,
    rates: Rates,
    bodies: Bodies,
}

impl Admission {
    pub fn new(verifier: Verifier, rates: Rates) -> Arc<Self> {
        Arc::new(Self { verifier, rates, bodies: Bodies::new() })
    }
}

/// Judges by the path, so that no route under `/v1` can be added without it.
pub async fn admit(State(admission): State<Arc<Admission>>, request: Request, next: Next) -> Result<Response> {
    let path = request.uri().path();
    if !(path.starts_with("/v1") || path.starts_with("/mcp")) {
        return Ok(next.run(request).await);
    }
    let credentials = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token =
        credentials.and_then(|text| text.split_once(' ')).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let Some((_, token)) = token else {
        return Err(
            Code::Unauthorized.because("Send the header `Authorization: Bearer JWT`. `tabyard token` makes one.")
        );
    };
    let caller = match admission.verifier.verify(token.trim()).await {
        Ok(caller) => caller,
        Err(cause) => {
            let refusal = Code::Unauthorized.because(format!("The request was refused: {cause}."));
            // RFC 6750: the code is given only when a token was.
            return Ok(([(header::WWW_AUTHENTICATE, r#"Bearer error="invalid_token""#)], refusal).into_response());
        }
    };
    tracing::Span::current().record("tenant", &caller.tenant);
    // Closing frees resources, so it works even for a tenant that is over its rate.
    if !(request.method() == Method::DELETE && path.starts_with("/v1/sessions/")) {
        admission.rates.spend(&caller.tenant).await?;
    }
    let (mut request, _room) = admission.bodies.admit(&caller.tenant, request).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}
