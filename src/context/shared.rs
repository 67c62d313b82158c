//! A context as a DevTools client has it.

use std::sync::{Arc, atomic::Ordering};

use super::core::Context;
use crate::{
    cdp::commands::{Navigate, TargetInfo},
    contract::Result,
    net::Starter,
    page::{self, Deadline, Tab},
};

/// While it lives, the context's pages leave their alerts to the client.
pub struct SharedContext(Arc<Context>);

impl SharedContext {
    pub fn new(context: Arc<Context>) -> Self {
        context.environment.devtools_clients.fetch_add(1, Ordering::Relaxed);
        Self(context)
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.0
    }

    pub fn shows(&self, target: &TargetInfo) -> bool {
        target.browser_context_id.as_deref() == Some(self.0.id()) && !self.0.hidden_pages.hides(target, &self.0.tabs)
    }

    pub fn tab(&self, target_id: &str) -> Option<Arc<Tab>> {
        self.0.tabs.list().find(|tab| tab.target_id == target_id)
    }

    /// It becomes the active one, so that a caller goes on where the client left off.
    pub async fn open_tab(&self, url: String, deadline: Deadline) -> Result<Arc<Tab>> {
        let tab = self.0.hidden_pages.while_none_opens(self.0.tabs.open(deadline)).await?;
        self.announce_navigation(&tab, &url);
        if url != "about:blank" {
            tab.channel.send(Navigate { url });
        }
        Ok(tab)
    }

    /// The client counts as the caller, so the request may carry the internal token.
    pub fn announce_navigation(&self, tab: &Tab, url: &str) {
        self.0.tracker.provenance.lock().order(tab.id, Some((url, Starter::Caller)));
        self.0.tabs.activate(tab);
    }

    /// Call it once the client has detached. The browser then drops some of the session's settings with the client's.
    pub async fn restore_settings(&self, deadline: Deadline) {
        if self.0.environment.devtools_clients.load(Ordering::Relaxed) == 1 {
            self.0.tabs.list().open.iter().for_each(|tab| page::emulate_again(tab));
            let _ = self.0.grant_permissions(deadline).await;
        }
    }
}

impl Drop for SharedContext {
    fn drop(&mut self) {
        self.0.environment.devtools_clients.fetch_sub(1, Ordering::Relaxed);
    }
}
