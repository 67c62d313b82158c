//! Makes, finds and ends the tokens that open one session's screen.

use std::time::Duration;

use chrono::{DateTime, Utc};

use super::{core::Node, records::Records};
use crate::{
    auth::{Caller, Guest},
    contract::{Error, Result, SessionId},
    store::FoundShare,
};

/// Tells a share's token from a JWT.
pub const SHARE_PREFIX: &str = "share_";

/// Returns its token, and when it ends.
pub async fn add(
    node: &Node,
    caller: &Caller,
    id: SessionId,
    may_control: bool,
    ttl: Duration,
) -> Result<(String, DateTime<Utc>)> {
    if let Some(reason) = Records::of(node, caller).session(id).await?.close_reason {
        return Err(Error::session_closed(reason));
    }
    let token = format!("{SHARE_PREFIX}{}", hex::encode(rand::random::<[u8; 24]>()));
    let expires_at = node.store().tenant(&caller.tenant).add_share(id, &token, may_control, ttl).await?;
    Ok((token, expires_at))
}

pub async fn end_all(node: &Node, caller: &Caller, id: SessionId) -> Result<()> {
    Records::of(node, caller).session(id).await?;
    node.store().tenant(&caller.tenant).delete_shares(id).await
}

/// None if the share has ended, or never was.
pub async fn guest_with(node: &Node, token: &str) -> Result<Option<Caller>> {
    let found = node.store().maintenance().find_share(token).await?;
    Ok(found.map(|FoundShare { id, tenant, session_id, may_control, internal }| {
        Caller::of_one_session(tenant, Some(Guest { share_id: id, session_id, may_control }), internal)
    }))
}
