//! Opens, adopts and closes a context's tabs.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::{sync::watch, time::Instant};

use super::{tab_list::TabList, tracker::Tracker};
use crate::{
    browser::BrowserContext,
    cdp::{
        Channel,
        commands::{CloseTarget, CreateTarget, RunIfWaitingForDebugger, TargetInfo},
    },
    contract::{Code, Error, Event, NavigationSource, Receipt, Result, TabId, TabSummary},
    net::Starter,
    page::{self, Deadline, Driver, Mark, Tab, TabEnvironment, TabObserver, navigation},
};

pub const MAX_TABS: usize = 20;

pub struct Tabs {
    list: watch::Sender<TabList>,
    browser: Arc<BrowserContext>,
    tracker: Arc<Tracker>,
    environment: Arc<TabEnvironment>,
    pub(super) family: Arc<TabFamily>,
}

/// The tabs of all of a session's contexts.
#[derive(Default)]
pub(super) struct TabFamily {
    lists: parking_lot::Mutex<Vec<watch::Receiver<TabList>>>,
    /// A DevTools client opens tabs beside the session's calls.
    opening: tokio::sync::Mutex<()>,
}

impl TabFamily {
    fn is_full(&self) -> bool {
        let mut lists = self.lists.lock();
        // Only the list of a context that has ended fails.
        lists.retain(|list| list.has_changed().is_ok());
        lists.iter().map(|list| list.borrow().open.len()).sum::<usize>() >= MAX_TABS
    }
}

impl Tabs {
    pub(super) fn new(
        browser: Arc<BrowserContext>,
        tracker: Arc<Tracker>,
        environment: Arc<TabEnvironment>,
        family: Arc<TabFamily>,
    ) -> Self {
        let list = watch::Sender::default();
        family.lists.lock().push(list.subscribe());
        Self { list, browser, tracker, environment, family }
    }

    pub fn list(&self) -> TabList {
        self.list.borrow().clone()
    }

    /// Returns once there is a tab that does not rest. It has no deadline of its own.
    pub async fn until_one_draws(&self) {
        let _ = self.list.subscribe().wait_for(|tabs| tabs.open.iter().any(|tab| !tab.is_resting())).await;
    }

    /// Makes the next tab's id follow `last_id`, as a restore must.
    pub fn number_from(&self, last_id: u64) {
        self.list.send_modify(|tabs| tabs.last_id = last_id);
    }

    /// Takes a tab to a URL on behalf of `starter`, which decides whether the request may carry the internal token.
    pub async fn go_to(&self, driver: Driver<'_>, url: &str, starter: Starter, deadline: Deadline) -> Result<()> {
        self.tracker.provenance.lock().order(driver.tab.id, Some((url, starter)));
        let outcome = navigation::go_to(driver, url, deadline).await;
        self.tracker.provenance.lock().order(driver.tab.id, None);
        outcome
    }

    /// Whether loading `url` again in this tab, as a restore does, may carry the internal token.
    pub fn may_repeat(&self, tab: TabId, url: &str) -> bool {
        self.tracker.provenance.lock().may_repeat(tab, url)
    }

    /// The named tab, or the active one.
    pub fn get(&self, id: Option<TabId>) -> Result<Arc<Tab>> {
        let tabs = self.list.borrow();
        tabs.find(|tab| Some(tab.id) == id.or(tabs.active)).ok_or_else(|| Error::no_tab(id))
    }

    /// The same, but one that has not been opened yet is waited for.
    pub async fn get_within(&self, id: TabId, deadline: Deadline) -> Result<Arc<Tab>> {
        let mut changes = self.list.subscribe();
        let _ = tokio::time::timeout_at(deadline.at, changes.wait_for(|tabs| tabs.last_id >= id.0)).await;
        self.get(Some(id))
    }

    pub async fn summaries(&self) -> Vec<TabSummary> {
        let TabList { open, active, .. } = self.list();
        let titles = join_all(open.iter().map(|tab| tab.title())).await;
        let summarize = |(tab, title): (&Arc<Tab>, String)| TabSummary {
            tab_id: tab.id,
            url: tab.url(),
            title,
            active: Some(tab.id) == active,
        };
        open.iter().zip(titles).map(summarize).collect()
    }

    /// Brings the active tab's known title up to date.
    pub async fn refresh_active_title(&self) {
        if let Ok(tab) = self.get(None) {
            tab.title().await;
        }
    }

    pub fn activate(&self, tab: &Tab) {
        self.list.send_modify(|tabs| tabs.active = tabs.find(|open| open.id == tab.id).map(|it| it.id).or(tabs.active));
    }

    pub fn keep_receipt(&self, receipt: &Receipt) {
        self.list.send_modify(|tabs| drop(tabs.receipts.insert(receipt.tab_id, receipt.clone())));
    }

