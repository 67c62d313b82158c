//! Finds the point that a caller means, brings the mouse there, and says what is under it.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::mouse::Mouse;
use crate::{
    contract::{Code, Error, Hit, Result},
    page::{
        deadline::Deadline,
        geometry::Point,
        locate::{Attempt, Locator, Resolved, Target, or_retry},
        script::{
            Purpose,
            pointer::{AimAtOffset, FrameAt, OffsetAim, RevealInFrame, Touched, TouchedAt},
        },
        tab::{Document, Driver, Frames, MAX_FRAMES, Script, Settler},
    },
};

/// After this long, what only drifts counts as still, and the mouse need only be in the right frame.
const STRICTNESS: Duration = Duration::from_millis(400);

#[derive(Clone, Debug)]
pub enum Spot {
    InViewport(Point),
    /// Measured from the top left of the target's box.
    In(Target, Point),
}

/// A spot that the mouse is on.
pub struct Reached {
    pub hit: Hit,
    pub(super) point: Point,
    /// The documents under the mouse, from the main one inwards, each with the point in its own viewport.
    pub(super) layers: Vec<(Arc<Document>, Point)>,
    pub(super) touched: Touched,
}

#[derive(Clone, Copy)]
pub struct Spots<'a>(pub Driver<'a>);

impl Spots<'_> {
    pub async fn reach(self, spot: &Spot) -> Result<Reached> {
        let deadline = self.0.progress.element_deadline();
        match spot {
            Spot::In(target, offset) => {
                let reach = |resolved| async move {
                    let point = or_retry!(self.aim(&resolved, *offset).await?);
                    self.move_to(point, deadline).await
                };
                Locator(self.0).retry(target, Purpose::Any, deadline, reach).await
            }
            Spot::InViewport(point) => loop {
                match self.move_to(*point, deadline).await? {
                    Attempt::Done(reached) => return self.note(reached).await,
                    Attempt::NotYet(obstacle) if deadline.has_passed() => return Err(obstacle),
                    Attempt::NotYet(_) => Settler(self.0).pause(deadline).await?,
                }
            },
        }
    }

    async fn note(self, reached: Reached) -> Result<Reached> {
        let target = Target::Id(reached.hit.id);
        self.0.progress.trail().follow_first(&target);
        if let Ok(element) = self.0.tab.element(reached.hit.id) {
            Locator(self.0).note(&target, element).await;
        }
        Ok(reached)
    }

    /// What a hover brings up is what a press there would hit, so the look comes after the move.
    async fn move_to(self, point: Point, deadline: Deadline) -> Result<Attempt<Reached>> {
        self.0.progress.check_allowed()?;
        Mouse(self.0).move_to(point, deadline).await?;
        let layers = self.layers_at(point, deadline).await?;
        let missed =
            || Code::ElementCovered.because(format!("The mouse does not reach the page at {point}. Try again."));
        let Some((document, own)) = layers.last() else { return Ok(Attempt::NotYet(missed())) };
        let touched = Script(self.0.tab).walk(document, &TouchedAt { point: *own }, deadline.for_answer()).await?;
        // Input finds a frame by where it was last drawn.
        let has_arrived =
            |it: &Touched| layers.len() == 1 || it.hovered || (it.page_hovered && deadline.elapsed() > STRICTNESS);
        let Some(touched) = touched.unless_gone().filter(has_arrived) else { return Ok(Attempt::NotYet(missed())) };
        document.acted_in.store(true, Ordering::Relaxed);
        let hit = Hit { id: document.global(touched.id), role: touched.role.clone(), name: touched.name.clone() };
        Ok(Attempt::Done(Reached { hit, point, layers, touched }))
    }

    async fn layers_at(self, point: Point, deadline: Deadline) -> Result<Vec<(Arc<Document>, Point)>> {
        let tab = self.0.tab;
        let (mut layers, mut next) = (Vec::new(), Some((tab.document(deadline).await?, point)));
        while let Some((document, point)) = next.take().filter(|_| layers.len() < MAX_FRAMES) {
            if !Script(tab).adopt_frames(&document, deadline.for_answer()).await?.is_empty() {
                let inner = Script(tab).ask(&document, FrameAt { point }, deadline.for_answer()).await?.unless_gone();
                next = inner.flatten().and_then(|it| Some((Frames(tab).document_of(&it.frame_id)?, it.point)));
            }
            layers.push((document, point));
        }
        Ok(layers)
    }

    async fn aim(self, resolved: &Resolved<'_>, offset: Point) -> Result<Attempt<Point>> {
        let (tab, Resolved { target, element, deadline, .. }) = (self.0.tab, resolved);
        for has_scrolled in [false, true] {
            let (point, mut own) = or_retry!(self.aim_in_frame(resolved, offset).await?);
            let layers = self.layers_at(point, *deadline).await?;
            if layers.iter().any(|(document, _)| document.world == element.document.world) {
                return Ok(Attempt::Done(point));
            }
            let mut frame_id = element.document.frame_id.clone();
            for parent in Frames(tab).ancestors_of(&element.document).into_iter().filter(|_| !has_scrolled) {
                let reveal = RevealInFrame { frame_id: &frame_id, point: own };
                own = Script(tab)
                    .ask(&parent, reveal, deadline.for_answer())
                    .await?
                    .unless_gone()
                    .flatten()
                    .unwrap_or(own);
                frame_id.clone_from(&parent.frame_id);
            }
        }
        Ok(Attempt::NotYet(Code::ElementCovered.because(format!("{offset} of {target} is covered, with its frame."))))
    }

    /// The point in the tab's viewport, and in that of the element's own frame.
    async fn aim_in_frame(self, resolved: &Resolved<'_>, offset: Point) -> Result<Attempt<(Point, Point)>> {
        let (tab, Resolved { target, element, deadline, .. }) = (self.0.tab, resolved);
        let placement = Frames(tab).placement(&element.document, *deadline).await?;
        let aim = AimAtOffset { offset, placement, tolerant: deadline.elapsed() > STRICTNESS };
        Ok(Attempt::NotYet(match Script(tab).ask_about(element, aim, *deadline).await? {
            OffsetAim::Ready { point, own } => return Ok(Attempt::Done((point, own))),
            OffsetAim::Outside { width, height } => {
                return Err(Error::invalid(format!(
                    "{offset} is outside {target}, which is {width} by {height}. \
                     Beside a target, at counts from its top left."
                )));
            }
            OffsetAim::Covered { by } => Code::ElementCovered
                .because(format!("{offset} of {target} is covered by {by}. Close or answer that first.")),
            OffsetAim::Offscreen => Code::ElementCovered
                .because(format!("{offset} of {target} is out of sight, and no scrolling reaches it.")),
            OffsetAim::Hidden => Code::ElementNotFound.because(format!("{target} is hidden now.")),
            OffsetAim::Moving => Code::Timeout.because(format!("{target} did not stop moving. Try again.")),
        }))
    }
}
