//! Works out who started each request to the local service. Whatever it cannot prove is `Unknown`.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::{
    cdp::{Event, events::RequestStarted},
    contract::TabId,
    net::{LocalOrigin, Starter},
    page::Source,
};

const MAX_REMEMBERED_URLS: usize = 2_000;

pub struct Provenance {
    local: LocalOrigin,
    tabs: HashMap<TabId, TabRecord>,
}

struct TabRecord {
    main_frame: String,
    /// The tab at the root of its chain of openers. The tabs of one family can navigate each other.
    family: TabId,
    frames: HashMap<String, FrameRecord>,
    has_committed: bool,
    /// A foreign document has been in this tab since its page loaded.
    held_foreign: bool,
    /// Something other than a local document could have started a navigation here since then.
    is_exposed: bool,
    /// The navigation that the service itself is making, and for whom.
    order: Option<(String, Starter)>,
    /// Whether every visit to a local URL was entitled to the token, for history steps.
    visits: HashMap<String, bool>,
}

#[derive(Default)]
struct FrameRecord {
    loader_id: String,
    is_local: bool,
    /// Whether the request for its document was entitled to the token.
    was_entitled: bool,
    /// The kind of the navigation that is under way, by its loader.
    navigation: Option<(String, String)>,
    /// Whether that navigation has been entitled at every hop so far.
    is_entitled: bool,
}

impl Provenance {
    pub fn new(local: LocalOrigin) -> Self {
        Self { local, tabs: HashMap::new() }
    }

    pub fn open_tab(&mut self, id: TabId, main_frame: &str, opener: Option<TabId>) {
        let opener = opener.and_then(|opener| self.tabs.get(&opener));
        let record = TabRecord {
            main_frame: main_frame.to_owned(),
            family: opener.map_or(id, |opener| opener.family),
            frames: HashMap::new(),
            has_committed: false,
            held_foreign: false,
            is_exposed: opener.is_none_or(|opener| opener.is_exposed),
            order: None,
            visits: HashMap::new(),
        };
        self.tabs.insert(id, record);
    }

    pub fn close_tab(&mut self, id: TabId) {
        self.tabs.remove(&id);
    }

    /// Announces a navigation of the service's own or, with `None`, that it is over.
    pub fn order(&mut self, tab: TabId, order: Option<(&str, Starter)>) {
        if let Some(tab) = self.tabs.get_mut(&tab) {
            tab.order = order.map(|(url, starter)| (comparable(url), starter));
        }
    }

    /// Whether loading `url` again in this tab, as a restore does, may carry the token.
    pub fn may_repeat(&self, tab: TabId, url: &str) -> bool {
        self.tabs.get(&tab).is_some_and(|tab| {
            let was_entitled = tab.frames.get(&tab.main_frame).is_some_and(|frame| frame.was_entitled);
            was_entitled && tab.visits.get(&comparable(url)) == Some(&true)
        })
    }

    /// Returns the id and the starter of a request to the local service, if the event begins one.
    pub fn follow(&mut self, source: &Source, event: &Event) -> Option<(String, Starter)> {
        if let Event::RequestStarted(request) = event {
            let starter = match &source.worker_url {
                Some(url) => starter_of(self.local.contains_str(url)),
                None => self.tabs.get_mut(&source.tab?)?.judge(request, &self.local),
            };
            let is_first_hop = request.redirect_response.is_none() && self.local.contains_str(&request.request.url);
            return is_first_hop.then(|| (request.request_id.clone(), starter));
        }
        let id = source.tab.filter(|_| source.worker_url.is_none())?;
        let tab = self.tabs.get_mut(&id)?;
        let family = tab.family;
        match event {
            Event::NavigationStarted(started) => {
                tab.frame(&started.frame_id).navigation =
                    Some((started.loader_id.clone(), started.navigation_type.clone()));
            }
            Event::Committed(committed) => {
                let frame = tab.frame(&committed.frame.id);
                (frame.loader_id, frame.is_local) = (committed.frame.loader_id.clone(), false);
                frame.was_entitled = std::mem::take(&mut frame.is_entitled);
                if committed.frame.id == tab.main_frame {
                    tab.frames.retain(|frame_id, _| *frame_id == committed.frame.id);
                    (tab.has_committed, tab.held_foreign) = (true, false);
                    let is_exposed = self.tabs.values().any(|other| other.family == family && other.held_foreign);
                    self.tabs.get_mut(&id)?.is_exposed = is_exposed;
                }
            }
            Event::MovedWithinDocument(moved) if self.local.contains_str(&moved.url) => {
                let was_entitled = tab.frame(&moved.frame_id).was_entitled;
                tab.visited(&moved.url, was_entitled);
            }
            Event::FrameDetached(detached) if detached.reason != "swap" => drop(tab.frames.remove(&detached.frame_id)),
            Event::ContextCreated(created) => {
                let owner = created.context.aux_data.as_ref().filter(|owner| owner.is_default)?;
                let is_local = self.local.contains_str(&created.context.origin);
                tab.frame(owner.frame_id.as_ref()?).is_local = is_local;
                if !is_local && tab.has_committed {
                    tab.held_foreign = true;
                    self.tabs.values_mut().filter(|other| other.family == family).for_each(|it| it.is_exposed = true);
                }
            }
            _ => {}
        }
        None
    }
}

