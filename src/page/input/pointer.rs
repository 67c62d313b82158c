//! Clicks, hovers and turns the wheel at a spot, whatever is there.

use futures_util::future::join_all;

use super::{
    keys::Modifier,
    mouse::{self, Button, Press},
    spot::Reached,
};
use crate::{
    contract::{Code, Result, quote},
    page::{
        geometry::Point,
        script::{
            Answer,
            pointer::{AwaitWheel, WatchWheel},
        },
        tab::{Driver, Script},
    },
};

/// Returns a remark when a picture would not show what the click did.
pub async fn click(
    driver: Driver<'_>,
    Reached { point, touched, hit, .. }: &Reached,
    press: &Press,
) -> Result<Option<String>> {
    let progress = driver.progress;
    if touched.disabled {
        return Err(Code::ElementDisabled.because(format!(
            "The {} {} at {point} is disabled. Do what the page asks for first.",
            hit.role,
            quote(&hit.name)
        )));
    }
    progress.touch()?;
    for count in 1..=press.count {
        mouse::down(driver, *point, press, count, progress.element_deadline()).await?;
        if count == 1 {
            mouse::hold(driver, press).await?;
        }
        mouse::up(driver, *point, press, count, progress.element_deadline()).await?;
    }
    let is_list_open = touched.opens_list && press.button == Button::Left;
    Ok(is_list_open.then(|| "A select's list is in no picture. Use select, or type an option and Enter.".into()))
}

/// Reaching the spot has moved the mouse there, so this only counts that as an effect.
pub fn hover(driver: Driver<'_>, _: &Reached) -> Result<()> {
    driver.progress.touch()
}

/// Returns a remark when nothing moved.
pub async fn wheel(driver: Driver<'_>, reached: &Reached, by: Point, modifiers: &[Modifier]) -> Result<Option<String>> {
    let (script, deadline) = (Script(driver.tab), driver.progress.element_deadline());
    for (document, point) in &reached.layers {
        script.ask(document, WatchWheel { point: *point }, deadline.for_answer()).await?;
    }
    mouse::wheel_with(driver, reached.point, by, modifiers).await?;
    // What a frame cannot scroll goes to the page around it.
    let mut waits = Vec::new();
    for (document, _) in &reached.layers {
        waits.push(script.ask(document, AwaitWheel {}, deadline.for_answer()));
    }
    let answers: Vec<_> = join_all(waits).await.into_iter().collect::<Result<_>>()?;
    let is_still = answers.iter().all(|answer| *answer == Answer::Given(false));
    Ok(is_still.then(|| "The mouse wheel was turned there, but nothing was seen to scroll.".into()))
}
