//! What a tab is doing, as its events tell it.

use std::{collections::HashMap, sync::Arc};

use tokio::time::Instant;

use super::{
    document::Document,
    frame::{Frame, Loading},
    frame_tree::FrameTree,
    latest_action::LatestAction,
    location::Location,
    prompts::Prompts,
};
use crate::{
    cdp::{Channel, Event, commands::FrameInfo, events::RequestStarted},
    page::deadline::Mark,
};

const MAX_ASSETS: usize = 2_000;

pub struct TabState {
    frames: FrameTree,
    location: Location,
    prompts: Prompts,
    latest_action: LatestAction,
    /// Scripts and style sheets that are loading, with when they began.
    assets: HashMap<String, Instant>,
    /// When the one that arrived last had begun.
    latest_asset: Option<Instant>,
    /// Requests other than GET that have no answer yet, with when they began.
    sending: HashMap<String, Instant>,
    /// The start of the latest action whose work outlasted the wait for it.
    overdue: Option<Mark>,
    end: Option<End>,
    is_sent_away: bool,
    is_offline: bool,
    had_cross_site_frame: bool,
    rest: Option<Rest>,
    metrics: Metrics,
}

#[derive(Clone, Copy, Default)]
pub struct Metrics {
    pub size: (u32, u32),
    /// Device pixels to a CSS pixel, unless that is one.
    pub density: Option<f64>,
    pub is_mobile: bool,
}

/// The browser does not draw the tab, because nobody uses it.
#[derive(Clone, Copy)]
pub struct Rest {
    /// The tab's window, once that has been hidden.
    pub window_id: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Closed,
    Crashed,
    BrowserGone,
}

impl TabState {
    pub(super) fn new(main_id: String) -> Self {
        Self {
            frames: FrameTree::new(main_id.clone()),
            location: Location::blank(main_id),
            prompts: Prompts::default(),
            latest_action: LatestAction::new(),
            assets: HashMap::new(),
            latest_asset: None,
            sending: HashMap::new(),
            overdue: None,
            end: None,
            is_sent_away: false,
            is_offline: false,
            had_cross_site_frame: false,
            rest: None,
            metrics: Metrics::default(),
        }
    }

    pub fn frames(&self) -> &FrameTree {
        &self.frames
    }

