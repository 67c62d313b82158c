//! A context as a DevTools client has it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use super::core::Context;
use crate::{
    cdp::commands::{Navigate, TargetInfo},
    contract::Result,
    net::Starter,
    page::{self, Deadline, Tab},
};

/// Until it is handed back or dropped, the context's pages leave their alerts to the client.
pub struct SharedContext {
    context: Arc<Context>,
    has_left: AtomicBool,
}

impl SharedContext {
    pub fn new(context: Arc<Context>) -> Self {
        context.environment.devtools_clients.fetch_add(1, Ordering::Relaxed);
        Self { context, has_left: AtomicBool::new(false) }
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn shows(&self, target: &TargetInfo) -> bool {
        target.browser_context_id.as_deref() == Some(self.context.id())
            && !self.context.hidden_pages.hides(target, &self.context.tabs)
    }

    pub fn tab(&self, target_id: &str) -> Option<Arc<Tab>> {
        self.context.tabs.list().find(|tab| tab.target_id == target_id)
    }

    /// It becomes the active one, so that a caller goes on where the client left off.
    pub async fn open_tab(&self, url: String, deadline: Deadline) -> Result<Arc<Tab>> {
        let tab = self.context.hidden_pages.while_none_opens(self.context.tabs.open(deadline)).await?;
        self.announce_navigation(&tab, &url);
        if url != "about:blank" {
            tab.channel.send(Navigate { url });
        }
        Ok(tab)
    }

    /// The client counts as the caller, so the request may carry the internal token.
    pub fn announce_navigation(&self, tab: &Tab, url: &str) {
        self.context.tracker.provenance.lock().order(tab.id, Some((url, Starter::Caller)));
        self.context.tabs.activate(tab);
    }

    /// Call it once the client has detached. The browser then drops some of the session's settings with the client's.
    pub async fn hand_back(&self, deadline: Deadline) {
        if self.leave() {
            self.context.tabs.list().open.iter().for_each(|tab| page::emulate_again(tab));
            let _ = self.context.grant_permissions(deadline).await;
        }
    }

    /// Returns whether it was the last client.
    fn leave(&self) -> bool {
        !self.has_left.swap(true, Ordering::Relaxed)
            && self.context.environment.devtools_clients.fetch_sub(1, Ordering::Relaxed) == 1
    }
}

impl Drop for SharedContext {
    fn drop(&mut self) {
        self.leave();
    }
}
