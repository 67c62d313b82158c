//! Dates, times and colours, which have a form of their own.

use super::{
    click,
    filled::{Filled, not_editable},
    keyboard,
};
use crate::{
    contract::{Error, Result},
    page::{
        locate::{Resolved, Target},
        script::{
            Answer,
            input::{
                BeginFormatted, FinishFormatted, FormattedBegun, HoldsKeys, PlanSegments, SegmentPlan, ShownValue,
            },
        },
        tab::{Driver, Script},
    },
};

pub async fn set_native(
    driver: Driver<'_>,
    Resolved { target, element, deadline, .. }: &Resolved<'_>,
    text: &str,
) -> Result<Filled> {
    let (script, progress) = (Script(driver.tab), driver.progress);
    let effect = progress.effect();
    progress.touch()?;
    match script.ask_about(element, BeginFormatted { text }, *deadline).await? {
        FormattedBegun::Refused { format } => {
            progress.rewind(effect);
            return Err(wrong_format(target, &format));
        }
        FormattedBegun::Ready { takes_keys: true } => {
            keyboard::press_named(driver, "ArrowDown").await?;
            keyboard::press_named(driver, "ArrowUp").await?;
        }
        FormattedBegun::Ready { takes_keys: false } => {}
    }
    if script.ask(&element.document, FinishFormatted {}, deadline.for_answer()).await? == Answer::Given(false) {
        return Err(not_editable(target, "the page put the old value back"));
    }
    Ok(Filled::exactly(script.ask_if_there(element, ShownValue {}, *deadline).await?.unless_gone().flatten()))
}

/// For a scripted field with a spin button for each part.
pub async fn set_segments(
    driver: Driver<'_>,
    Resolved { target, element, deadline, .. }: &Resolved<'_>,
    text: &str,
) -> Result<Filled> {
    let script = Script(driver.tab);
    let (value, parts) = match script.ask_about(element, PlanSegments { text }, *deadline).await? {
        SegmentPlan::Ready { value, parts } => (value, parts),
        SegmentPlan::Refused { format } => return Err(wrong_format(target, &format)),
    };
    for part in &parts {
        click::focus(driver, &Target::Id(element.sibling(part.id).id())).await?;
        keyboard::enter_text(driver, &part.keys).await?;
    }
    for part in &parts {
        if !script.ask_about(&element.sibling(part.id), HoldsKeys { keys: &part.keys }, *deadline).await? {
            return Err(not_editable(target, &format!("it does not show {value}, which may not exist or be allowed")));
        }
    }
    Ok(Filled::exactly(Some(value)))
}

fn wrong_format(target: &Target, format: &str) -> Error {
    not_editable(target, &format!("it takes a value written as {format}"))
}
