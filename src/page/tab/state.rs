//! What a tab is doing, as its events tell it.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;
use tokio::time::Instant;

use super::{
    document::{Document, Element},
    frame::{Frame, Loading},
};
use crate::{
    cdp::{
        Channel, Event,
        commands::FrameInfo,
        events::{ExecutionContext, FileChooserOpened, RequestStarted},
    },
    contract::{Alert, Dialog, Picker},
    page::{
        deadline::Mark,
        script::{LocalId, WORLD},
    },
};

const MAX_ASSETS: usize = 2_000;

/// Chromium's name for a request that was given up, as one is that turns into a download.
pub const ABORTED: &str = "net::ERR_ABORTED";

pub struct TabState {
    main_id: String,
    pub frames: HashMap<String, Frame>,
    pub url: String,
    pub loader_id: String,
    pub title: String,
    /// The latest request for a main document, whether or not it was shown.
    pub latest_request: Option<Visit>,
    /// The request behind the document that is shown.
    pub visit: Option<Visit>,
    /// The latest URL that a GET led to, and so can be loaded again without repeating anything.
    pub repeatable_url: Option<String>,
    pub dialog: Option<OpenDialog>,
    /// The caller is taking the tab elsewhere, so the page's objection is overruled.
    pub leaving: bool,
    pub had_cross_site_frame: bool,
    pub end: Option<End>,
    /// Scripts and style sheets that are loading, with when they began.
    pub assets: HashMap<String, Instant>,
    /// When the latest asset or child frame to arrive had begun.
    pub latest_arrival: Option<Instant>,
    pub popup_requested: Option<Instant>,
    pub download_requested: Option<Instant>,
    pub press: PressProgress,
    /// When the page last tried to open a link in another program.
    pub handed_over: Option<Instant>,
    /// Its storage is being filled, so no request goes out.
    pub is_offline: bool,
    pub latest_action: Mark,
    /// That action was a person's.
    pub is_persons: bool,
    pub drag: Option<Value>,
    pub chooser: Option<FileChooserOpened>,
    pub picker: Option<OpenPicker>,
    /// The latest few.
    pub alerts: Vec<Alert>,
    pub rest: Option<Rest>,
    pub metrics: Metrics,
}

#[derive(Clone, Copy, Default)]
pub struct Metrics {
    pub size: (u32, u32),
    /// Device pixels to a CSS pixel, unless that is one.
    pub density: Option<f64>,
    pub is_mobile: bool,
}

/// A list or a calendar that a person has opened, and not yet answered.
#[derive(Clone)]
pub struct OpenPicker {
    pub field: Element,
    pub options: Vec<LocalId>,
    pub shown: Picker,
}

#[derive(Clone, Copy)]
pub struct Rest {
    /// The tab's window, once that has been hidden.
    pub window_id: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Visit {
    pub request_id: String,
    pub since: Instant,
    /// When the request before this one began. Two in one call mean that a script or a refresh redirected.
    pub previous_since: Option<Instant>,
    pub url: String,
    pub is_get: bool,
    pub status: Option<u16>,
    pub redirected: bool,
    pub error: Option<String>,
}

/// How far the latest press is known to have got, by its own signals.
#[derive(Clone, Copy, PartialEq)]
pub enum PressProgress {
    Unseen,
    Arrived { needs_click: bool },
    Clicked,
}

pub struct OpenDialog {
    pub shown: Dialog,
    pub default_text: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Closed,
    Crashed,
    BrowserGone,
}

impl TabState {
    pub fn new(main_id: String) -> Self {
        Self {
            frames: HashMap::from([(main_id.clone(), Frame::default())]),
            url: "about:blank".into(),
            loader_id: main_id.clone(),
            main_id,
            title: String::new(),
            latest_request: None,
            visit: None,
            repeatable_url: None,
            dialog: None,
            leaving: false,
            had_cross_site_frame: false,
            end: None,
            assets: HashMap::new(),
            latest_arrival: None,
            popup_requested: None,
            download_requested: None,
            press: PressProgress::Unseen,
            handed_over: None,
            is_offline: false,
            latest_action: Mark::now(),
            is_persons: false,
            drag: None,
            chooser: None,
            picker: None,
            alerts: Vec::new(),
            rest: None,
            metrics: Metrics::default(),
        }
    }

