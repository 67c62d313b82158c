//! Checkboxes, radio buttons and switches.

use super::{aim::Aimer, mouse::Press, press::Presser};
use crate::{
    contract::{Code, Result},
    page::{
        deadline::Deadline,
        locate::{Attempt, Locator, Target, or_retry},
        script::Purpose,
        tab::{Driver, Settler},
    },
};

#[derive(Clone, Copy)]
pub struct Checkboxes<'a>(pub Driver<'a>);

impl Checkboxes<'_> {
    pub async fn set(self, target: &Target, wanted: bool) -> Result<()> {
        let (progress, aimer, presser) = (self.0.progress, Aimer(self.0), Presser(self.0));
        let clicked =
            Locator(self.0).retry(target, Purpose::Check, progress.element_deadline(), |resolved| async move {
                let traits = aimer.traits(&resolved).await?;
                let refuse = |why| Err(Code::ElementNotEditable.because(format!("{target} {why}.")));
                match traits.checked {
                    None => refuse("is not a checkbox, a radio button or a switch. Click it instead"),
                    Some(checked) if checked == wanted && !traits.mixed => Ok(Attempt::Done(None)),
                    Some(true) if traits.role == "radio" => {
                        refuse("is a radio button. Check another of its group instead")
                    }
                    Some(_) => {
                        or_retry!(presser.click(&resolved, &Press::default()).await?);
                        Ok(Attempt::Done(Some((resolved, traits.mixed))))
                    }
                }
            });
        let Some((resolved, mut was_mixed)) = clicked.await? else { return Ok(()) };
        // The page may take its time to agree, or draw the control anew.
        let patience = Deadline::after(progress.settle);
        loop {
            match aimer.traits(&resolved).await {
                Ok(traits) if traits.checked == Some(wanted) && !traits.mixed => return Ok(()),
                // A click takes a mixed box to either state.
                Ok(traits) if was_mixed && !traits.mixed => {
                    was_mixed = false;
                    presser.click(&resolved, &Press::default()).await?;
                }
                Ok(_) if patience.has_passed() => {
                    return Err(Code::ElementNotEditable.because(format!("{target} was clicked, but did not change.")));
                }
                Ok(_) => Settler(self.0).pause(patience).await?,
                Err(error) if error.code == Code::StaleRef => return Ok(()),
                Err(error) => return Err(error),
            }
        }
    }
}
