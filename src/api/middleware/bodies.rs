//! Reads request bodies. A large one is read only when its tenant has room for it, and waits in its socket until then.

use std::time::Duration;

use axum::{
    body::{Body, BodyDataStream, HttpBody},
    http::{header, request::Parts},
};
use futures_util::TryStreamExt;
use tokio::time::timeout;

use crate::{
    api::input::{BODY_DEADLINE, MAX_UPLOAD_BYTES, late_body},
    budget::{BudgetLimits, Grant, TenantBudget},
    contract::{Code, Error, Result},
};

/// A body takes about three times its size until its call has ended.
pub const LARGE_BODIES: BudgetLimits = BudgetLimits {
    what: "memory for large request bodies",
    tenant: 16 << 20,
    node: 96 << 20,
    reserve: 48 << 20,
    light: MAX_BODY_BYTES,
};
const MAX_BODY_BYTES: usize = 10 << 20;
const SMALL_BYTES: usize = 16 << 10;
/// An upload passes through in parts.
const UPLOAD_BUFFER_BYTES: usize = 2 << 20;
const ROOM_PATIENCE: Duration = Duration::from_secs(60);

pub enum Arriving {
    Small(Vec<u8>),
    Large { start: Vec<u8>, rest: BodyDataStream, declared: Option<usize> },
    Upload(Body),
}

impl Arriving {
    /// Reads a small body, and refuses one that is declared too large.
    pub async fn begin(request: &Parts, body: Body) -> Result<Self> {
        let declared = body.size_hint().exact().map(|size| usize::try_from(size).unwrap_or(usize::MAX));
        let is_upload = request.uri.path() == "/v1/files";
        if declared > Some(if is_upload { MAX_UPLOAD_BYTES } else { MAX_BODY_BYTES }) {
            return Err(Self::Upload(body).refuse(request, too_large(is_upload)));
        }
        if is_upload && declared.is_none_or(|size| size > SMALL_BYTES) {
            return Ok(Self::Upload(body));
        }
        let (mut start, mut rest) = (Vec::new(), body.into_data_stream());
        if declared <= Some(SMALL_BYTES) && read_up_to(SMALL_BYTES, &mut start, &mut rest).await? {
            return Ok(Self::Small(start));
        }
        Ok(Self::Large { start, rest, declared })
    }

    /// Empty unless it is small.
    pub fn small(&self) -> &[u8] {
        if let Self::Small(bytes) = self { bytes } else { &[] }
    }

    /// The body, and the room that it takes.
    pub async fn finish(self, request: &Parts, share: &TenantBudget) -> Result<(Body, Option<Grant>)> {
        let wanted = match &self {
            Self::Small(_) => 0,
            Self::Large { declared, .. } => declared.unwrap_or(MAX_BODY_BYTES),
            Self::Upload(_) => UPLOAD_BUFFER_BYTES,
        };
        match (share.take_within(wanted, ROOM_PATIENCE).await, self) {
            (_, Self::Small(bytes)) => Ok((bytes.into(), None)),
            (Err(no_room), body) => Err(body.refuse(request, no_room)),
            (Ok(room), Self::Upload(body)) => Ok((body, Some(room))),
            (Ok(mut room), Self::Large { mut start, mut rest, declared }) => {
                start.reserve_exact(declared.unwrap_or_default());
                if !read_up_to(MAX_BODY_BYTES, &mut start, &mut rest).await? {
                    return Err(too_large(false));
                }
                room.resize(start.len())?;
                Ok((start.into(), Some(room)))
            }
        }
    }

    /// Many clients read no reply until they have sent everything, and would see only a broken connection.
    pub fn refuse(self, request: &Parts, error: Error) -> Error {
        let rest = match self {
            Self::Small(_) => return error,
            Self::Large { rest, .. } => rest,
            Self::Upload(body) => body.into_data_stream(),
        };
        if !request.headers.contains_key(header::EXPECT) {
            tokio::spawn(timeout(BODY_DEADLINE, rest.try_for_each(async |_| Ok(()))));
        }
        error
    }
}

/// Returns whether the body ended within the limit.
async fn read_up_to(limit: usize, bytes: &mut Vec<u8>, rest: &mut BodyDataStream) -> Result<bool> {
    let reading = async {
        while bytes.len() <= limit {
            let chunk = rest.try_next().await.map_err(|_| Error::invalid("The body broke off before its end."))?;
            let Some(chunk) = chunk else { return Ok(true) };
            bytes.extend_from_slice(&chunk);
        }
        Ok(false)
    };
    timeout(BODY_DEADLINE, reading).await.map_err(|_| late_body())?
}

fn too_large(is_upload: bool) -> Error {
    Code::TooLarge.because(if is_upload { "A file may be at most 50 MB." } else { "The body is larger than 10 MB." })
}
