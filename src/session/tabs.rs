//! A session's tabs, and which of them is active.

use std::{collections::HashMap, sync::Arc};

use futures_util::future::join_all;
use tokio::time::Instant;

use super::browsing::Browsing;
use crate::{
    cdp::{
        Channel,
        commands::{CloseTarget, CreateTarget, RunIfWaitingForDebugger, TargetInfo},
    },
    contract::{Code, Event, NavigationSource, Receipt, Result, TabId, TabSummary},
    page::{Deadline, Mark, Tab, TabObserver},
};

const MAX_TABS: usize = 20;

#[derive(Default)]
pub struct Tabs {
    pub open: Vec<Arc<Tab>>,
    pub active: Option<TabId>,
    pub last_id: u64,
    /// The next tab without an opener is ours, not a page's.
    is_creating: bool,
    /// When a page last got a window, or was refused one.
    latest_popup: Option<Instant>,
    /// The latest link that each tab followed.
    receipts: HashMap<TabId, Receipt>,
}

impl Tabs {
    fn find(&self, is_wanted: impl Fn(&Tab) -> bool) -> Option<Arc<Tab>> {
        self.open.iter().rev().find(|tab| is_wanted(tab)).cloned()
    }

    fn remove(&mut self, tab: &Tab) {
        self.open.retain(|other| other.id != tab.id);
        self.receipts.remove(&tab.id);
        if self.active == Some(tab.id) {
            let opener = self.find(|other| Some(other.id) == tab.opener);
            self.active = opener.or_else(|| self.open.last().cloned()).map(|next| next.id);
        }
    }
}

impl Browsing {
    /// The named tab, or the active one.
    pub fn tab(&self, id: Option<TabId>) -> Result<Arc<Tab>> {
        let tabs = self.tabs.borrow();
        tabs.find(|tab| Some(tab.id) == id.or(tabs.active)).ok_or_else(|| match id {
            Some(id) => Code::TabNotFound.because(format!("This session has no {id}. list_tabs shows its tabs.")),
            None => Code::NoActiveTab.because("This session has no tab left. Open one with open_tab."),
        })
    }

    pub async fn summaries(&self) -> Vec<TabSummary> {
        let (open, active) = {
            let tabs = self.tabs.borrow();
            (tabs.open.clone(), tabs.active)
        };
        let titles = join_all(open.iter().map(|tab| tab.title())).await;
        let summarize = |(tab, title): (&Arc<Tab>, String)| TabSummary {
            tab_id: tab.id,
            url: tab.url(),
            title,
            active: Some(tab.id) == active,
        };
        open.iter().zip(titles).map(summarize).collect()
    }

    pub fn activate(&self, tab: &Tab) {
        self.tabs.send_modify(|tabs| tabs.active = tabs.find(|open| open.id == tab.id).map(|it| it.id).or(tabs.active));
    }

    pub fn keep_receipt(&self, receipt: &Receipt) {
        self.tabs.send_modify(|tabs| drop(tabs.receipts.insert(receipt.tab_id, receipt.clone())));
    }

    pub fn receipt_from(&self, source: &NavigationSource) -> Option<Receipt> {
        let is_from =
            |it: &&Receipt| it.navigation_source.document_id == source.document_id && it.url_before == source.url;
        self.tabs.borrow().receipts.values().find(is_from).cloned()
    }