    pub fn receipt_from(&self, source: &NavigationSource) -> Option<Receipt> {
        let is_from =
            |it: &&Receipt| it.navigation_source.document_id == source.document_id && it.url_before == source.url;
        self.list.borrow().receipts.values().find(is_from).cloned()
    }

    /// A blank tab, which becomes the active one only if there is no other.
    pub async fn open(&self, deadline: Deadline) -> Result<Arc<Tab>> {
        let failed = |why: &str| Code::OpenTabFailed.because(format!("No tab was opened: {why}."));
        let turn = self.family.opening.lock().await;
        if self.family.is_full() {
            let detail = format!("A session has at most {MAX_TABS} tabs. Close one with close_tab.");
            return Err(Code::QuotaExceeded.because(detail).retry_after(1));
        }
        self.list.send_modify(|tabs| tabs.is_creating = true);
        let create = CreateTarget::blank_window(self.browser.id.clone());
        let attached = tokio::time::timeout_at(deadline.for_answer().at, async {
            let target_id =
                self.browser.process.channel.call(create).await.map_err(|cause| failed(&cause.to_string()))?.target_id;
            let mut changes = self.list.subscribe();
            let tabs = changes.wait_for(|tabs| !tabs.is_creating).await.ok();
            tabs.and_then(|tabs| tabs.find(|tab| tab.target_id == target_id)).ok_or_else(|| failed("it closed at once"))
        });
        let tab = attached.await.unwrap_or_else(|_| Err(failed("the browser did not answer in time")));
        self.list.send_modify(|tabs| tabs.is_creating = false);
        drop(turn);
        let tab = tab?;
        // A navigation that overtook the tab's set-up would go unreported.
        page::warm_up(&tab, deadline).await.inspect_err(|_| self.close(&tab))?;
        Ok(tab)
    }

    pub fn close(&self, tab: &Tab) {
        self.forget(tab);
        tab.close(&self.browser.process.channel);
    }

    /// Closes a window that a page opened, if no page has come to it.
    pub fn close_if_empty_popup(&self, tab: &Tab) {
        if tab.opener.is_some() && tab.url() == "about:blank" && self.get(Some(tab.id)).is_ok() {
            self.close(tab);
            self.tracker.report(Event::TabClosed { tab_id: tab.id });
        }
    }

    fn forget(&self, tab: &Tab) {
        self.list.send_modify(|tabs| tabs.remove(tab));
        self.tracker.forget_tab(tab.id);
        tab.mark_closed();
    }

    pub(super) fn adopt(&self, channel: Channel, target: TargetInfo) {
        if self.family.is_full() {
            channel.send(RunIfWaitingForDebugger(None));
            self.browser.process.channel.send(CloseTarget { target_id: target.target_id });
            self.tracker.report(Event::PopupBlocked { detail: format!("A session has at most {MAX_TABS} tabs.") });
            return self.list.send_modify(|tabs| tabs.latest_popup = Some(Instant::now()));
        }
        self.list.send_modify(|tabs| {
            let is_ours = tabs.is_creating && target.opener_id.is_none();
            let named_opener = tabs.find(|tab| Some(&tab.target_id) == target.opener_id.as_ref()).map(|tab| tab.id);
            let opener = if is_ours { None } else { named_opener.or(tabs.active) };
            tabs.is_creating &= !is_ours;
            tabs.last_id += 1;
            let id = TabId(tabs.last_id);
            self.tracker.provenance.lock().open_tab(id, &target.target_id, named_opener);
            tabs.open.push(page::attach_tab(id, channel, target.target_id, opener, self.environment.clone()));
            tabs.active.get_or_insert(id);
            if !is_ours {
                tabs.latest_popup = Some(Instant::now());
                self.tracker.report(Event::TabOpened { tab_id: id, url: String::new() });
            }
        });
    }

    pub(super) fn detached(&self, channel: &Channel) {
        let closed = self.list.borrow().find(|tab| tab.channel == *channel);
        if let Some(tab) = closed {
            self.forget(&tab);
            self.tracker.report(Event::TabClosed { tab_id: tab.id });
        }
    }

    pub(super) fn with_frame(&self, frame_id: &str) -> Option<Arc<Tab>> {
        self.list.borrow().find(|tab| tab.has_frame(frame_id))
    }

    /// The latest tab that `opener` opened since the mark. Waits for one that it asked for and has not got yet.
    pub async fn popup_since(&self, mark: Mark, opener: &Tab, deadline: Deadline) -> Option<Arc<Tab>> {
        let was_requested = opener.requested_popup_since(mark);
        if was_requested {
            let mut changes = self.list.subscribe();
            let arrived = changes.wait_for(|tabs| tabs.latest_popup >= Some(mark.at));
            let _ = tokio::time::timeout_at(deadline.at, arrived).await;
        }
        // The browser names no opener for some windows, such as that of a middle click.
        let is_own = |id: TabId| was_requested || id == opener.id;
        self.list.borrow().find(|tab| tab.opened.at >= mark.at && tab.opener.is_some_and(is_own))
    }
}