    pub(super) fn frames_mut(&mut self) -> &mut FrameTree {
        &mut self.frames
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn prompts(&self) -> &Prompts {
        &self.prompts
    }

    pub fn prompts_mut(&mut self) -> &mut Prompts {
        &mut self.prompts
    }

    pub fn latest_action(&self) -> &LatestAction {
        &self.latest_action
    }

    pub fn latest_action_mut(&mut self) -> &mut LatestAction {
        &mut self.latest_action
    }

    /// The main frame's.
    pub fn document(&self) -> Option<Arc<Document>> {
        self.frames.main()?.document.clone()
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.frames.all().filter_map(|frame| frame.document.as_ref())
    }

    /// The main frame's navigation, while it is expected or under way.
    pub fn loading(&self) -> Option<Loading> {
        self.frames.main()?.loading.filter(|loading| loading.is_pending())
    }

    pub(super) fn set_loading(&mut self, loading: Option<Loading>) {
        self.frames.set_main_loading(loading);
    }

    pub fn note_title(&mut self, title: &str) {
        self.location.set_title(title);
    }

    /// When each script and style sheet that is still loading began.
    pub(super) fn loading_assets(&self) -> impl Iterator<Item = Instant> {
        self.assets.values().copied()
    }

    /// Whether a script, a style sheet or a child frame that began to load since the mark has yet to arrive.
    pub(super) fn awaits_parts_since(&self, mark: Mark) -> bool {
        self.frames.all().any(|frame| frame.parent.is_some() && frame.is_arriving(mark.at))
            || self.loading_assets().any(|began| began >= mark.at)
    }

    /// When the latest of those to arrive had begun.
    pub(super) fn latest_arrival(&self) -> Option<Instant> {
        self.latest_asset.max(self.frames.latest_arrival())
    }

    /// Whether a request that began since then is still carrying something to a server.
    pub(super) fn is_sending_since(&self, since: Instant) -> bool {
        self.sending.values().any(|began| *began >= since)
    }

    pub(super) fn overdue(&self) -> Option<Mark> {
        self.overdue
    }

    pub(super) fn note_overdue(&mut self, since: Mark) {
        self.overdue = Some(since);
    }

    pub(super) fn end(&self) -> Option<End> {
        self.end
    }

    pub(super) fn note_end(&mut self, end: End) {
        self.end = Some(end);
        self.prompts.close_dialog();
        self.set_loading(None);
        self.frames.drop_documents(|_| true);
    }

    /// A crashed tab can load another page. Returns whether it had crashed.
    pub(super) fn forget_crash(&mut self) -> bool {
        self.end.take_if(|end| *end == End::Crashed).is_some()
    }

    /// The caller is taking the tab elsewhere, so a page that asks to stay is overruled.
    pub(super) fn is_sent_away(&self) -> bool {
        self.is_sent_away
    }

    pub(super) fn begin_sending_away(&mut self) {
        self.is_sent_away = true;
        self.set_loading(Some(Loading::requested()));
    }

    pub(super) fn end_sending_away(&mut self) {
        self.is_sent_away = false;
    }

    /// Its storage is being filled, so no request goes out.
    pub(super) fn is_offline(&self) -> bool {
        self.is_offline
    }

    pub(super) fn go_offline(&mut self) {
        self.is_offline = true;
    }

    /// The empty pages that it loaded meanwhile are forgotten, so that its next page counts as its first.
    pub(super) fn go_online(&mut self) {
        self.is_offline = false;
        self.location.forget_requests();
    }

    pub(super) fn had_cross_site_frame(&self) -> bool {
        self.had_cross_site_frame
    }

    pub(super) fn note_cross_site_frame(&mut self) {
        self.had_cross_site_frame = true;
    }

    pub(super) fn is_resting(&self) -> bool {
        self.rest.is_some()
    }

    pub(super) fn note_rest(&mut self, rest: Rest) {
        self.rest = Some(rest);
    }

    pub(super) fn end_rest(&mut self) -> Option<Rest> {
        self.rest.take()
    }

    pub(super) fn metrics(&self) -> Metrics {
        self.metrics
    }

    pub(super) fn set_metrics(&mut self, metrics: Metrics) {
        self.metrics = metrics;
    }

    /// Returns whether anything changed that somebody may be waiting for.
    pub(super) fn apply(&mut self, channel: &Channel, event: Event) -> bool {
        let frames = &mut self.frames;
        match event {
            Event::FrameAttached(frame) => frames.attach(frame.frame_id, frame.parent_frame_id),
            Event::FrameDetached(frame) if frame.reason == "swap" => frames.swap(&frame.frame_id, channel),
            Event::FrameDetached(frame) => frames.detach(&frame.frame_id),
            Event::NavigationRequested(request) if request.disposition.starts_with("new") => {
                self.latest_action.note_popup_request();
            }
            Event::WindowRequested(_) => self.latest_action.note_popup_request(),
            Event::NavigationRequested(request)
                if request.disposition == "currentTab" && request.url.starts_with("http") =>
            {
                frames.request_load(&request.frame_id);
            }
            Event::NavigationStarted(navigation) => frames.start_load(&navigation.frame_id),
            Event::Committed(committed) => self.commit(committed.frame),
            Event::MovedWithinDocument(moved) => self.move_within_document(&moved.frame_id, moved.url),
            // The end of the previous load says nothing about a navigation that is yet to start.
            Event::StoppedLoading(frame) if frames.get(&frame.frame_id).is_some_and(Frame::has_started_loading) => {
                frames.end_load(&frame.frame_id);
            }
            Event::ContextCreated(created) => frames.add_world(channel, created.context),
            Event::ContextDestroyed(world) => frames.drop_documents(|it| it.world == world.execution_context_unique_id),
            Event::ContextsCleared(_) => frames.drop_documents(|document| document.channel == *channel),
            Event::Detached(target) => frames.drop_documents(|it| it.channel == channel.to_target(&target.session_id)),
            Event::RequestStarted(request) => return self.start_request(request),
            Event::ResponseReceived(answer) => {
                let was_sending = self.sending.remove(&answer.request_id).is_some();
                return self.location.answer_request(&answer.request_id, &answer.response) || was_sending;
            }
            Event::RequestEnded(ended) => return self.end_request(&ended.request_id, ended.error_text),
            Event::DialogClosed(_) => self.prompts.close_dialog(),
            Event::DragStarted(drag) => self.latest_action.note_drag(drag.data),
            Event::FileChooserOpened(chooser) => self.prompts.open_chooser(chooser),
            _ => return false,
        }
        true
    }

    fn commit(&mut self, info: FrameInfo) {
        self.frames.commit_load(&info.id, info.parent_id.clone());
        if self.frames.is_main(&info.id) {
            self.forget_crash();
            self.prompts.close_chooser();
            self.prompts.set_picker(None);
            self.assets.clear();
            self.sending.clear();
            self.location.show_page(info);
        }
    }

    fn move_within_document(&mut self, frame_id: &str, url: String) {
        let is_main = self.frames.is_main(frame_id);
        // A page can rewrite its URL while a request for another document is under way.
        if !(is_main && self.location.is_fetching_next_page()) {
            self.frames.end_load(frame_id);
        }
        if is_main {
            self.location.move_to(url);
        }
    }

    fn start_request(&mut self, started: RequestStarted) -> bool {
        if started.request.method != "GET" && self.sending.len() < MAX_ASSETS {
            self.sending.insert(started.request_id.clone(), Instant::now());
        }
        match (started.r#type.as_deref(), &started.frame_id) {
            (Some("Document"), Some(frame_id)) if self.frames.is_main(frame_id) => {
                // A popup's first navigation begins before we listen.
                self.frames.start_load(frame_id);
                self.location.start_request(started);
                return true;
            }
            // A worker's script has no loader, and its end is reported to the worker.
            (Some("Script" | "Stylesheet"), _) if self.assets.len() < MAX_ASSETS && !started.loader_id.is_empty() => {
                self.assets.insert(started.request_id, Instant::now());
            }
            _ => {}
        }
        false
    }

    fn end_request(&mut self, request_id: &str, error: Option<String>) -> bool {
        if let Some(began) = self.assets.remove(request_id) {
            self.latest_asset = self.latest_asset.max(Some(began));
            return true;
        }
        let was_sending = self.sending.remove(request_id).is_some();
        let Some(request) = self.location.end_request(request_id, error) else { return was_sending };
        // A download or an empty reply leaves the page as it is, and that page may itself never stop loading.
        if request.is_aborted() {
            self.set_loading(None);
        }
        true
    }
}
