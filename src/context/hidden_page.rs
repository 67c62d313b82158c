//! Pages of the service's own in a context, which are no tabs.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;

use super::tabs::Tabs;
use crate::{
    browser::BrowserContext,
    cdp::{
        CdpError, Channel, Event,
        commands::{
            AttachToTarget, BypassServiceWorker, CloseTarget, CreateHiddenTarget, CreateTarget, EnableFetch,
            EnableNetwork, RunIfWaitingForDebugger, TargetInfo, UrlPattern,
        },
    },
    page::answer_with_empty_page,
};

const REMEMBERED_TARGETS: usize = 32;

#[derive(Clone, Copy)]
pub enum Surface {
    None,
    /// Full Chromium prints and downloads only from a page that has a window.
    Window,
}

/// Closed on drop.
pub struct HiddenPage {
    pub channel: Channel,
    browser: Channel,
    pub target_id: String,
}

/// The browser announces a hidden page like any new tab, and before it tells that page's id. So while one is being
/// opened, new pages wait here.
#[derive(Default)]
pub struct HiddenPages {
    one_at_a_time: tokio::sync::Mutex<()>,
    unsorted: Mutex<Option<Vec<(Channel, TargetInfo)>>>,
    /// Of the latest, with those of the tabs that the browser wraps them in.
    target_ids: Mutex<VecDeque<String>>,
}

/// On drop, makes tabs of the pages that waited.
struct Opening<'a> {
    pages: &'a HiddenPages,
    tabs: &'a Tabs,
    hidden_id: Option<String>,
}

impl HiddenPages {
    pub fn sort_new_page(&self, tabs: &Tabs, channel: Channel, target: TargetInfo) {
        if let Some(unsorted) = self.unsorted.lock().as_mut() {
            return unsorted.push((channel, target));
        }
        tabs.adopt(channel, target);
    }

    /// Whether a target is a hidden page. One that is being opened is known only as a blank page that nobody else opened.
    pub fn hides(&self, target: &TargetInfo, tabs: &Tabs) -> bool {
        let is_new_page = matches!(&*target.r#type, "page" | "tab")
            && matches!(&*target.url, "" | "about:blank")
            && target.opener_id.is_none()
            && tabs.with_frame(&target.target_id).is_none();
        if is_new_page && self.unsorted.lock().is_some() {
            self.remember(&target.target_id);
        }
        self.target_ids.lock().contains(&target.target_id)
    }

    /// So that a tab which `opening` makes is not taken for a hidden page.
    pub async fn while_none_opens<T>(&self, opening: impl Future<Output = T>) -> T {
        let _turn = self.one_at_a_time.lock().await;
        opening.await
    }

    fn remember(&self, target_id: &str) {
        let mut ids = self.target_ids.lock();
        ids.retain(|id| id != target_id);
        ids.truncate(REMEMBERED_TARGETS);
        ids.push_front(target_id.into());
    }

    pub async fn open(&self, context: &BrowserContext, tabs: &Tabs, surface: Surface) -> Result<HiddenPage, CdpError> {
        let _turn = self.one_at_a_time.lock().await;
        *self.unsorted.lock() = Some(Vec::new());
        let mut opening = Opening { pages: self, tabs, hidden_id: None };
        let (browser, browser_context_id) = (context.process.channel.clone(), context.id.clone());
        let url = "about:blank";
        let created = match surface {
            Surface::None => browser.call(CreateHiddenTarget { url, browser_context_id, hidden: true }).await?,
            Surface::Window => browser.call(CreateTarget::blank_window(browser_context_id)).await?,
        };
        let target_id = opening.hidden_id.insert(created.target_id).clone();
        self.remember(&target_id);
        let attached = browser.call(AttachToTarget { target_id: target_id.clone(), flatten: true }).await?;
        drop(opening);
        Ok(HiddenPage { channel: browser.to_target(&attached.session_id), browser, target_id })
    }

    /// A page to which every address gives an empty document.
    pub async fn open_offline(&self, context: &BrowserContext, tabs: &Tabs) -> Result<HiddenPage, CdpError> {
        let page = self.open(context, tabs, Surface::None).await?;
        let channel = page.channel.clone();
        page.channel.listen(Arc::new(move |event| {
            if let Event::RequestPaused(request) = event {
                answer_with_empty_page(&channel, request);
            }
        }));
        page.channel.call(EnableNetwork::default()).await?;
        page.channel.call(BypassServiceWorker { bypass: true }).await?;
        page.channel.call(EnableFetch { patterns: vec![UrlPattern::new("*")], handle_auth_requests: false }).await?;
        Ok(page)
    }
}

impl Drop for Opening<'_> {
    fn drop(&mut self) {
        let waiting = self.pages.unsorted.lock().take();
        for (channel, target) in waiting.into_iter().flatten() {
            if Some(&target.target_id) == self.hidden_id.as_ref() {
                channel.send(RunIfWaitingForDebugger(None));
            } else {
                self.tabs.adopt(channel, target);
            }
        }
    }
}

impl Drop for HiddenPage {
    fn drop(&mut self) {
        self.browser.send(CloseTarget { target_id: self.target_id.clone() });
    }
}
