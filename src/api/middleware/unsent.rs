//! Counts a large reply against its tenant until its client has read it.

use std::sync::Arc;

use axum::{
    body::{Bytes, HttpBody},
    response::Response,
};

use super::admitted::Admitted;
use crate::{
    budget::{BudgetLimits, Grant},
    contract::{Error, Result},
};

/// No further call begins once half of a tenant's is used. The rest is for the calls that have begun.
pub const UNSENT: BudgetLimits = BudgetLimits {
    what: "memory for replies that have not been read yet",
    tenant: 128 << 20,
    node: 512 << 20,
    reserve: 128 << 20,
    light: 16 << 20,
};
/// A socket takes a smaller reply at once.
const SMALL_BYTES: u64 = 64 << 10;

struct Counted {
    bytes: Bytes,
    _room: Grant,
    _call: Arc<Admitted>,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// The same bytes, which hold the room, and keep their call under way, for as long as they live.
pub fn counted(bytes: Bytes, room: Grant, call: Arc<Admitted>) -> Bytes {
    Bytes::from_owner(Counted { bytes, _room: room, _call: call })
}

/// A streamed reply counts its own pieces.
pub async fn count_reply(response: Response, call: Arc<Admitted>) -> Result<Response> {
    let Some(size) = response.body().size_hint().exact().filter(|size| *size > SMALL_BYTES) else {
        return Ok(response);
    };
    let room = call.unsent.try_take(usize::try_from(size).unwrap_or(usize::MAX))?;
    let (parts, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.map_err(Error::internal)?;
    Ok(Response::from_parts(parts, counted(bytes, room, call).into()))
}
