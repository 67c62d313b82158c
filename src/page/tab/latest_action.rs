//! The latest action on a tab: whose it was, how far its input got, and what the page asked for in return.

use serde_json::Value;
use tokio::time::Instant;

use crate::page::deadline::Mark;

pub struct LatestAction {
    began: Mark,
    is_persons: bool,
    press: PressProgress,
    drag_data: Option<Value>,
    popup_requested: Option<Instant>,
    download_requested: Option<Instant>,
    external_link_opened: Option<Instant>,
}

/// How far a press is known to have got, from the signals that the page script sends as it arrives.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PressProgress {
    #[default]
    Unseen,
    Arrived {
        needs_click: bool,
    },
    Clicked,
}

impl LatestAction {
    pub(super) fn new() -> Self {
        let (is_persons, press, drag_data, popup_requested, download_requested, external_link_opened) =
            Default::default();
        Self {
            began: Mark::now(),
            is_persons,
            press,
            drag_data,
            popup_requested,
            download_requested,
            external_link_opened,
        }
    }

    pub fn began(&self) -> Mark {
        self.began
    }

    pub(super) fn begin(&mut self, mark: Mark) {
        self.began = mark;
    }

    pub fn is_persons(&self) -> bool {
        self.is_persons
    }

    pub(super) fn note_actor(&mut self, is_person: bool) {
        self.is_persons = is_person;
    }

    pub fn press(&self) -> PressProgress {
        self.press
    }

    pub fn note_press(&mut self, press: PressProgress) {
        self.press = press;
    }

    /// What the page put into a drag of the browser's own kind, once it has begun one.
    pub fn drag_data(&self) -> Option<&Value> {
        self.drag_data.as_ref()
    }

    pub(super) fn note_drag(&mut self, data: Value) {
        self.drag_data = Some(data);
    }

    pub fn forget_drag(&mut self) {
        self.drag_data = None;
    }

    pub fn requested_popup_since(&self, mark: Mark) -> bool {
        self.popup_requested >= Some(mark.at)
    }

    pub(super) fn note_popup_request(&mut self) {
        self.popup_requested = Some(Instant::now());
    }

    pub fn requested_download_since(&self, mark: Mark) -> bool {
        self.download_requested >= Some(mark.at)
    }

    pub(super) fn note_download_request(&mut self, by_action: Mark) {
        self.download_requested = Some(by_action.at);
    }

    /// Whether the page tried to open a link in another program, such as a mail client.
    pub fn opened_external_link_since(&self, mark: Mark) -> bool {
        self.external_link_opened >= Some(mark.at)
    }

    pub(super) fn note_external_link(&mut self) {
        self.external_link_opened = Some(Instant::now());
    }
}
