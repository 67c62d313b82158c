//! Presses the mouse on an element, with proof that the press arrived there.

use std::time::Duration;

use super::{
    aim,
    entries::lost_by_leaving,
    mouse::{self, Press},
};
use crate::{
    contract::{Code, Error, Result},
    page::{
        geometry::Point,
        locate::{Attempt, Resolved, Target, or_retry},
        script::{
            Answer,
            input::{ConfirmPress, Confirmation, Intent, IsHovered, WasClickLost},
        },
        tab::{Driver, PressProgress, Script, frames},
    },
};

/// A press this long may open something, such as a menu, that takes the release. So no click is expected of it.
const LONG_PRESS: Duration = Duration::from_millis(200);

pub async fn click(driver: Driver<'_>, resolved: &Resolved<'_>, press: &Press) -> Result<Attempt<()>> {
    let deadline = resolved.deadline;
    let point = or_retry!(down_on(driver, resolved, press).await?);
    mouse::hold(driver, press).await?;
    mouse::up(driver, point, press, 1, deadline).await?;
    if was_click_lost(driver, resolved).await? && press.hold < LONG_PRESS {
        return Err(lost_click(resolved.target));
    }
    for count in 2..=press.count {
        mouse::down(driver, point, press, count, deadline).await?;
        mouse::up(driver, point, press, count, deadline).await?;
    }
    Ok(Attempt::Done(()))
}

/// Puts the button down on the element, and makes sure that it arrived there. Returns where to let go.
pub async fn down_on(driver: Driver<'_>, resolved: &Resolved<'_>, press: &Press) -> Result<Attempt<Point>> {
    let Driver { tab, progress } = driver;
    let (document, deadline) = (&resolved.element.document, resolved.deadline);
    if frames::parent_of(tab, document).is_some() {
        // The browser routes input by where frames were last drawn, so a press could land in a sibling frame, which has
        // no guard. A move shows whether the mouse arrives, and does no harm if it does not.
        or_retry!(move_onto(driver, resolved).await?);
    }
    let point = or_retry!(aim::find_point(driver, resolved, Intent::Press).await?);
    let effect = progress.effect();
    tab.update(|state| state.latest_action_mut().note_press(PressProgress::Unseen));
    progress.touch().inspect_err(|_| aim::disarm_guard(driver, document))?;
    let answer = async {
        mouse::down(driver, point, press, 1, deadline).await?;
        Script(tab).ask(document, ConfirmPress {}, deadline.for_answer()).await
    };
    let confirmation = match answer.await.inspect_err(|_| aim::disarm_ancestors(driver, document))? {
        Answer::Given(confirmation) => confirmation,
        // A page may leave on the press itself. Only the press's own signal tells that from leaving before it.
        _ if tab.read(|state| state.latest_action().press() != PressProgress::Unseen) => {
            Confirmation { hit: true, redrawn: false, moved_to: None, lost: None }
        }
        _ => {
            mouse::up_outside(driver, press, deadline).await?;
            aim::disarm_guard(driver, document);
            return Err(left_before_press(resolved.target));
        }
    };
    if !confirmation.hit {
        mouse::up(driver, point, press, 1, deadline).await?;
        aim::disarm_guard(driver, document);
        progress.rewind(effect);
        let detail =
            format!("Something else took the place of {} each time it was pressed. Try again.", resolved.target);
        return Ok(Attempt::NotYet(Code::ElementCovered.because(detail)));
    }
    aim::disarm_ancestors(driver, document);
    if let Some(change) = &confirmation.lost {
        mouse::up_outside(driver, press, deadline).await?;
        return Err(lost_by_leaving(change, &format!("So {} got no click.", resolved.target)));
    }
    if confirmation.redrawn {
        mouse::up(driver, point, press, 1, deadline).await?;
        return Err(lost_click(resolved.target));
    }
    let point = match confirmation.moved_to {
        Some(moved) => frames::lift(tab, document, moved, deadline).await?,
        None => point,
    };
    Ok(Attempt::Done(point))
}

async fn was_click_lost(driver: Driver<'_>, resolved: &Resolved<'_>) -> Result<bool> {
    let tab = driver.tab;
    if tab.read(|state| state.latest_action().press()) == PressProgress::Clicked {
        return Ok(false);
    }
    let answer = Script(tab).ask(&resolved.element.document, WasClickLost {}, resolved.deadline.for_answer()).await?;
    Ok(answer.unless_gone().unwrap_or_else(|| {
        tab.read(|state| state.latest_action().press()) == PressProgress::Arrived { needs_click: true }
    }))
}

pub async fn move_onto(driver: Driver<'_>, resolved: &Resolved<'_>) -> Result<Attempt<()>> {
    let (tab, Resolved { target, element, deadline, .. }) = (driver.tab, resolved);
    let point = or_retry!(aim::find_point(driver, resolved, Intent::Point).await?);
    driver.progress.check_allowed()?;
    mouse::move_to(driver, point, *deadline).await?;
    let is_framed = frames::parent_of(tab, &element.document).is_some();
    if !is_framed || Script(tab).ask_about(element, IsHovered {}, *deadline).await? {
        return Ok(Attempt::Done(()));
    }
    Ok(Attempt::NotYet(Code::ElementCovered.because(format!("The mouse does not reach {target}."))))
}

/// It is not tried again, because a page may act on the press alone.
fn lost_click(target: &Target) -> Error {
    Code::ElementCovered.because(format!(
        "{target} moved, went, was covered or was drawn anew while it was pressed, so it got no click. \
         Take a snapshot, and try again if nothing happened."
    ))
}

/// It is not tried again, because the same text may name something else on the next page.
fn left_before_press(target: &Target) -> Error {
    let code = if matches!(target, Target::Id(_)) { Code::StaleRef } else { Code::ElementNotFound };
    code.because(format!("The page began to leave before the press reached {target}, so it got no click."))
}