    pub fn document(&self) -> Option<Arc<Document>> {
        self.frames.get(&self.main_id)?.document.clone()
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.frames.values().filter_map(|frame| frame.document.as_ref())
    }

    pub fn loading(&self) -> Option<Loading> {
        self.frames.get(&self.main_id)?.loading.filter(|loading| loading.is_pending())
    }

    pub fn set_loading(&mut self, loading: Option<Loading>) {
        self.frames.entry(self.main_id.clone()).or_default().loading = loading;
    }

    /// Returns whether anything changed that somebody may be waiting for.
    pub fn apply(&mut self, channel: &Channel, event: Event) -> bool {
        match event {
            Event::FrameAttached(frame) => {
                let attached = self.frames.entry(frame.frame_id).or_default();
                attached.parent = Some(frame.parent_frame_id);
                attached.began.get_or_insert_with(Instant::now);
            }
            // A swap only moves the frame to another process.
            Event::FrameDetached(frame) if frame.reason == "swap" => {
                let Some(swapped) = self.frames.get_mut(&frame.frame_id) else { return false };
                swapped.document.take_if(|document| document.channel == *channel);
                swapped.replaced = true;
            }
            Event::FrameDetached(frame) => {
                self.drop_children(&frame.frame_id);
                self.frames.remove(&frame.frame_id);
            }
            Event::NavigationRequested(request) if request.disposition.starts_with("new") => {
                self.popup_requested = Some(Instant::now());
            }
            Event::WindowRequested(_) => self.popup_requested = Some(Instant::now()),
            Event::NavigationRequested(request) if request.disposition == "currentTab" => {
                let frame = self.frames.get_mut(&request.frame_id).filter(|_| request.url.starts_with("http"));
                if let Some(frame) = frame.filter(|frame| frame.loading.is_none_or(|loading| !loading.started)) {
                    frame.loading = Some(Loading::requested());
                }
            }
            Event::NavigationStarted(navigation) => self.start(&navigation.frame_id),
            Event::Committed(committed) => self.commit(committed.frame),
            Event::MovedWithinDocument(moved) => {
                let is_main = moved.frame_id == self.main_id;
                // A page can rewrite its URL while a request for another document is under way.
                let is_fetching = self
                    .latest_request
                    .as_ref()
                    .is_some_and(|it| it.request_id != self.loader_id && it.error.is_none());
                if !(is_main && is_fetching) {
                    self.stop(&moved.frame_id);
                }
                if is_main {
                    self.move_to(moved.url);
                }
            }
            // The end of the previous load says nothing about a navigation that is yet to start.
            Event::StoppedLoading(frame) if self.has_started(&frame.frame_id) => self.stop(&frame.frame_id),
            Event::ContextCreated(created) => self.add_world(channel, created.context),
            Event::ContextDestroyed(world) => self.drop_documents(|it| it.world == world.execution_context_unique_id),
            Event::ContextsCleared(_) => self.drop_documents(|document| document.channel == *channel),
            Event::Detached(target) => self.drop_documents(|it| it.channel == channel.to_target(&target.session_id)),
            Event::RequestStarted(request) => return self.add_request(request),
            Event::ResponseReceived(answer) => {
                let Some(request) = self.request_named(&answer.request_id) else { return false };
                request.status = Some(answer.response.status);
            }
            Event::RequestEnded(ended) => return self.end_request(&ended.request_id, ended.error_text),
            Event::DialogClosed(_) => self.dialog = None,
            Event::DragStarted(drag) => self.drag = Some(drag.data),
            Event::FileChooserOpened(chooser) => self.chooser = Some(chooser),
            _ => return false,
        }
        true
    }

    fn has_started(&self, frame_id: &str) -> bool {
        self.frames.get(frame_id).and_then(|frame| frame.loading).is_some_and(|loading| loading.started)
    }

    fn start(&mut self, frame_id: &str) {
        let frame = self.frames.entry(frame_id.to_owned()).or_default();
        frame.loading = Some(Loading { since: Instant::now(), started: true });
        (frame.began, frame.replaced) = (Some(Instant::now()), false);
    }

