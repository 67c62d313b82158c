//! Holds a replayed command to what its recorded run saw. The page script compares what is around the target.

use std::{collections::HashSet, time::Duration};

use super::checked::CheckedCommand;
use crate::{
    contract::{Code, Error, Result, quote},
    page::{Driver, PageAt, Tab, likeness::Parts, locator, settling},
    session::{
        ActingCall, actions,
        record::{Expected, fits_pattern, shape_of},
    },
};

const LOOK_GAP: Duration = Duration::from_millis(50);

fn unexpected(detail: String) -> Error {
    Code::UnexpectedOutcome.because(detail)
}

/// What must hold before any input.
pub async fn check_before(driver: Driver<'_>, command: &CheckedCommand, expected: &Expected) -> Result<()> {
    let differs = |now: &str, then: &str| now.trim().to_lowercase() != then.trim().to_lowercase();
    if let Some([_, then]) = expected.typed.iter().find(|[now, then]| differs(now, then)) {
        return Err(unexpected(format!(
            "The run typed {}, which this target has too, and the replay has another text. Put that variable in the \
             target if it should follow, and remove expect.typed either way.",
            quote(then)
        )));
    }
    let question = match &expected.dialog {
        then if command.presses_focus() => locator::question_at_focus(driver, then.is_some()).await?,
        Some(_) => driver.tab.dialog().map(|dialog| dialog.message),
        None => None,
    };
    match (question, &expected.dialog) {
        (None, Some(then)) => return Err(unexpected(format!("No dialog asks {}.", quote(then)))),
        (Some(now), None) => return Err(unexpected(format!("A dialog asks {}, and the run saw none.", quote(&now)))),
        (Some(now), Some(then)) if differs(&now, then) => {
            return Err(unexpected(format!("The dialog asks {}, not {}.", quote(&now), quote(then))));
        }
        _ => {}
    }
    if expected.shows.is_empty() { Ok(()) } else { wait_for_texts(driver, &expected.shows).await }
}

/// A text whose numbers differ from the run's counts if it comes during the wait.
async fn wait_for_texts(driver: Driver<'_>, texts: &[String]) -> Result<()> {
    let (deadline, mut first) = (driver.progress.element_deadline(), None::<HashSet<String>>);
    loop {
        let shown = Parts::shown_in(driver.tab, deadline.for_answer()).await?.texts;
        let first = first.get_or_insert_with(|| shown.iter().cloned().collect());
        let is_shown = |wanted: &String| {
            let (shape, wanted) = (shape_of(wanted), wanted.to_lowercase());
            let mut alike = shown.iter().filter(|text| shape_of(text) == shape);
            alike.any(|text| wanted == shape || text.to_lowercase() == wanted || !first.contains(text))
        };
        let Some(missing) = texts.iter().find(|text| !is_shown(text)) else { return Ok(()) };
        if deadline.has_passed() {
            return Err(unexpected(format!("The run waited here until the page showed {}.", quote(missing))));
        }
        driver.progress.check_wanted()?;
        settling::pause(driver, deadline).await?;
    }
}

/// What the command must have led to.
pub async fn check_after(
    call: &ActingCall,
    driver: Driver<'_>,
    command: &CheckedCommand,
    expected: &Expected,
) -> Result<()> {
    let (is_blocked, from, since) = {
        let notes = driver.progress.notes();
        (notes.is_submit_blocked, notes.pages.as_ref().map(|(from, _)| from.clone()), notes.began.unwrap_or(i64::MAX))
    };
    if is_blocked && expected.blocked == Some(false) {
        return Err(unexpected("The browser refused to send the form. The submit_blocked event says why.".into()));
    }
    if !is_blocked && expected.blocked == Some(true) {
        return Err(unexpected("It was done, but in the run the browser refused to send the form.".into()));
    }
    if command.targets().any(|it| it.chosen_before().is_some())
        && driver.progress.notes().is_unshown
        && !expected.unshown
    {
        return Err(unexpected("It was done, but the control does not show the choice, as it did in the run.".into()));
    }
    let deadline = driver.progress.element_deadline();
    while let Some(missing) = missing_outcome(call, driver.tab, expected, since, from.as_ref()) {
        if deadline.has_passed() || driver.tab.dialog().is_some() {
            return Err(unexpected(format!("It was done, but {missing}.")));
        }
        actions::wait(call, LOOK_GAP).await?;
    }
    Ok(())
}

fn missing_outcome(
    call: &ActingCall,
    tab: &Tab,
    expected: &Expected,
    since: i64,
    from: Option<&PageAt>,
) -> Option<String> {
    let writes = call.logs().writes.own_since(since);
    let unmet = expected.writes.iter().find(|pattern| !writes.iter().any(|write| fits_pattern(write, pattern)));
    if let Some(pattern) = unmet {
        return Some(format!("it led to no {}, as it did in the run", quote(pattern)));
    }
    let has_stayed = expected.leaves && from.is_some_and(|from| from.document == tab.document_id());
    has_stayed.then(|| "the page stayed, where the run went on to another".into())
}
