//! A request that the browser holds back before anything of it is sent.

use std::sync::Arc;

use super::process::Process;
use crate::cdp::{
    CdpError,
    commands::{FailRequest, GetHeldResponseBody},
    events::RequestPaused,
};
use crate::contract::Result;

/// Dropping it refuses the request.
pub struct HeldRequest {
    pub paused: RequestPaused,
    process: Arc<Process>,
    is_resumed: bool,
}

impl HeldRequest {
    /// Gives `judge` every request of the process from now on. It must not block.
    pub async fn for_each_in(process: &Process, judge: impl Fn(Self) + Send + Sync + 'static) -> Result<()> {
        process
            .screen_requests(Box::new(move |process, paused| judge(Self { paused, process, is_resumed: false })))
            .await
    }

    pub fn is_for_document(&self) -> bool {
        self.paused.resource_type == "Document"
    }

    pub fn resume(mut self) {
        self.is_resumed = true;
        self.process.resume(self.paused.clone());
    }

    /// Whether its page has given it up, or has gone. No event says so, but the browser then no longer knows its id.
    pub async fn is_withdrawn(&self) -> bool {
        match self.process.channel.call(GetHeldResponseBody { request_id: self.paused.request_id.clone() }).await {
            Err(CdpError::Refused(reason)) => reason.contains("Invalid InterceptionId"),
            Err(CdpError::Closed) => true,
            _ => false,
        }
    }
}

impl Drop for HeldRequest {
    fn drop(&mut self) {
        if !self.is_resumed {
            // An aborted form leaves its page as it is, where any other failure shows an error page.
            let error_reason = if self.is_for_document() { "Aborted" } else { "BlockedByClient" };
            self.process.channel.send(FailRequest { request_id: self.paused.request_id.clone(), error_reason });
        }
    }
}
