//! A tab's frames: which document is in which, and where.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::{core::Tab, document::Document, screen, script::Script};
use crate::{
    contract::{Code, Result},
    page::{
        deadline::Deadline,
        geometry::{Matrix, Point, Rectangle},
        script::{
            tab::{LiftPoint, PlaceFrame, ShownFrames},
            watch::FocusedFrame,
        },
    },
};

/// How many of a page's frames are read and searched.
pub const MAX_FRAMES: usize = 100;
/// A frame that hangs must not use up the deadline of the whole page.
const CHILD_PATIENCE: Duration = Duration::from_millis(1_500);
/// A frame that has answered this lately is far more likely to be slow than hung, as on a busy machine.
const SIGN_OF_LIFE: Duration = Duration::from_secs(1);

pub fn child_deadline(child: &Document, deadline: Deadline) -> Deadline {
    let is_lively = child.answered_at.lock().is_some_and(|at| at.elapsed() < SIGN_OF_LIFE);
    let share = deadline.span / if is_lively { 2 } else { 6 };
    Deadline::after(CHILD_PATIENCE.max(share).min(deadline.remaining())).for_answer()
}

pub fn document_of(tab: &Tab, frame_id: &str) -> Option<Arc<Document>> {
    tab.read(|state| state.frames().document_of(frame_id))
}

pub fn parent_of(tab: &Tab, document: &Document) -> Option<Arc<Document>> {
    document_of(tab, &tab.read(|state| state.frames().get(&document.frame_id)?.parent.clone())?)
}

/// From the parent outwards.
pub fn ancestors_of(tab: &Tab, document: &Document) -> Vec<Arc<Document>> {
    std::iter::successors(parent_of(tab, document), |inner| parent_of(tab, inner)).collect()
}

/// Leaves a child frame that did not answer out of later calls, until it does answer.
pub fn skip_later_if_hung<T>(tab: &Tab, document: &Arc<Document>, outcome: &Result<T>) {
    let is_hung = outcome.as_ref().is_err_and(|error| error.code == Code::Timeout);
    if is_hung && document.frame_id != tab.target_id && !document.hung.swap(true, Ordering::Relaxed) {
        let answered = Script::ping(document);
        let document = document.clone();
        tokio::spawn(async move {
            let _ = answered.await;
            document.hung.store(false, Ordering::Relaxed);
        });
    }
}

/// A child frame's document, unless it hangs.
pub fn answering_document(tab: &Tab, frame_id: &str) -> Option<Arc<Document>> {
    document_of(tab, frame_id).filter(|document| !document.hung.load(Ordering::Relaxed))
}

/// The documents that a person could see, the main one first.
pub async fn shown_documents(tab: &Tab, deadline: Deadline) -> Result<Vec<Arc<Document>>> {
    let mut shown = vec![tab.document(deadline).await?];
    let mut next = 0;
    while let Some(parent) = shown.get(next).cloned().filter(|_| shown.len() < MAX_FRAMES) {
        let children = match next {
            0 => shown_children(tab, &parent, deadline.for_answer()).await?,
            _ => shown_children(tab, &parent, child_deadline(&parent, deadline)).await.unwrap_or_default(),
        };
        shown.extend(children.iter().filter_map(|frame_id| answering_document(tab, frame_id)));
        next += 1;
    }
    shown.truncate(MAX_FRAMES);
    Ok(shown)
}

async fn shown_children(tab: &Tab, parent: &Document, deadline: Deadline) -> Result<Vec<String>> {
    let children = Script(tab).adopt_frames(parent, deadline).await?;
    if children.is_empty() {
        return Ok(children);
    }
    Ok(Script(tab).ask(parent, ShownFrames { frame_ids: &children }, deadline).await?.unless_gone().unwrap_or_default())
}

/// Where a point of a frame's viewport lies in the tab's.
pub async fn lift(tab: &Tab, document: &Arc<Document>, mut point: Point, deadline: Deadline) -> Result<Point> {
    let mut inner = document.clone();
    while let Some(parent) = parent_of(tab, &inner) {
        let request = LiftPoint { frame_id: &inner.frame_id, point };
        point =
            Script(tab).ask(&parent, request, deadline.for_answer()).await?.unless_gone().flatten().unwrap_or(point);
        inner = parent;
    }
    Ok(point.minus(screen::pan(tab, deadline).await?))
}

/// What carries a frame's points into the tab's viewport, frame by frame from the innermost.
pub async fn placement(tab: &Tab, document: &Document, deadline: Deadline) -> Result<Vec<Matrix>> {
    let (script, mut frame_id, mut matrices) = (Script(tab), document.frame_id.clone(), Vec::new());
    for parent in ancestors_of(tab, document) {
        script.adopt_frames(&parent, deadline.for_answer()).await?;
        let placed = script.ask(&parent, PlaceFrame { frame_id: &frame_id }, deadline.for_answer()).await?;
        // The zero matrix places nothing anywhere.
        matrices.push(placed.unless_gone().flatten().unwrap_or_default());
        frame_id.clone_from(&parent.frame_id);
    }
    let Point { x, y } = screen::pan(tab, deadline).await?;
    matrices.push([1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -x, -y, 0.0, 1.0]);
    Ok(matrices)
}

/// Where a box of a frame's viewport lies in the tab's.
pub async fn lift_box(tab: &Tab, document: &Arc<Document>, own: Rectangle, deadline: Deadline) -> Result<Rectangle> {
    let near = lift(tab, document, Point { x: own.x, y: own.y }, deadline).await?;
    let far = lift(tab, document, Point { x: own.x + own.width, y: own.y + own.height }, deadline).await?;
    let (width, height) = ((far.x - near.x).abs(), (far.y - near.y).abs());
    Ok(Rectangle { x: near.x.min(far.x), y: near.y.min(far.y), width, height })
}

/// The document that keys go to.
pub async fn focused_document(tab: &Tab, deadline: Deadline) -> Result<Arc<Document>> {
    let mut document = tab.document(deadline).await?;
    for _ in 0..MAX_FRAMES {
        Script(tab).adopt_frames(&document, deadline.for_answer()).await?;
        let inner = Script(tab).ask(&document, FocusedFrame {}, deadline.for_answer()).await?.unless_gone();
        let Some(inner) = inner.flatten().and_then(|frame_id| document_of(tab, &frame_id)) else { break };
        document = inner;
    }
    Ok(document)
}
