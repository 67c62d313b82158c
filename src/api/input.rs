//! Reads the parts of a request.

use std::time::Duration;

use axum::{
    body::Body,
    extract::{FromRequest, Request},
};
use serde_json::Value;

use crate::{
    contract::{Code, Error, Result, SessionId},
    node::MAX_FILE_BYTES,
};

pub const MAX_BODY_BYTES: usize = 10 << 20;
/// A file, with room for the multipart framing around it.
pub const MAX_UPLOAD_BYTES: usize = MAX_FILE_BYTES + (64 << 10);
pub const BODY_DEADLINE: Duration = Duration::from_secs(60);

/// The body as JSON, whatever its content type says. An empty one is `{}`.
pub struct JsonBody(pub Value);

impl<S: Sync> FromRequest<S> for JsonBody {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = read_body(request.into_body()).await?;
        // RFC 8259 lets a parser ignore the byte order mark that Windows tools write.
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let text = if text.trim_ascii().is_empty() { b"{}" } else { text };
        serde_json::from_slice(text)
            .map(Self)
            .map_err(|cause| Error::invalid(format!("The body is not JSON: {cause}.")))
    }
}

pub async fn read_body(body: Body) -> Result<bytes::Bytes> {
    let read = tokio::time::timeout(BODY_DEADLINE, axum::body::to_bytes(body, MAX_BODY_BYTES)).await;
    read.map_err(|_| late_body())?.map_err(|cause| {
        if cause.into_inner().is::<http_body_util::LengthLimitError>() { oversized_body() } else { broken_body() }
    })
}

pub fn oversized_body() -> Error {
    Code::TooLarge.because("The body is larger than 10 MB.")
}

pub fn broken_body() -> Error {
    Error::invalid("The body broke off before its end.")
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
