//! The messages that wait for a client. They count against its tenant, and a client that falls too far behind is dropped.

use serde_json::{Map, Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::command::Sender;
use crate::{
    budget::{Grant, TenantBudget},
    cdp::Refusal,
};

/// What a waiting message costs beside its text.
const OVERHEAD_BYTES: usize = 256;

pub enum Outbound {
    Text(String),
    /// The browser has a whole download. The client is told once that is stored.
    Downloaded(Map<String, Value>),
}

pub type Inbox = UnboundedReceiver<(Outbound, Grant)>;

pub(super) struct Outbox {
    queue: UnboundedSender<(Outbound, Grant)>,
    pub room: TenantBudget,
    pub overflowed: CancellationToken,
}

impl Outbox {
    pub fn new(room: TenantBudget) -> (Self, Inbox) {
        let (queue, inbox) = unbounded_channel();
        (Self { queue, room, overflowed: CancellationToken::new() }, inbox)
    }

    /// `outcome` holds JSON.
    pub fn reply(&self, Sender { id, session }: &Sender, outcome: Result<&str, &Refusal>) {
        let session = session_field(session.as_deref());
        self.push(Outbound::Text(match outcome {
            Ok(result) => format!(r#"{{"id":{id},"result":{result}{session}}}"#),
            Err(refusal) => format!(r#"{{"id":{id},"error":{}{session}}}"#, json!(refusal)),
        }));
    }

    /// `params` is JSON.
    pub fn event(&self, session: Option<&str>, method: &str, params: &str) {
        self.push(Outbound::Text(format!(
            r#"{{"method":{},"params":{params}{}}}"#,
            json!(method),
            session_field(session)
        )));
    }

    pub fn push(&self, message: Outbound) {
        let size = if let Outbound::Text(text) = &message { text.len() } else { 0 };
        match self.room.try_take(size + OVERHEAD_BYTES) {
            // After a gap, nothing that follows could be trusted.
            Ok(grant) if !self.overflowed.is_cancelled() => drop(self.queue.send((message, grant))),
            _ => self.overflowed.cancel(),
        }
    }
}

fn session_field(session: Option<&str>) -> String {
    session.map(|id| format!(r#","sessionId":{}"#, json!(id))).unwrap_or_default()
}
