//! Scrolls to an element, or by a distance.

use super::{aim::Aimer, mouse::Mouse};
use crate::{
    contract::{Code, Result},
    page::{
        geometry::Point,
        locate::{Attempt, Locator, Target},
        script::{
            Answer, Purpose,
            input::{FinishWheel, Reveal, Scroll, Scrolled},
        },
        tab::{Driver, Frames, Script},
    },
};

#[derive(Clone, Copy)]
pub struct Scroller<'a>(pub Driver<'a>);

impl Scroller<'_> {
    pub async fn scroll_to(self, target: &Target) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let revealed =
            Locator(self.0).retry(target, Purpose::Any, progress.element_deadline(), |resolved| async move {
                if !Aimer(self.0).traits(&resolved).await?.shown {
                    return Ok(Attempt::NotYet(Code::ElementNotFound.because(format!("{target} is hidden now."))));
                }
                progress.touch()?;
                Script(tab).ask_about(&resolved.element, Reveal {}, resolved.deadline).await.map(Attempt::Done)
            });
        revealed.await
    }

    /// Returns a remark when nothing moved.
    pub async fn scroll_by(self, target: Option<&Target>, by: Point) -> Result<Option<String>> {
        let Driver { tab, progress } = self.0;
        let deadline = progress.element_deadline();
        let (document, scope) = match target {
            None => (tab.document(deadline).await?, None),
            Some(target) => {
                let found = Locator(self.0).retry(target, Purpose::Any, deadline, |resolved| async move {
                    let held = Aimer(self.0).traits(&resolved).await?.frame.and_then(|id| Frames(tab).document_of(&id));
                    let element = resolved.element;
                    Ok(Attempt::Done(held.map_or((element.document, Some(element.local)), |inner| (inner, None))))
                });
                found.await?
            }
        };
        progress.touch()?;
        match Script(tab).ask(&document, Scroll { scope, by }, deadline.for_answer()).await?.unless_gone() {
            Some(Scrolled::AtEnd) => Ok(Some("Already at the end: nothing moved.".into())),
            Some(Scrolled::WheelAt(point)) => {
                Mouse(self.0).wheel(Frames(tab).lift(&document, point, deadline).await?, by).await?;
                let was_taken = Script(tab).ask(&document, FinishWheel {}, deadline.for_answer()).await?;
                Ok((was_taken == Answer::Given(false))
                    .then(|| "The mouse wheel was turned there, but nothing was seen to scroll.".into()))
            }
            Some(Scrolled::Moved) | None => Ok(None),
        }
    }
}
