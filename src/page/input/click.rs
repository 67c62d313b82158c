//! Clicks and hovers on a target.

use super::{aim, mouse::Press, native_select, press};
use crate::{
    contract::{Error, Result},
    page::{
        locate::{Attempt, Target, locator, or_retry},
        script::{
            Purpose,
            input::{Activate, Focus, Intent},
        },
        tab::{Driver, Script},
    },
};

pub async fn click(driver: Driver<'_>, target: &Target, purpose: Purpose, press: &Press) -> Result<()> {
    let clicked = locator::retry(driver, target, purpose, driver.progress.element_deadline(), |resolved| async move {
        let traits = aim::traits_of(driver, &resolved).await?;
        let is_link = traits.role == "link";
        if matches!(
            (target, purpose, is_link),
            (Target::Id(_), Purpose::Link, false) | (Target::Id(_), Purpose::Action, true)
        ) {
            return Err(Error::invalid(format!("{target} has the role {}, which is not that kind.", traits.role)));
        }
        match traits.select {
            Some(select) => native_select::pick_option(driver, &resolved, select, traits.disabled).await,
            None if traits.for_screen_readers => {
                driver.progress.touch()?;
                Script(driver.tab)
                    .ask_if_there(&resolved.element, Activate {}, resolved.deadline)
                    .await
                    .map(|_| Attempt::Done(()))
            }
            None => press::click(driver, &resolved, press).await,
        }
    });
    clicked.await
}

pub async fn hover(driver: Driver<'_>, target: &Target) -> Result<()> {
    let progress = driver.progress;
    let hovered = locator::retry(driver, target, Purpose::Any, progress.element_deadline(), |resolved| async move {
        or_retry!(aim::find_point(driver, &resolved, Intent::Point).await?);
        progress.touch()?;
        press::move_onto(driver, &resolved).await
    });
    hovered.await
}

/// Gives a target the focus, by a click if need be, so that the keys which follow go to it.
pub async fn focus(driver: Driver<'_>, target: &Target) -> Result<()> {
    let Driver { tab, progress } = driver;
    let focused = locator::retry(driver, target, Purpose::Any, progress.element_deadline(), |resolved| async move {
        or_retry!(aim::find_point(driver, &resolved, Intent::Focus).await?);
        progress.touch()?;
        if Script(tab).ask_about(&resolved.element, Focus {}, resolved.deadline).await? {
            return Ok(Attempt::Done(()));
        }
        press::click(driver, &resolved, &Press::default()).await
    });
    focused.await
}
