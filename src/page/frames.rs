//! Shows the page script what only the protocol can see: which element holds which frame, and hidden shadow roots.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Deadline, Point, Tab, document::Document};
use crate::{
    cdp::commands::{Argument, GetFrameOwner},
    contract::{Code, Result},
};

/// How many of a page's frames are read and searched.
pub const MAX_FRAMES: usize = 100;
/// A frame that hangs must not take the page around it along.
const CHILD_PATIENCE: Duration = Duration::from_millis(1_500);

pub fn child_deadline(deadline: Deadline) -> Deadline {
    Deadline::after(CHILD_PATIENCE.max(deadline.span / 6).min(deadline.remaining())).for_answer()
}

impl Tab {
    pub(super) fn document_of(&self, frame_id: &str) -> Option<Arc<Document>> {
        self.read(|state| state.frames.get(frame_id)?.document.clone())
    }

    pub(super) fn parent_of(&self, document: &Document) -> Option<Arc<Document>> {
        self.document_of(&self.read(|state| state.frames.get(&document.frame_id)?.parent.clone())?)
    }

    /// Leaves a child frame that did not answer out of later calls, until it does answer.
    pub(super) fn shun_if_hung<T>(&self, document: &Arc<Document>, outcome: &Result<T>) {
        let is_hung = outcome.as_ref().is_err_and(|error| error.code == Code::Timeout);
        if is_hung && document.frame_id != self.target_id && !document.hung.swap(true, Ordering::Relaxed) {
            let answered = document.channel.call(document.function("call", vec![Argument::Value("title".into())]));
            let document = document.clone();
            tokio::spawn(async move {
                let _ = answered.await;
                document.hung.store(false, Ordering::Relaxed);
            });
        }
    }

    /// A child frame's document, unless it hangs.
    pub(super) fn answering_document(&self, frame_id: &str) -> Option<Arc<Document>> {
        self.document_of(frame_id).filter(|document| !document.hung.load(Ordering::Relaxed))
    }

    /// Tells a document's script the elements of its child frames, and returns the frames' ids.
    pub(super) async fn adopt_frames(&self, parent: &Document, deadline: Deadline) -> Result<Vec<String>> {
        let children: Vec<String> = self.read(|state| {
            let own = state.frames.iter().filter(|(_, frame)| frame.parent.as_ref() == Some(&parent.frame_id));
            own.map(|(id, _)| id.clone()).collect()
        });
        let known = parent.adopted_frames.lock().clone();
        let adopt = |frame_id: String| async move {
            let owner = parent.channel.call(GetFrameOwner { frame_id: frame_id.clone() }).await.ok()?;
            let arguments =
                vec![Argument::Value(json!(frame_id)), parent.handle_of(owner.backend_node_id).await.ok()??];
            parent.channel.call(parent.function("adoptFrame", arguments)).await.ok()
        };
        let adoptions: Vec<_> = children.iter().filter(|id| !known.contains(id)).cloned().map(adopt).collect();
        if !adoptions.is_empty() {
            self.race(deadline, join_all(adoptions)).await?;
            parent.release_handles();
            parent.adopted_frames.lock().clone_from(&children);
        }
        Ok(children)
    }

    /// The documents that a person could see, the main one first.
    pub(super) async fn shown_documents(&self, deadline: Deadline) -> Result<Vec<Arc<Document>>> {
        let mut shown = vec![self.document(deadline).await?];
        let mut next = 0;
        while let Some(parent) = shown.get(next).cloned().filter(|_| shown.len() < MAX_FRAMES) {
            let children = match next {
                0 => self.shown_children(&parent, deadline.for_answer()).await?,
                _ => self.shown_children(&parent, child_deadline(deadline)).await.unwrap_or_default(),
            };
            shown.extend(children.iter().filter_map(|frame_id| self.answering_document(frame_id)));
            next += 1;
        }
        shown.truncate(MAX_FRAMES);
        Ok(shown)
    }

    async fn shown_children(&self, parent: &Document, deadline: Deadline) -> Result<Vec<String>> {
        let children = self.adopt_frames(parent, deadline).await?;
        if children.is_empty() {
            return Ok(children);
        }
        Ok(self.ask(parent, "shownFrames", json!(children), deadline).await?.unwrap_or_default())
    }

    /// Where a point of a frame's viewport lies in the tab's.
    pub(super) async fn lift(&self, document: &Arc<Document>, mut point: Point, deadline: Deadline) -> Result<Point> {
        let mut inner = document.clone();
        while let Some(parent) = self.parent_of(&inner) {
            let request = json!({ "frameId": inner.frame_id, "x": point.x, "y": point.y });
            point = self.ask(&parent, "liftPoint", request, deadline.for_answer()).await?.unwrap_or(point);
            inner = parent;
        }
        Ok(point)
    }

    /// Like [`Self::ask`], for a call that walks the document: it is made again if the walk passed over closed roots.
    pub(super) async fn walk<T: serde::de::DeserializeOwned>(
        &self,
        document: &Document,
        name: &str,
        request: Value,
        deadline: Deadline,
    ) -> Result<Option<T>> {
        self.adopt_frames(document, deadline).await?;
        loop {
            let answer = self.ask(document, name, request.clone(), deadline).await?;
            if !document.has_suspects.load(Ordering::Relaxed) || !self.adopt_roots(document, deadline).await? {
                return Ok(answer);
            }
        }
    }

    async fn adopt_roots(&self, document: &Document, deadline: Deadline) -> Result<bool> {
        let mut take = document.function("takeSuspects", Vec::new());
        let with_roots = json!({ "maxNodeDepth": 0, "includeShadowTree": "all" });
        take.serialization_options = Some(json!({ "serialization": "deep", "additionalParameters": with_roots }));
        let suspects = self.invoke(document, take, deadline).await?.and_then(|array| array.deep_serialized_value);
        let hosts = suspects.as_ref().and_then(|array| array["value"].as_array()).into_iter().flatten();
        let roots = hosts.map(|host| &host["value"]["shadowRoot"]["value"]).filter(|root| root["mode"] == "closed");
        let lookups: Vec<_> =
            roots.filter_map(|root| root["backendNodeId"].as_i64()).map(|id| document.handle_of(id)).collect();
        let handles: Vec<_> = self.race(deadline, join_all(lookups)).await?.into_iter().flatten().flatten().collect();
        let found_any = !handles.is_empty();
        if found_any {
            self.invoke(document, document.function("adoptRoots", handles), deadline).await?;
        }
        document.release_handles();
        Ok(found_any)
    }
}
