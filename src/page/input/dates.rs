//! Dates, times and colours, which have a form of their own.

use super::{
    click, keyboard,
    verdict::{self, Kept, not_editable},
};
use crate::{
    contract::{Error, Result},
    page::{
        deadline::Mark,
        locate::{Resolved, Target},
        script::{
            Answer,
            input::{
                BeginFormatted, FinishFormatted, Focus, FormattedBegun, IsEditingMoment, PlanSegments, Segment,
                SegmentPlan,
            },
            verdict::Outcome,
        },
        tab::{Driver, Element, Script, settling},
    },
};

pub async fn set_native(
    driver: Driver<'_>,
    Resolved { target, element, deadline, .. }: &Resolved<'_>,
    text: &str,
) -> Result<Kept> {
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
    script.ask(&element.document, FinishFormatted {}, deadline.for_answer()).await?;
    verdict::on(driver, target, &element.document).await
}

/// A date picker may show typed text as a draft, and read it only at Tab. Dash's does. So the entry is ended with that
/// key and judged again, and then the field gets the focus back.
pub async fn end_draft(driver: Driver<'_>, target: &Target, field: &Element, typed: Kept) -> Result<Kept> {
    let (script, deadline) = (Script(driver.tab), || driver.progress.element_deadline());
    if script.ask_if_there(field, IsEditingMoment {}, deadline()).await? != Answer::Given(true) {
        return Ok(typed);
    }
    keyboard::press_named(driver, "Tab").await?;
    let kept = verdict::on(driver, target, &field.document).await?;
    script.ask_if_there(field, Focus {}, deadline()).await?;
    Ok(kept)
}

/// For a scripted field with a spin button for each part.
pub async fn set_segments(
    driver: Driver<'_>,
    Resolved { target, element, deadline, .. }: &Resolved<'_>,
    text: &str,
) -> Result<Kept> {
    let wrong_parts = async || match Script(driver.tab).ask_about(element, PlanSegments { text }, *deadline).await? {
        SegmentPlan::Ready { parts } => Ok(parts),
        SegmentPlan::Refused { format } => Err(wrong_format(target, &format)),
    };
    type_parts(driver, element, &wrong_parts().await?, false).await?;
    let judgement = verdict::judge(driver, &element.document).await?;
    if judgement.outcome != Outcome::Other {
        return verdict::conclude(target, judgement);
    }
    // A form may hand the field its value back a moment after each key, and keys that come before that are lost.
    type_parts(driver, element, &wrong_parts().await?, true).await?;
    verdict::on(driver, target, &element.document).await
}

async fn type_parts(driver: Driver<'_>, group: &Element, parts: &[Segment], settles_each_key: bool) -> Result<()> {
    for part in parts {
        click::focus(driver, &Target::Id(group.sibling(part.id).id())).await?;
        for key in part.keys.split_inclusive(|_| settles_each_key) {
            let began = Mark::now();
            keyboard::enter_text(driver, key).await?;
            if settles_each_key {
                settling::settle(driver, began, driver.progress.navigation_deadline()).await?;
            }
        }
    }
    Ok(())
}

fn wrong_format(target: &Target, format: &str) -> Error {
    not_editable(target, &format!("it takes a value written as {format}"))
}
