//! Checkboxes, radio buttons and switches.

use super::{
    aim,
    mouse::Press,
    press,
    verdict::{self, Kept},
};
use crate::{
    contract::{Code, Result},
    page::{
        locate::{Attempt, Target, locator, or_retry},
        script::{
            Purpose,
            verdict::{IntendChecked, Outcome},
        },
        tab::{Driver, Script},
    },
};

pub async fn set(driver: Driver<'_>, target: &Target, wanted: bool) -> Result<Kept> {
    let progress = driver.progress;
    let clicked = locator::retry(driver, target, Purpose::Check, progress.element_deadline(), |resolved| async move {
        let traits = aim::traits_of(driver, &resolved).await?;
        let refuse = |why| Err(Code::ElementNotEditable.because(format!("{target} {why}.")));
        match traits.checked {
            None => refuse("is not a checkbox, a radio button or a switch. Click it instead"),
            Some(checked) if checked == wanted && !traits.mixed => Ok(Attempt::Done(None)),
            Some(true) if traits.role == "radio" => refuse("is a radio button. Check another of its group instead"),
            Some(_) => {
                let intention = IntendChecked { checked: Some(wanted) };
                Script(driver.tab).ask_about(&resolved.element, intention, resolved.deadline).await?;
                or_retry!(press::click(driver, &resolved, &Press::default()).await?);
                Ok(Attempt::Done(Some((resolved, traits.mixed))))
            }
        }
    });
    let Some((resolved, was_mixed)) = clicked.await? else {
        let state = if wanted { "checked" } else { "unchecked" };
        progress.notes().held = Some(state.into());
        return Ok(Kept::exactly(state.into()));
    };
    let judgement = verdict::judge(driver, &resolved.element.document).await?;
    // A click takes a mixed box to either state.
    if was_mixed && judgement.outcome == Outcome::Other && judgement.value.as_deref() != Some("mixed") {
        press::click(driver, &resolved, &Press::default()).await?;
        return verdict::on(driver, target, &resolved.element.document).await;
    }
    verdict::conclude(target, judgement)
}
