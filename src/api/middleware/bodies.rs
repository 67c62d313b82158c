//! Large request bodies. They are held in memory, so one tenant's flood of them must not be able to fill it.

use axum::{
    body::{Body, HttpBody},
    extract::Request,
    http::header,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::{sync::OwnedSemaphorePermit, time::timeout};

use crate::{
    api::input::{BODY_DEADLINE, MAX_BODY_BYTES, MAX_UPLOAD_BYTES, broken_body, late_body, oversized_body},
    contract::{Code, Result},
    shares::Shares,
};

const LARGE_BYTES: usize = 1 << 20;
const LARGE_AT_ONCE: usize = 8;

pub struct Bodies(Shares);

impl Bodies {
    pub fn new() -> Self {
        Self(Shares::new(LARGE_AT_ONCE))
    }

    /// Waits for room for a large body, which is taken for as long as the permit lives.
    pub async fn admit(&self, tenant: &str, request: Request) -> Result<(Request, Option<OwnedSemaphorePermit>)> {
        let (request, size) = match request.body().size_hint().exact() {
            Some(declared) => (request, usize::try_from(declared).unwrap_or(usize::MAX)),
            None => timeout(BODY_DEADLINE, read_ahead(request)).await.map_err(|_| late_body())??,
        };
        if size <= LARGE_BYTES {
            return Ok((request, None));
        }
        let is_upload = request.uri().path() == "/v1/files";
        if size > if is_upload { MAX_UPLOAD_BYTES } else { MAX_BODY_BYTES } {
            discard(request);
            return Err(if is_upload {
                Code::TooLarge.because("A file may be at most 50 MB.")
            } else {
                oversized_body()
            });
        }
        let room = timeout(BODY_DEADLINE, self.0.of(tenant).acquire_owned()).await.map_err(|_| {
            let detail = format!("This tenant may send {LARGE_AT_ONCE} bodies over 1 MB at a time.");
            Code::QuotaExceeded.because(detail).retry_after(1)
        })?;
        Ok((request, room.ok()))
    }
}

/// Reads a body of undeclared length until it ends or proves large. Returns it whole, and the bytes seen.
async fn read_ahead(request: Request) -> Result<(Request, usize)> {
    let (parts, body) = request.into_parts();
    let (mut rest, mut start) = (body.into_data_stream().fuse(), Vec::new());
    while start.len() <= LARGE_BYTES
        && let Some(chunk) = rest.try_next().await.map_err(|_| broken_body())?
    {
        start.extend_from_slice(&chunk);
    }
    let size = start.len();
    Ok((Request::from_parts(parts, Body::from_stream(stream::iter([Ok(start.into())]).chain(rest))), size))
}

/// Many clients read no reply until they have sent everything, and would see only a broken connection.
fn discard(request: Request) {
    if !request.headers().contains_key(header::EXPECT) {
        let chunks = request.into_body().into_data_stream();
        tokio::spawn(timeout(BODY_DEADLINE, chunks.try_for_each(async |_| Ok(()))));
    }
}
