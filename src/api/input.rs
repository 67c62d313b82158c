//! Reads the parts of a request.

use std::time::Duration;

use axum::{
    body::{Body, Bytes},
    extract::{FromRequest, Request},
};

use crate::{
    auth::Caller,
    contract::{Error, Result, SessionId},
    node::MAX_FILE_BYTES,
    tools::registry::JsonBody,
};

/// A file, with room for the multipart framing around it.
pub const MAX_UPLOAD_BYTES: usize = MAX_FILE_BYTES + (64 << 10);
pub const BODY_DEADLINE: Duration = Duration::from_secs(60);

/// The body as JSON, whatever its content type says.
impl<S: Sync> FromRequest<S> for JsonBody {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let (parts, body) = request.into_parts();
        let caller = parts.extensions.get::<Caller>().ok_or_else(outside_token_check)?;
        Self::checked(&caller.tenant, admitted_body(body).await?).await
    }
}

/// The admission has read it, within its limits.
pub async fn admitted_body(body: Body) -> Result<Bytes> {
    axum::body::to_bytes(body, usize::MAX).await.map_err(Error::internal)
}

pub fn outside_token_check() -> Error {
    Error::internal("a route is outside the token check")
}

pub fn late_body() -> Error {
    Error::invalid("The body did not arrive within a minute.")
}

/// What is not an id names no session.
pub fn session_id(text: &str) -> Result<SessionId> {
    let id: SessionId = text.trim().parse().map_err(|_| Error::session_not_found())?;
    tracing::Span::current().record("session", id.to_string());
    Ok(id)
}
