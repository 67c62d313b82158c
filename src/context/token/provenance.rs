//! Works out who started each request to the local service. Whatever it cannot prove is `Unknown`.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::{
    cdp::{
        Event,
        commands::FrameInfo,
        events::{ContextCreated, RequestStarted},
    },
    contract::TabId,
    net::{LocalOrigin, Starter},
    page::Source,
};

const MAX_REMEMBERED_URLS: usize = 2_000;
const MAX_EARLY_REQUESTS: usize = 2_000;

/// What a starter was found for, by the browser's id.
#[derive(PartialEq, Eq, Hash)]
pub enum Subject {
    Request(String),
    /// Stands for whatever the frame's document starts.
    Frame(String),
}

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
    /// A document preloads before it reports its origin. Until it has, its requests to the local service wait here.
    early_requests: Option<Vec<String>>,
    /// Whether the request for its document was entitled to the token.
    was_entitled: bool,
    /// The kind of the navigation that is under way, by its loader.
    navigation: Option<(String, String)>,
    /// Whether that navigation has been entitled at every hop so far.
    is_entitled: bool,
    /// The local URL that it is on its way to without being entitled.
    unentitled_url: Option<String>,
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

    /// Returns the starters that the event shows: of requests to the local service, or of a frame's requests.
    pub fn follow(&mut self, source: &Source, event: &Event) -> Vec<(Subject, Starter)> {
        let early = self.take_early_requests(source, event).unwrap_or_default();
        let Some((subject, starter)) = self.follow_event(source, event) else { return Vec::new() };
        early.into_iter().map(Subject::Request).chain([subject]).map(|subject| (subject, starter)).collect()
    }

    /// The requests that waited for this event, which gives their document's origin or ends the document.
    fn take_early_requests(&mut self, source: &Source, event: &Event) -> Option<Vec<String>> {
        let frame_id = match event {
            Event::ContextCreated(created) => frame_of(created)?,
            Event::Committed(committed) => &committed.frame.id,
            Event::FrameDetached(detached) if detached.reason != "swap" => &detached.frame_id,
            _ => return None,
        };
        let tab = self.tabs.get_mut(&source.tab.filter(|_| source.worker_url.is_none())?)?;
        tab.frames.get_mut(frame_id)?.early_requests.take()
    }

    fn follow_event(&mut self, source: &Source, event: &Event) -> Option<(Subject, Starter)> {
        if let Event::RequestStarted(request) = event {
            return self.follow_request(source, request);
        }
        let id = source.tab.filter(|_| source.worker_url.is_none())?;
        let tab = self.tabs.get_mut(&id)?;
        match event {
            Event::NavigationStarted(started) => {
                tab.frame(&started.frame_id).navigation =
                    Some((started.loader_id.clone(), started.navigation_type.clone()));
            }
            Event::Committed(committed) => {
                self.commit(id, &committed.frame);
                return Some((Subject::Frame(committed.frame.id.clone()), Starter::Unknown));
            }
            Event::MovedWithinDocument(moved) if self.local.contains_str(&moved.url) => {
                let was_entitled = tab.frame(&moved.frame_id).was_entitled;
                tab.visited(&moved.url, was_entitled);
            }
            Event::FrameDetached(detached) if detached.reason != "swap" => {
                tab.frames.remove(&detached.frame_id);
                return Some((Subject::Frame(detached.frame_id.clone()), Starter::Unknown));
            }
            // A frame in a process of its own can act before that process says whose it is.
            Event::Attached(child) if child.target_info.r#type == "iframe" => self.expose(id),
            Event::ContextCreated(created) => {
                let frame_id = frame_of(created)?;
                let is_local = self.local.contains_str(&created.context.origin);
                tab.frame(frame_id).is_local = is_local;
                if !is_local && tab.has_committed {
                    self.expose(id);
                }
                return Some((Subject::Frame(frame_id.clone()), starter_of(is_local)));
            }
            _ => {}
        }
        None
    }

    fn follow_request(&mut self, source: &Source, request: &RequestStarted) -> Option<(Subject, Starter)> {
        let url = &request.request.url;
        let is_bound_here = self.local.contains_str(url);
        let is_first_hop = is_bound_here && request.redirect_response.is_none();
        let starter = match &source.worker_url {
            // A service worker that passes a navigation on did not start it.
            Some(_) if is_bound_here && self.is_unentitled_navigation(url) => Starter::Foreign,
            Some(script) => starter_of(self.local.contains_str(script)),
            None => {
                if !is_bound_here && request.r#type.as_deref() == Some("Document") {
                    self.expose(source.tab?);
                }
                let tab = self.tabs.get_mut(&source.tab?)?;
                if is_first_hop && let Some(early) = tab.queue_for(request) {
                    early.push(request.request_id.clone());
                    return None;
                }
                tab.judge(request, &self.local)
            }
        };
        is_first_hop.then(|| (Subject::Request(request.request_id.clone()), starter))
    }

    fn is_unentitled_navigation(&self, url: &str) -> bool {
        let mut frames = self.tabs.values().flat_map(|tab| tab.frames.values());
        frames.any(|frame| frame.unentitled_url.as_deref() == Some(url))
    }

    fn commit(&mut self, id: TabId, info: &FrameInfo) -> Option<()> {
        let tab = self.tabs.get_mut(&id)?;
        let frame = tab.frame(&info.id);
        let navigation = frame.navigation.take();
        *frame = FrameRecord {
            loader_id: info.loader_id.clone(),
            was_entitled: frame.is_entitled,
            navigation,
            early_requests: Some(Vec::new()),
            ..FrameRecord::default()
        };
        if info.id == tab.main_frame {
            tab.frames.retain(|frame_id, _| *frame_id == info.id);
            (tab.has_committed, tab.held_foreign) = (true, false);
            let family = tab.family;
            let is_exposed = self.tabs.values().any(|other| other.family == family && other.held_foreign);
            self.tabs.get_mut(&id)?.is_exposed = is_exposed;
        }
        // It can be asked to navigate before it has reported its origin.
        if !self.local.contains_str(&info.url) && !info.url.starts_with("about:") {
            self.expose(id);
        }
        Some(())
    }

    /// Notes that a foreign document is in this tab, or on its way there.
    fn expose(&mut self, id: TabId) {
        let Some(tab) = self.tabs.get_mut(&id) else { return };
        tab.held_foreign = true;
        let family = tab.family;
        self.tabs.values_mut().filter(|other| other.family == family).for_each(|other| other.is_exposed = true);
    }
}

