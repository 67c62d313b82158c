//! A tab's frames: which document is in which, and where.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::{core::Tab, document::Document, script::Script};
use crate::{
    contract::{Code, Result},
    page::{
        deadline::Deadline,
        geometry::{Matrix, Point, Rectangle},
        script::tab::{LiftPoint, PlaceFrame, ShownFrames},
    },
};

/// How many of a page's frames are read and searched.
pub const MAX_FRAMES: usize = 100;
/// A frame that hangs must not take the page around it along.
const CHILD_PATIENCE: Duration = Duration::from_millis(1_500);

pub fn child_deadline(deadline: Deadline) -> Deadline {
    Deadline::after(CHILD_PATIENCE.max(deadline.span / 6).min(deadline.remaining())).for_answer()
}

#[derive(Clone, Copy)]
pub struct Frames<'a>(pub &'a Tab);

impl Frames<'_> {
    pub fn document_of(self, frame_id: &str) -> Option<Arc<Document>> {
        self.0.read(|state| state.frames.get(frame_id)?.document.clone())
    }

    pub fn parent_of(self, document: &Document) -> Option<Arc<Document>> {
        self.document_of(&self.0.read(|state| state.frames.get(&document.frame_id)?.parent.clone())?)
    }

    /// From the parent outwards.
    pub fn ancestors_of(self, document: &Document) -> Vec<Arc<Document>> {
        std::iter::successors(self.parent_of(document), |inner| self.parent_of(inner)).collect()
    }

    /// Leaves a child frame that did not answer out of later calls, until it does answer.
    pub fn shun_if_hung<T>(self, document: &Arc<Document>, outcome: &Result<T>) {
        let is_hung = outcome.as_ref().is_err_and(|error| error.code == Code::Timeout);
        if is_hung && document.frame_id != self.0.target_id && !document.hung.swap(true, Ordering::Relaxed) {
            let answered = Script::ping(document);
            let document = document.clone();
            tokio::spawn(async move {
                let _ = answered.await;
                document.hung.store(false, Ordering::Relaxed);
            });
        }
    }

    /// A child frame's document, unless it hangs.
    pub fn answering_document(self, frame_id: &str) -> Option<Arc<Document>> {
        self.document_of(frame_id).filter(|document| !document.hung.load(Ordering::Relaxed))
    }

    /// The documents that a person could see, the main one first.
    pub async fn shown_documents(self, deadline: Deadline) -> Result<Vec<Arc<Document>>> {
        let mut shown = vec![self.0.document(deadline).await?];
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

    async fn shown_children(self, parent: &Document, deadline: Deadline) -> Result<Vec<String>> {
        let children = Script(self.0).adopt_frames(parent, deadline).await?;
        if children.is_empty() {
            return Ok(children);
        }
        Ok(Script(self.0)
            .ask(parent, ShownFrames { frame_ids: &children }, deadline)
            .await?
            .unless_gone()
            .unwrap_or_default())
    }

    /// Where a point of a frame's viewport lies in the tab's.
    pub async fn lift(self, document: &Arc<Document>, mut point: Point, deadline: Deadline) -> Result<Point> {
        let mut inner = document.clone();
        while let Some(parent) = self.parent_of(&inner) {
            let request = LiftPoint { frame_id: &inner.frame_id, point };
            point = Script(self.0)
                .ask(&parent, request, deadline.for_answer())
                .await?
                .unless_gone()
                .flatten()
                .unwrap_or(point);
            inner = parent;
        }
        Ok(point)
    }

    /// What carries a frame's points into the tab's viewport, frame by frame from the innermost.
    pub async fn placement(self, document: &Document, deadline: Deadline) -> Result<Vec<Matrix>> {
        let (script, mut frame_id, mut matrices) = (Script(self.0), document.frame_id.clone(), Vec::new());
        for parent in self.ancestors_of(document) {
            script.adopt_frames(&parent, deadline.for_answer()).await?;
            let placed = script.ask(&parent, PlaceFrame { frame_id: &frame_id }, deadline.for_answer()).await?;
            // The zero matrix places nothing anywhere.
            matrices.push(placed.unless_gone().flatten().unwrap_or_default());
            frame_id.clone_from(&parent.frame_id);
        }
        Ok(matrices)
    }

    /// Where a box of a frame's viewport lies in the tab's.
    pub async fn lift_box(self, document: &Arc<Document>, own: Rectangle, deadline: Deadline) -> Result<Rectangle> {
        let near = self.lift(document, Point { x: own.x, y: own.y }, deadline).await?;
        let far = self.lift(document, Point { x: own.x + own.width, y: own.y + own.height }, deadline).await?;
        let (width, height) = ((far.x - near.x).abs(), (far.y - near.y).abs());
        Ok(Rectangle { x: near.x.min(far.x), y: near.y.min(far.y), width, height })
    }
}
