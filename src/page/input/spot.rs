//! Finds the point that a caller means, brings the mouse there, and says what is under it.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::mouse;
use crate::{
    contract::{Code, Error, Hit, Result},
    page::{
        deadline::Deadline,
        geometry::Point,
        locate::{Attempt, Resolved, Target, locator, or_retry},
        script::{
            Purpose,
            pointer::{AimAtOffset, FrameAt, OffsetAim, RevealInFrame, Touched, TouchedAt},
        },
        tab::{Document, Driver, MAX_FRAMES, Script, frames, screen, settling},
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

pub async fn reach(driver: Driver<'_>, spot: &Spot) -> Result<Reached> {
    let deadline = driver.progress.element_deadline();
    match spot {
        Spot::In(target, offset) => {
            let reach = |resolved| async move {
                let point = or_retry!(aim_at_offset(driver, &resolved, *offset).await?);
                move_to(driver, point, deadline).await
            };
            locator::retry(driver, target, Purpose::Any, deadline, reach).await
        }
        Spot::InViewport(point) => loop {
            match move_to(driver, *point, deadline).await? {
                Attempt::Done(reached) => return note_element(driver, reached).await,
                Attempt::NotYet(obstacle) if deadline.has_passed() => return Err(obstacle),
                Attempt::NotYet(_) => settling::pause(driver, deadline).await?,
            }
        },
    }
}

async fn note_element(driver: Driver<'_>, reached: Reached) -> Result<Reached> {
    let target = Target::Id(reached.hit.id);
    driver.progress.notes().add_first_target(&target);
    if let Ok(element) = driver.tab.element(reached.hit.id) {
        locator::note_element(driver, &target, element).await;
    }
    Ok(reached)
}

/// Looks at what is under the point only after the move, because a press would hit whatever the hover brings up.
async fn move_to(driver: Driver<'_>, point: Point, deadline: Deadline) -> Result<Attempt<Reached>> {
    driver.progress.check_allowed()?;
    mouse::move_to(driver, point, deadline).await?;
    let layers = layers_at(driver, point, deadline).await?;
    let missed = || Code::ElementCovered.because(format!("The mouse does not reach the page at {point}. Try again."));
    let Some((document, own)) = layers.last() else { return Ok(Attempt::NotYet(missed())) };
    let touched = Script(driver.tab).walk(document, &TouchedAt { point: *own }, deadline.for_answer()).await?;
    // The browser routes input by where frames were last drawn, so only a hover proves that the mouse is in one.
    let has_arrived =
        |it: &Touched| layers.len() == 1 || it.hovered || (it.page_hovered && deadline.elapsed() > STRICTNESS);
    let Some(touched) = touched.unless_gone().filter(has_arrived) else { return Ok(Attempt::NotYet(missed())) };
    document.acted_in.store(true, Ordering::Relaxed);
    let hit = Hit {
        id: document.global(touched.id),
        role: touched.role.clone(),
        name: touched.name.clone(),
        successor_of: None,
    };
    Ok(Attempt::Done(Reached { hit, point, layers, touched }))
}

async fn layers_at(driver: Driver<'_>, point: Point, deadline: Deadline) -> Result<Vec<(Arc<Document>, Point)>> {
    let tab = driver.tab;
    let point = point.plus(screen::pan(tab, deadline).await?);
    let (mut layers, mut next) = (Vec::new(), Some((tab.document(deadline).await?, point)));
    while let Some((document, point)) = next.take().filter(|_| layers.len() < MAX_FRAMES) {
        if !Script(tab).adopt_frames(&document, deadline.for_answer()).await?.is_empty() {
            let inner = Script(tab).ask(&document, FrameAt { point }, deadline.for_answer()).await?.unless_gone();
            next = inner.flatten().and_then(|it| Some((frames::document_of(tab, &it.frame_id)?, it.point)));
        }
        layers.push((document, point));
    }
    Ok(layers)
}

async fn aim_at_offset(driver: Driver<'_>, resolved: &Resolved<'_>, offset: Point) -> Result<Attempt<Point>> {
    let (tab, Resolved { target, element, deadline, .. }) = (driver.tab, resolved);
    for has_scrolled in [false, true] {
        let (point, mut own) = or_retry!(aim_in_frame(driver, resolved, offset).await?);
        let layers = layers_at(driver, point, *deadline).await?;
        if layers.iter().any(|(document, _)| document.world == element.document.world) {
            return Ok(Attempt::Done(point));
        }
        let mut frame_id = element.document.frame_id.clone();
        for parent in frames::ancestors_of(tab, &element.document).into_iter().filter(|_| !has_scrolled) {
            let reveal = RevealInFrame { frame_id: &frame_id, point: own };
            own = Script(tab).ask(&parent, reveal, deadline.for_answer()).await?.unless_gone().flatten().unwrap_or(own);
            frame_id.clone_from(&parent.frame_id);
        }
    }
    Ok(Attempt::NotYet(Code::ElementCovered.because(format!("{offset} of {target} is covered, with its frame."))))
}

/// The point in the tab's viewport, and in that of the element's own frame.
async fn aim_in_frame(driver: Driver<'_>, resolved: &Resolved<'_>, offset: Point) -> Result<Attempt<(Point, Point)>> {
    let (tab, Resolved { target, element, deadline, .. }) = (driver.tab, resolved);
    let placement = frames::placement(tab, &element.document, *deadline).await?;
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
        OffsetAim::Offscreen => {
            Code::ElementCovered.because(format!("{offset} of {target} is out of sight, and no scrolling reaches it."))
        }
        OffsetAim::Hidden => Code::ElementNotFound.because(format!("{target} is hidden now.")),
        OffsetAim::Moving => Code::Timeout.because(format!("{target} did not stop moving. Try again.")),
    }))
}