impl TabRecord {
    fn frame(&mut self, id: &str) -> &mut FrameRecord {
        self.frames.entry(id.to_owned()).or_default()
    }

    /// Where a subresource waits, if its document has not yet reported its origin.
    fn queue_for(&mut self, request: &RequestStarted) -> Option<&mut Vec<String>> {
        let frame = self.frames.get_mut(request.frame_id.as_ref()?)?;
        let is_own = frame.loader_id == request.loader_id && request.r#type.as_deref() != Some("Document");
        frame.early_requests.as_mut().filter(|early| is_own && early.len() < MAX_EARLY_REQUESTS)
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
        let referrer =
            request.request.headers.get("Referer").map(String::as_str).filter(|referrer| !referrer.is_empty());
        let referrer_is_local = referrer.map(|referrer| local.contains_str(referrer));
        let starter = match request.redirect_response {
            Some(_) => starter_of(self.frame(frame_id).is_entitled),
            None => self.starter_of_navigation(request, frame_id, referrer_is_local),
        };
        let is_entitled = matches!(starter, Starter::Caller | Starter::LocalPage) && local.contains_str(url);
        let frame = self.frame(frame_id);
        frame.is_entitled = is_entitled;
        frame.unentitled_url = (!is_entitled && local.contains_str(url)).then(|| url.clone());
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

/// None for a script world other than the document's own.
fn frame_of(created: &ContextCreated) -> Option<&String> {
    created.context.aux_data.as_ref().filter(|owner| owner.is_default)?.frame_id.as_ref()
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

#[cfg(test)]
mod tests;