impl TabRecord {
    fn frame(&mut self, id: &str) -> &mut FrameRecord {
        self.frames.entry(id.to_owned()).or_default()
    }

    fn judge(&mut self, request: &RequestStarted, local: &LocalOrigin) -> Starter {
        let Some(frame_id) = &request.frame_id else { return Starter::Unknown };
        if request.r#type.as_deref() != Some("Document") {
            // A document on its way out can still send, under the id of a frame that holds another by now.
            let is_current = |frame: &&FrameRecord| {
                frame.loader_id == request.loader_id || frame.loader_id.is_empty() || request.loader_id.is_empty()
            };
            return self.frames.get(frame_id).filter(is_current).map_or(Starter::Unknown, |it| starter_of(it.is_local));
        }

        let url = &request.request.url;
        let referrer = request.request.headers.url.as_deref().filter(|referrer| !referrer.is_empty());
        let referrer_is_local = referrer.map(|referrer| local.contains_str(referrer));
        let starter = match request.redirect_response {
            Some(_) => starter_of(self.frame(frame_id).is_entitled),
            None => self.starter_of_navigation(request, frame_id, referrer_is_local),
        };
        let is_entitled = matches!(starter, Starter::Caller | Starter::LocalPage) && local.contains_str(url);
        self.frame(frame_id).is_entitled = is_entitled;
        // A history step sends the first referrer again, so a foreign one needs no remembering.
        if local.contains_str(url) && referrer_is_local != Some(false) {
            self.visited(url, is_entitled);
        }
        starter
    }

    /// A navigation's frame is the one being navigated, which need not be the one that asked.
    fn starter_of_navigation(
        &mut self,
        request: &RequestStarted,
        frame_id: &str,
        referrer_is_local: Option<bool>,
    ) -> Starter {
        let url = comparable(&request.request.url);
        let could_be_ours = frame_id == self.main_frame && request.request.method == "GET";
        if let Some((_, starter)) = self.order.take_if(|(ordered, _)| could_be_ours && *ordered == url) {
            return starter;
        }
        let was_always_entitled = self.visits.get(&url) == Some(&true);
        let is_exposed = self.is_exposed;
        let frame = self.frame(frame_id);
        let kind =
            frame.navigation.take().filter(|(loader_id, _)| *loader_id == request.loader_id).map(|(_, kind)| kind);
        match (kind.as_deref().unwrap_or_default(), referrer_is_local) {
            (_, Some(false)) => Starter::Foreign,
            (kind, _) if kind.starts_with("reload") && !frame.loader_id.is_empty() => starter_of(frame.was_entitled),
            (kind, _) if kind.starts_with("history") || kind.starts_with("restore") => starter_of(was_always_entitled),
            // A page can withhold its referrer, but cannot give another origin's.
            (_, Some(true)) => Starter::LocalPage,
            (_, None) if is_exposed => Starter::Unknown,
            (_, None) => Starter::LocalPage,
        }
    }

    fn visited(&mut self, url: &str, was_entitled: bool) {
        let url = comparable(url);
        if self.visits.len() < MAX_REMEMBERED_URLS || self.visits.contains_key(&url) {
            *self.visits.entry(url).or_insert(true) &= was_entitled;
        }
    }
}

fn starter_of(is_local: bool) -> Starter {
    if is_local { Starter::LocalPage } else { Starter::Foreign }
}

/// Chromium and the URL parser escape different characters, and a request has no fragment or password.
fn comparable(url: &str) -> String {
    let Ok(url) = url::Url::parse(url) else { return url.to_owned() };
    let rest = &url[url::Position::BeforeHost..url::Position::AfterQuery];
    crate::contract::clip(&format!("{}://{}", url.scheme(), percent_decode_str(rest).decode_utf8_lossy()), 8_192)
}