    /// A blank tab, which becomes the active one only if there is no other.
    pub async fn new_tab(&self, deadline: Deadline) -> Result<Arc<Tab>> {
        let failed = |why: &str| Code::OpenTabFailed.because(format!("No tab was opened: {why}."));
        if self.tabs.borrow().open.len() >= MAX_TABS {
            let detail = format!("A session has at most {MAX_TABS} tabs. Close one with close_tab.");
            return Err(Code::QuotaExceeded.because(detail).retry_after(1));
        }
        self.tabs.send_modify(|tabs| tabs.is_creating = true);
        // In a window of its own, no tab is ever behind another.
        let create = CreateTarget { url: "about:blank", browser_context_id: self.context.id.clone(), new_window: true };
        let attached = tokio::time::timeout_at(deadline.for_answer().at, async {
            let target_id = self.channel().call(create).await.map_err(|cause| failed(&cause.to_string()))?.target_id;
            let mut changes = self.tabs.subscribe();
            let tabs = changes.wait_for(|tabs| !tabs.is_creating).await.ok();
            tabs.and_then(|tabs| tabs.find(|tab| tab.target_id == target_id)).ok_or_else(|| failed("it closed at once"))
        });
        let tab = attached.await.unwrap_or_else(|_| Err(failed("the browser did not answer in time")));
        self.tabs.send_modify(|tabs| tabs.is_creating = false);
        let tab = tab?;
        // A navigation that overtook the tab's set-up would go unreported.
        crate::page::warm_up(&tab, false, deadline).await.inspect_err(|_| self.close_tab(&tab))?;
        Ok(tab)
    }

    pub fn close_tab(&self, tab: &Tab) {
        self.forget_tab(tab);
        tab.close(self.channel());
    }

    fn forget_tab(&self, tab: &Tab) {
        self.tabs.send_modify(|tabs| tabs.remove(tab));
        self.provenance.lock().close_tab(tab.id);
        self.web_storage.lock().close_tab(tab.id);
        tab.mark_closed();
    }

    pub(super) fn adopt_tab(&self, channel: Channel, target: TargetInfo) {
        if self.tabs.borrow().open.len() >= MAX_TABS {
            channel.send(RunIfWaitingForDebugger(None));
            self.channel().send(CloseTarget { target_id: target.target_id });
            self.report(Event::PopupBlocked { detail: format!("A session has at most {MAX_TABS} tabs.") });
            return self.tabs.send_modify(|tabs| tabs.latest_popup = Some(Instant::now()));
        }
        self.tabs.send_modify(|tabs| {
            let is_ours = tabs.is_creating && target.opener_id.is_none();
            let named_opener = tabs.find(|tab| Some(&tab.target_id) == target.opener_id.as_ref()).map(|tab| tab.id);
            let opener = if is_ours { None } else { named_opener.or(tabs.active) };
            tabs.is_creating &= !is_ours;
            tabs.last_id += 1;
            let id = TabId(tabs.last_id);
            self.provenance.lock().open_tab(id, &target.target_id, named_opener);
            tabs.open.push(crate::page::attach_tab(id, channel, target.target_id, opener, self.shared.clone()));
            tabs.active.get_or_insert(id);
            if !is_ours {
                tabs.latest_popup = Some(Instant::now());
                self.report(Event::TabOpened { tab_id: id, url: String::new() });
            }
        });
    }

    pub(super) fn tab_detached(&self, channel: &Channel) {
        let closed = self.tabs.borrow().find(|tab| tab.channel == *channel);
        if let Some(tab) = closed {
            self.forget_tab(&tab);
            self.report(Event::TabClosed { tab_id: tab.id });
        }
    }

    pub(super) fn tab_with_frame(&self, frame_id: &str) -> Option<Arc<Tab>> {
        self.tabs.borrow().find(|tab| tab.has_frame(frame_id))
    }

    /// The latest tab that `opener` opened since the mark. Waits for one that it asked for and has not got yet.
    pub(super) async fn popup_since(&self, mark: Mark, opener: &Tab, deadline: Deadline) -> Option<Arc<Tab>> {
        let was_requested = opener.requested_popup_since(mark);
        if was_requested {
            let mut changes = self.tabs.subscribe();
            let arrived = changes.wait_for(|tabs| tabs.latest_popup >= Some(mark.at));
            let _ = tokio::time::timeout_at(deadline.at, arrived).await;
        }
        // The browser names no opener for some windows, such as that of a middle click.
        let is_own = |id: TabId| was_requested || id == opener.id;
        self.tabs.borrow().find(|tab| tab.opened.at >= mark.at && tab.opener.is_some_and(is_own))
    }
}
