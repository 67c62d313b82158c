//! Clicks and hovers on a target.

use std::{sync::Arc, time::Duration};

use super::{
    aim,
    mouse::{Button, Press},
    native_select, press,
    verdict::{self, Kept},
};
use crate::{
    contract::{Error, Result},
    page::{
        locate::{Attempt, Target, locator, or_retry},
        script::{
            Purpose,
            input::{Activate, Focus, Intent},
            verdict::{IntendChecked, Outcome},
        },
        tab::{Document, Driver, Element, Script},
    },
};

/// A click on a checkbox or a radio button fails if that stays as it is.
pub async fn click(driver: Driver<'_>, target: &Target, purpose: Purpose, press: &Press) -> Result<Kept> {
    let is_plain = press.button == Button::Left && press.count == 1 && press.hold.is_zero();
    let Some(changed) = press_on(driver, target, purpose, press, is_plain).await? else { return Ok(Kept::default()) };
    match verdict::judge(driver, &changed).await? {
        // It was only asked for a click, which it has had.
        judgement if judgement.outcome == Outcome::Gone => Ok(Kept::default()),
        judgement => verdict::conclude(target, judgement),
    }
}

/// For a part of a widget, whose whole is judged later.
pub(super) async fn part_with(driver: Driver<'_>, element: &Element, press: &Press) -> Result<()> {
    press_on(driver, &Target::Id(element.id()), Purpose::Any, press, false).await.map(drop)
}

pub(super) async fn part(driver: Driver<'_>, element: &Element) -> Result<()> {
    part_with(driver, element, &Press::default()).await
}

/// For a click that may help, and is not worth waiting for.
pub(super) async fn if_reachable(driver: Driver<'_>, element: &Element) -> Result<()> {
    let at_once = driver.progress.for_command(Some(Duration::ZERO));
    let _ = part(Driver { progress: &at_once, ..driver }, element).await;
    driver.tab.check_usable().and_then(|()| driver.progress.touch())
}

/// Returns the document whose intention is to be judged, if the click is meant to change a value.
async fn press_on(
    driver: Driver<'_>,
    target: &Target,
    purpose: Purpose,
    press: &Press,
    may_toggle: bool,
) -> Result<Option<Arc<Document>>> {
    let clicked = locator::retry(driver, target, purpose, driver.progress.element_deadline(), |resolved| async move {
        let traits = aim::traits_of(driver, &resolved).await?;
        let is_link = traits.role == "link";
        if matches!(
            (target, purpose, is_link),
            (Target::Id(_), Purpose::Link, false) | (Target::Id(_), Purpose::Action, true)
        ) {
            return Err(Error::invalid(format!("{target} has the role {}, which is not that kind.", traits.role)));
        }
        let (script, toggles) = (Script(driver.tab), traits.toggles && may_toggle);
        if toggles {
            script.ask_about(&resolved.element, IntendChecked { checked: None }, resolved.deadline).await?;
        }
        match traits.select {
            Some(select) => or_retry!(native_select::pick_option(driver, &resolved, select, traits.disabled).await?),
            None if traits.for_screen_readers => {
                driver.progress.touch()?;
                script.ask_if_there(&resolved.element, Activate {}, resolved.deadline).await?;
            }
            None => or_retry!(press::click(driver, &resolved, press).await?),
        }
        Ok(Attempt::Done((toggles || traits.select.is_some()).then_some(resolved.element.document)))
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
