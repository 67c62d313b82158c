//! Presses the mouse on an element, with proof that the press arrived there.

use std::time::Duration;

use super::{
    aim::Aimer,
    mouse::{Mouse, Press},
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
        tab::{Driver, Frames, PressProgress, Script},
    },
};

/// What a press of this length opens may well take the release, and no click is expected of it.
const LONG_PRESS: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub struct Presser<'a>(pub Driver<'a>);

impl Presser<'_> {
    pub async fn click(self, resolved: &Resolved<'_>, press: &Press) -> Result<Attempt<()>> {
        let (mouse, deadline) = (Mouse(self.0), resolved.deadline);
        let point = or_retry!(self.press(resolved, press).await?);
        mouse.hold(press).await?;
        mouse.up(point, press, 1, deadline).await?;
        if self.was_click_lost(resolved).await? && press.hold < LONG_PRESS {
            return Err(lost_click(resolved.target));
        }
        for count in 2..=press.count {
            mouse.down(point, press, count, deadline).await?;
            mouse.up(point, press, count, deadline).await?;
        }
        Ok(Attempt::Done(()))
    }

    /// Puts the button down on the element, and makes sure that it arrived there. Returns where to let go.
    pub async fn press(self, resolved: &Resolved<'_>, press: &Press) -> Result<Attempt<Point>> {
        let Driver { tab, progress } = self.0;
        let (mouse, aimer) = (Mouse(self.0), Aimer(self.0));
        let (document, deadline) = (&resolved.element.document, resolved.deadline);
        if Frames(tab).parent_of(document).is_some() {
            // Input finds a frame by where it was last drawn, and a sibling frame has no guard. Moves are harmless.
            or_retry!(self.move_onto(resolved).await?);
        }
        let point = or_retry!(aimer.aim(resolved, Intent::Press).await?);
        let effect = progress.effect();
        tab.update(|state| state.press = PressProgress::Unseen);
        progress.touch().inspect_err(|_| aimer.disarm(document))?;
        let answer = async {
            mouse.down(point, press, 1, deadline).await?;
            Script(tab).ask(document, ConfirmPress {}, deadline.for_answer()).await
        };
        let confirmation = match answer.await.inspect_err(|_| aimer.disarm_ancestors(document))? {
            Answer::Given(confirmation) => confirmation,
            // A page may leave on the press itself. Only the press's own signal tells that from leaving before it.
            _ if tab.read(|state| state.press != PressProgress::Unseen) => {
                Confirmation { hit: true, redrawn: false, moved_to: None }
            }
            _ => {
                mouse.up_outside(press, deadline).await?;
                aimer.disarm(document);
                return Err(left_before_press(resolved.target));
            }
        };
        if !confirmation.hit {
            mouse.up(point, press, 1, deadline).await?;
            aimer.disarm(document);
            progress.rewind(effect);
            let detail =
                format!("Something else took the place of {} each time it was pressed. Try again.", resolved.target);
            return Ok(Attempt::NotYet(Code::ElementCovered.because(detail)));
        }
        aimer.disarm_ancestors(document);
        if confirmation.redrawn {
            mouse.up(point, press, 1, deadline).await?;
            return Err(lost_click(resolved.target));
        }
        let point = match confirmation.moved_to {
            Some(moved) => Frames(tab).lift(document, moved, deadline).await?,
            None => point,
        };
        Ok(Attempt::Done(point))
    }

    async fn was_click_lost(self, resolved: &Resolved<'_>) -> Result<bool> {
        let tab = self.0.tab;
        if tab.read(|state| state.press) == PressProgress::Clicked {
            return Ok(false);
        }
        let answer =
            Script(tab).ask(&resolved.element.document, WasClickLost {}, resolved.deadline.for_answer()).await?;
        Ok(answer
            .unless_gone()
            .unwrap_or_else(|| tab.read(|state| state.press) == PressProgress::Arrived { needs_click: true }))
    }

    pub async fn move_onto(self, resolved: &Resolved<'_>) -> Result<Attempt<()>> {
        let (tab, Resolved { target, element, deadline, .. }) = (self.0.tab, resolved);
        let point = or_retry!(Aimer(self.0).aim(resolved, Intent::Point).await?);
        self.0.progress.check_allowed()?;
        Mouse(self.0).move_to(point, *deadline).await?;
        let is_framed = Frames(tab).parent_of(&element.document).is_some();
        if !is_framed || Script(tab).ask_about(element, IsHovered {}, *deadline).await? {
            return Ok(Attempt::Done(()));
        }
        Ok(Attempt::NotYet(Code::ElementCovered.because(format!("The mouse does not reach {target}."))))
    }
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
