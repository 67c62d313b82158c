//! Which tabs a context has, and which of them is active.

use std::{collections::HashMap, sync::Arc};

use tokio::time::Instant;

use crate::{
    contract::{Receipt, TabId},
    page::Tab,
};

#[derive(Clone, Default)]
pub struct TabList {
    pub open: Vec<Arc<Tab>>,
    pub active: Option<TabId>,
    pub last_id: u64,
    /// The next tab without an opener is ours, not a page's.
    pub(super) is_creating: bool,
    /// When a page last got a window, or was refused one.
    pub(super) latest_popup: Option<Instant>,
    /// The latest link that each tab followed.
    pub(super) receipts: HashMap<TabId, Receipt>,
}

impl TabList {
    pub(super) fn find(&self, is_wanted: impl Fn(&Tab) -> bool) -> Option<Arc<Tab>> {
        self.open.iter().rev().find(|tab| is_wanted(tab)).cloned()
    }

    pub(super) fn remove(&mut self, tab: &Tab) {
        self.open.retain(|other| other.id != tab.id);
        self.receipts.remove(&tab.id);
        if self.active == Some(tab.id) {
            let opener = self.find(|other| Some(other.id) == tab.opener);
            self.active = opener.or_else(|| self.open.last().cloned()).map(|next| next.id);
        }
    }
}
