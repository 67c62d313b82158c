//! Checks that an element can be acted on, through every frame around it, and finds where.

use std::{sync::atomic::Ordering, time::Duration};

use super::mouse;
use crate::{
    contract::{Code, Result},
    page::{
        geometry::Point,
        locate::{Attempt, Resolved},
        script::input::{Aim, AimThroughFrame, DisarmGuard, Intent, ReadTraits, Readiness, Traits},
        tab::{Document, Driver, Script, frames, screen, stale},
    },
};

/// After this long, an element that only drifts or pulses counts as still.
const STRICT_STILLNESS: Duration = Duration::from_millis(400);

pub async fn traits_of(driver: Driver<'_>, resolved: &Resolved<'_>) -> Result<Traits> {
    Script(driver.tab).ask_about(&resolved.element, ReadTraits {}, resolved.deadline).await
}

/// The point of the tab's viewport at which input reaches the element.
pub async fn find_point(driver: Driver<'_>, resolved: &Resolved<'_>, intent: Intent) -> Result<Attempt<Point>> {
    let Resolved { target, element, retries, deadline } = resolved;
    let (script, ancestors) = (Script(driver.tab), frames::ancestors_of(driver.tab, &element.document));
    let realign = retries.checked_sub(1).filter(|_| !ancestors.is_empty());
    let aim = Aim { intent, tolerant: deadline.elapsed() > STRICT_STILLNESS, realign };
    let mut readiness = script.ask_about(element, aim, *deadline).await?;
    let mut frame_id = &element.document.frame_id;
    for parent in &ancestors {
        let Readiness::Ready(point) = readiness else { break };
        script.adopt_frames(parent, deadline.for_answer()).await?;
        let aim = AimThroughFrame { frame_id, point, press: intent == Intent::Press };
        readiness = script.ask(parent, aim, deadline.for_answer()).await?.unless_gone().unwrap_or(Readiness::Stale);
        frame_id = &parent.frame_id;
    }
    // A row's own controls may come within reach only while the pointer is on the row.
    if let Readiness::Offscreen { hover_at: Some(point) } | Readiness::Untouchable { hover_at: Some(point) } = readiness
    {
        driver.progress.check_allowed()?;
        mouse::move_to(driver, frames::lift(driver.tab, &element.document, point, *deadline).await?, *deadline).await?;
    }
    let obstacle = match readiness {
        Readiness::Ready(point) => {
            element.document.acted_in.store(true, Ordering::Relaxed);
            return Ok(Attempt::Done(point.minus(screen::pan(driver.tab, *deadline).await?)));
        }
        Readiness::Stale => stale(element.id()),
        Readiness::Hidden => Code::ElementNotFound
            .because(format!("{target} is hidden now. Open what contains it, or close what is in front of it.")),
        Readiness::Disabled => {
            Code::ElementDisabled.because(format!("{target} is disabled. Do what the page asks for first."))
        }
        Readiness::Untouchable { .. } => {
            Code::ElementDisabled.because(format!("{target} takes no clicks now. Do what the page asks for first."))
        }
        Readiness::Moving => Code::Timeout.because(format!("{target} did not stop moving. Try again.")),
        Readiness::Offscreen { .. } => {
            Code::ElementCovered.because(format!("{target} lies outside the viewport, and no scrolling reaches it."))
        }
        Readiness::Covered { by } => {
            Code::ElementCovered.because(format!("{target} is covered by {by}. Close or answer that first."))
        }
    };
    if intent == Intent::Press {
        disarm_guard(driver, &element.document);
    }
    if obstacle.code == Code::StaleRef { Err(obstacle) } else { Ok(Attempt::NotYet(obstacle)) }
}

pub fn disarm_guard(driver: Driver<'_>, document: &Document) {
    Script(driver.tab).tell(document, DisarmGuard {});
    disarm_ancestors(driver, document);
}

pub fn disarm_ancestors(driver: Driver<'_>, document: &Document) {
    for parent in frames::ancestors_of(driver.tab, document) {
        Script(driver.tab).tell(&parent, DisarmGuard {});
    }
}