    fn stop(&mut self, frame_id: &str) {
        let loading = self.frames.get_mut(frame_id).and_then(|frame| frame.loading.take());
        if frame_id != self.main_id {
            self.latest_arrival = self.latest_arrival.max(loading.map(|loading| loading.since));
        }
    }

    fn commit(&mut self, info: FrameInfo) {
        self.drop_children(&info.id);
        self.stop(&info.id);
        if info.id != self.main_id {
            let frame = self.frames.entry(info.id).or_default();
            (frame.parent, frame.replaced) = (info.parent_id, true);
            return;
        }
        self.visit = self.latest_request.clone().filter(|request| request.request_id == info.loader_id);
        self.loader_id = info.loader_id;
        self.end.take_if(|end| *end == End::Crashed);
        (self.chooser, self.picker) = (None, None);
        self.assets.clear();
        self.title.clear();
        self.move_to(info.unreachable_url.unwrap_or(info.url + info.url_fragment.as_deref().unwrap_or("")));
    }

    fn move_to(&mut self, url: String) {
        if self.visit.as_ref().is_some_and(|visit| visit.is_get) {
            self.repeatable_url = Some(url.clone());
        }
        self.url = url;
    }

    fn drop_children(&mut self, parent: &str) {
        let mut parents = vec![parent.to_owned()];
        while let Some(parent) = parents.pop() {
            let children = self.frames.extract_if(|_, frame| frame.parent.as_ref() == Some(&parent));
            parents.extend(children.map(|(id, _)| id));
        }
    }

    fn add_world(&mut self, channel: &Channel, world: ExecutionContext) {
        let Some((frame_id, is_default)) = world.aux_data.and_then(|it| Some((it.frame_id?, it.is_default))) else {
            return;
        };
        let frame = self.frames.entry(frame_id.clone()).or_default();
        if is_default {
            frame.page_world = Some(world.unique_id);
        } else if world.name == WORLD {
            self.latest_arrival = self.latest_arrival.max(frame.began.filter(|_| frame.parent.is_some()));
            frame.document = Some(Arc::new(Document::new(channel.clone(), frame_id, world.id, world.unique_id)));
        }
    }

    pub fn drop_documents(&mut self, is_gone: impl Fn(&Document) -> bool) {
        for frame in self.frames.values_mut() {
            frame.document.take_if(|document| is_gone(document));
        }
    }

    fn add_request(&mut self, started: RequestStarted) -> bool {
        match started.r#type.as_deref() {
            Some("Document") if started.frame_id.as_ref() == Some(&self.main_id) => {
                // A popup's first navigation begins before we listen.
                self.start(&self.main_id.clone());
                self.latest_request = Some(Visit {
                    request_id: started.request_id,
                    since: Instant::now(),
                    previous_since: self.latest_request.as_ref().map(|previous| previous.since),
                    url: started.request.url,
                    is_get: started.request.method == "GET",
                    status: None,
                    redirected: started.redirect_response.is_some(),
                    error: None,
                });
                return true;
            }
            // A worker's script has no loader, and its end is reported to the worker.
            Some("Script" | "Stylesheet") if self.assets.len() < MAX_ASSETS && !started.loader_id.is_empty() => {
                self.assets.insert(started.request_id, Instant::now());
            }
            _ => {}
        }
        false
    }

    fn end_request(&mut self, request_id: &str, error: Option<String>) -> bool {
        if let Some(began) = self.assets.remove(request_id) {
            self.latest_arrival = self.latest_arrival.max(Some(began));
            return true;
        }
        let is_shown = self.loader_id == request_id;
        let Some(request) = self.request_named(request_id).filter(|_| !is_shown) else { return false };
        // A download or an empty reply leaves the page as it is, and that page may itself never stop loading.
        let is_aborted = error.as_deref() == Some(ABORTED);
        request.error = error;
        if is_aborted {
            self.set_loading(None);
        }
        true
    }

    fn request_named(&mut self, request_id: &str) -> Option<&mut Visit> {
        self.latest_request.as_mut().filter(|request| request.request_id == request_id)
    }
}
