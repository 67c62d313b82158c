//! Checkboxes, radio buttons and switches.

use super::{aim, mouse::Press, press};
use crate::{
    contract::{Code, Result},
    page::{
        deadline::Deadline,
        locate::{Attempt, Target, locator, or_retry},
        script::Purpose,
        tab::{Driver, settling},
    },
};

pub async fn set(driver: Driver<'_>, target: &Target, wanted: bool) -> Result<()> {
    let progress = driver.progress;
    let clicked = locator::retry(driver, target, Purpose::Check, progress.element_deadline(), |resolved| async move {
        let traits = aim::traits_of(driver, &resolved).await?;
        let refuse = |why| Err(Code::ElementNotEditable.because(format!("{target} {why}.")));
        match traits.checked {
            None => refuse("is not a checkbox, a radio button or a switch. Click it instead"),
            Some(checked) if checked == wanted && !traits.mixed => Ok(Attempt::Done(None)),
            Some(true) if traits.role == "radio" => refuse("is a radio button. Check another of its group instead"),
            Some(_) => {
                or_retry!(press::click(driver, &resolved, &Press::default()).await?);
                Ok(Attempt::Done(Some((resolved, traits.mixed))))
            }
        }
    });
    let Some((resolved, mut was_mixed)) = clicked.await? else { return Ok(()) };
    // The page may take its time to agree, or draw the control anew.
    let patience = Deadline::after(progress.settle);
    loop {
        match aim::traits_of(driver, &resolved).await {
            Ok(traits) if traits.checked == Some(wanted) && !traits.mixed => return Ok(()),
            // A click takes a mixed box to either state.
            Ok(traits) if was_mixed && !traits.mixed => {
                was_mixed = false;
                press::click(driver, &resolved, &Press::default()).await?;
            }
            Ok(_) if patience.has_passed() => {
                return Err(Code::ElementNotEditable.because(format!("{target} was clicked, but did not change.")));
            }
            Ok(_) => settling::pause(driver, patience).await?,
            Err(error) if error.code == Code::StaleRef => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}
