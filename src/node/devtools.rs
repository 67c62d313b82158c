//! The address at which DevTools clients reach a session. It holds a token, which opens that session alone.

use super::core::Node;
use crate::{
    auth::Caller,
    contract::{Result, SessionId},
};

pub const DEVTOOLS_PATH: &str = "/cdp";
/// chromedp takes an address without this for a host to ask, and drops its path.
pub const BROWSER_PATH: &str = "/devtools/browser";

/// `origin` starts with `http` or `https`.
pub fn devtools_url(origin: &str, token: &str) -> String {
    format!("{}{DEVTOOLS_PATH}{BROWSER_PATH}/{token}", origin.replacen("http", "ws", 1))
}

/// The session that a token is for, and a caller who may use it.
pub async fn devtools_session(node: &Node, token: &str) -> Result<Option<(SessionId, Caller)>> {
    let found = node.store().maintenance().find_devtools_session(token).await?;
    Ok(found.map(|(tenant, id, is_internal)| (id, Caller::of_one_session(tenant, None, is_internal))))
}
