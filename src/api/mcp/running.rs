//! The MCP calls that this node is waiting on, so that a later request can cancel one.

use std::sync::Arc;

use axum::http::{HeaderValue, header};
use parking_lot::Mutex;
use rmcp::model::RequestId;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::api::call::Sender;

/// A client repeats it from the reply to its `initialize`. It only tells clients apart: nothing is kept under it.
pub const CLIENT_ID: &str = "mcp-session-id";

/// Each client numbers its own requests, so the number alone names none.
#[derive(PartialEq)]
struct CallName {
    tenant: String,
    task_token_id: Option<Uuid>,
    /// Its id or, failing that, its token.
    client: Option<HeaderValue>,
    request: RequestId,
}

type Entry = Arc<(CallName, CancellationToken)>;

#[derive(Default)]
pub struct RunningCalls(Mutex<Vec<Entry>>);

/// Takes a call off the list on drop.
pub struct Listed<'a> {
    calls: &'a RunningCalls,
    entry: Entry,
}

impl RunningCalls {
    pub fn list(&self, sender: &Sender, request: RequestId, cancellation: CancellationToken) -> Listed<'_> {
        let entry = Arc::new((CallName::of(sender, request), cancellation));
        self.0.lock().push(entry.clone());
        Listed { calls: self, entry }
    }

    /// Returns whether the call is here.
    pub fn cancel(&self, sender: &Sender, request: RequestId) -> bool {
        let name = CallName::of(sender, request);
        self.0.lock().iter().filter(|entry| entry.0 == name).inspect(|entry| entry.1.cancel()).count() > 0
    }
}

impl CallName {
    fn of(Sender { caller, headers, .. }: &Sender, request: RequestId) -> Self {
        let client = headers.get(CLIENT_ID).or(headers.get(header::AUTHORIZATION)).cloned();
        Self { tenant: caller.tenant.clone(), task_token_id: caller.task_token_id(), client, request }
    }
}

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.calls.0.lock().retain(|entry| !Arc::ptr_eq(entry, &self.entry));
    }
}
