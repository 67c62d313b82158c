//! A tab's frames, with the document and the navigation of each.

use std::{collections::HashMap, sync::Arc};

use tokio::time::Instant;

use super::{
    document::Document,
    frame::{Frame, Loading},
};
use crate::{
    cdp::{Channel, events::ExecutionContext},
    page::script::WORLD,
};

pub struct FrameTree {
    main_id: String,
    frames: HashMap<String, Frame>,
    /// When the child frame that arrived last had begun to load.
    latest_arrival: Option<Instant>,
}

impl FrameTree {
    pub(super) fn new(main_id: String) -> Self {
        Self { frames: HashMap::from([(main_id.clone(), Frame::default())]), main_id, latest_arrival: None }
    }

    pub(super) fn is_main(&self, frame_id: &str) -> bool {
        frame_id == self.main_id
    }

    pub fn get(&self, frame_id: &str) -> Option<&Frame> {
        self.frames.get(frame_id)
    }

    pub(super) fn main(&self) -> Option<&Frame> {
        self.get(&self.main_id)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Frame> {
        self.frames.values()
    }

    pub fn document_of(&self, frame_id: &str) -> Option<Arc<Document>> {
        self.get(frame_id)?.document.clone()
    }

    pub fn child_ids_of(&self, parent_id: &str) -> Vec<String> {
        let children = self.frames.iter().filter(|(_, frame)| frame.parent.as_deref() == Some(parent_id));
        children.map(|(id, _)| id.clone()).collect()
    }

    pub(super) fn latest_arrival(&self) -> Option<Instant> {
        self.latest_arrival
    }

    pub(super) fn attach(&mut self, frame_id: String, parent_id: String) {
        let attached = self.frames.entry(frame_id).or_default();
        attached.parent = Some(parent_id);
        attached.began.get_or_insert_with(Instant::now);
    }

    /// The frame is leaving the process behind `channel` for another.
    pub(super) fn swap(&mut self, frame_id: &str, channel: &Channel) {
        if let Some(frame) = self.frames.get_mut(frame_id) {
            frame.document.take_if(|document| document.channel == *channel);
            frame.replaced = true;
        }
    }

    pub(super) fn detach(&mut self, frame_id: &str) {
        self.drop_children(frame_id);
        self.frames.remove(frame_id);
    }

    pub(super) fn set_main_loading(&mut self, loading: Option<Loading>) {
        self.frames.entry(self.main_id.clone()).or_default().loading = loading;
    }

    /// The page has asked for a navigation. One that has already started stays as it is.
    pub(super) fn request_load(&mut self, frame_id: &str) {
        if let Some(frame) = self.frames.get_mut(frame_id).filter(|frame| !frame.has_started_loading()) {
            frame.loading = Some(Loading::requested());
        }
    }

    pub(super) fn start_load(&mut self, frame_id: &str) {
        let frame = self.frames.entry(frame_id.to_owned()).or_default();
        frame.loading = Some(Loading { since: Instant::now(), started: true });
        (frame.began, frame.replaced) = (Some(Instant::now()), false);
    }

    pub(super) fn end_load(&mut self, frame_id: &str) {
        let loading = self.frames.get_mut(frame_id).and_then(|frame| frame.loading.take());
        if !self.is_main(frame_id) {
            self.latest_arrival = self.latest_arrival.max(loading.map(|loading| loading.since));
        }
    }

    pub(super) fn commit_load(&mut self, frame_id: &str, parent_id: Option<String>) {
        self.drop_children(frame_id);
        self.end_load(frame_id);
        if !self.is_main(frame_id) {
            let frame = self.frames.entry(frame_id.to_owned()).or_default();
            (frame.parent, frame.replaced) = (parent_id, true);
        }
    }

    pub(super) fn add_world(&mut self, channel: &Channel, world: ExecutionContext) {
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

    pub(super) fn drop_documents(&mut self, is_gone: impl Fn(&Document) -> bool) {
        for frame in self.frames.values_mut() {
            frame.document.take_if(|document| is_gone(document));
        }
    }

    /// The frame's navigation was answered with this PDF.
    pub(super) fn note_pdf(&mut self, frame_id: &str, url: Option<String>) {
        if let Some(frame) = self.frames.get_mut(frame_id) {
            frame.pdf_url = url;
        }
    }

    /// The address that [`Self::note_pdf`] was given for a child frame, and the id of that frame's parent.
    pub(super) fn take_pdf(&mut self, frame_id: &str) -> Option<(String, String)> {
        let frame = self.frames.get_mut(frame_id)?;
        frame.pdf_url.take().zip(frame.parent.clone())
    }

    fn drop_children(&mut self, parent: &str) {
        let mut parents = vec![parent.to_owned()];
        while let Some(parent) = parents.pop() {
            let children = self.frames.extract_if(|_, frame| frame.parent.as_ref() == Some(&parent));
            parents.extend(children.map(|(id, _)| id));
        }
    }
}
