//! Fetches the bodies of a tab's requests from the browser, which keeps the latest until their page goes.

use std::time::Duration;

use futures_util::future::select_ok;
use tokio::time::timeout;

use super::{attach::channels, core::Tab};
use crate::cdp::commands::{GetRequestBody, GetResponseBody};

const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub enum Body {
    Text(String),
    /// It stays in the browser, since nothing could take the internal token out of it.
    Binary,
}

impl Body {
    fn of(text: String, is_base64: bool) -> Self {
        if is_base64 { Self::Binary } else { Self::Text(text) }
    }
}

/// `id` is the browser's. Only the frame that made the request knows it, so each is asked.
pub async fn of_request(tab: &Tab, id: &str) -> Option<Body> {
    let asked = channels(tab).into_iter().map(|it| Box::pin(it.call(GetRequestBody { request_id: id.into() })));
    let (reply, _) = timeout(PATIENCE, select_ok(asked)).await.ok()?.ok()?;
    Some(Body::of(reply.post_data, reply.base64_encoded))
}

pub async fn of_response(tab: &Tab, id: &str) -> Option<Body> {
    let asked = channels(tab).into_iter().map(|it| Box::pin(it.call(GetResponseBody { request_id: id.into() })));
    let (reply, _) = timeout(PATIENCE, select_ok(asked)).await.ok()?.ok()?;
    Some(Body::of(reply.body, reply.base64_encoded))
}
