//! A client's message.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{order::Order, params::Params};
use crate::cdp::{Refusal, connection::LARGE_MESSAGE_BYTES, mend_surrogates};

const ACTIONS: [&str; 7] = [
    "DOM.setFileInputFiles",
    "Page.close",
    "Page.navigate",
    "Page.navigateToHistoryEntry",
    "Page.reload",
    "Target.closeTarget",
    "Target.createTarget",
];

/// Where a command's reply goes.
#[derive(Clone, Debug)]
pub struct Sender {
    pub(super) id: i64,
    /// None for the browser itself.
    pub(super) session: Option<String>,
}

/// The browser never gets the client's own text, but an envelope that is made anew from this.
pub struct Command {
    pub sender: Sender,
    pub method: String,
    pub params: Params,
    pub order: Result<Order, Refusal>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    id: i64,
    session_id: Option<String>,
    method: String,
    params: Option<Box<RawValue>>,
}

impl Command {
    /// None if it has no id and method, and so cannot be answered.
    pub async fn read(text: Vec<u8>) -> Option<Self> {
        if text.len() < LARGE_MESSAGE_BYTES {
            return Self::parse(text);
        }
        tokio::task::spawn_blocking(|| Self::parse(text)).await.ok()?
    }

    /// Whether it is input, or moves a tab. Scripts in the page do not count, since clients wait for a page with them.
    pub fn is_action(&self) -> bool {
        self.method.starts_with("Input.") || ACTIONS.contains(&self.method.as_str())
    }

    fn parse(mut text: Vec<u8>) -> Option<Self> {
        mend_surrogates(&mut text);
        let Envelope { id, session_id, method, params } = serde_json::from_slice(&text).ok()?;
        let mut params = Params::new(params)?;
        let order = Order::of(&method, &mut params);
        Some(Self { sender: Sender { id, session: session_id.filter(|it| !it.is_empty()) }, method, params, order })
    }
}
