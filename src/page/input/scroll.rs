//! Scrolls to an element, or by a distance.

use super::{aim, mouse};
use crate::{
    contract::{Code, Result},
    page::{
        geometry::Point,
        locate::{Attempt, Target, locator},
        script::{
            Answer, Purpose,
            input::{FinishWheel, Reveal, Scroll, Scrolled},
        },
        tab::{Driver, Script, frames},
    },
};

pub async fn to_element(driver: Driver<'_>, target: &Target) -> Result<()> {
    let Driver { tab, progress } = driver;
    let revealed = locator::retry(driver, target, Purpose::Any, progress.element_deadline(), |resolved| async move {
        if !aim::traits_of(driver, &resolved).await?.shown {
            return Ok(Attempt::NotYet(Code::ElementNotFound.because(format!("{target} is hidden now."))));
        }
        progress.touch()?;
        Script(tab).ask_about(&resolved.element, Reveal {}, resolved.deadline).await.map(Attempt::Done)
    });
    revealed.await
}

/// Returns a remark when nothing moved.
pub async fn by_distance(driver: Driver<'_>, target: Option<&Target>, by: Point) -> Result<Option<String>> {
    let Driver { tab, progress } = driver;
    let deadline = progress.element_deadline();
    let (document, scope) = match target {
        None => (tab.document(deadline).await?, None),
        Some(target) => {
            let found = locator::retry(driver, target, Purpose::Any, deadline, |resolved| async move {
                let held = aim::traits_of(driver, &resolved).await?.frame.and_then(|id| frames::document_of(tab, &id));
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
            mouse::wheel(driver, frames::lift(tab, &document, point, deadline).await?, by).await?;
            let was_taken = Script(tab).ask(&document, FinishWheel {}, deadline.for_answer()).await?;
            Ok((was_taken == Answer::Given(false))
                .then(|| "The mouse wheel was turned there, but nothing was seen to scroll.".into()))
        }
        Some(Scrolled::Moved) | None => Ok(None),
    }
}
