//! Waits for a navigation that is under way, and stops one that takes too long.

use super::{core::Tab, driver::Driver, state::TabState};
use crate::{
    cdp::commands::StopLoading,
    contract::{Code, Error, Result},
    page::deadline::Deadline,
};

/// Only waits: a load that outlasts the deadline goes on. Returns whether there was one.
pub async fn wait(tab: &Tab, deadline: Deadline) -> Result<bool> {
    let mut waited = false;
    while let Some(loading) = tab.read(TabState::loading) {
        waited = true;
        let until = Deadline { at: loading.lapses_at().map_or(deadline.at, |at| at.min(deadline.at)), ..deadline };
        match tab.race(until, tab.until(|state| (state.loading() != Some(loading)).then_some(()))).await {
            Err(error) if error.code != Code::Timeout => return Err(error),
            _ if deadline.has_passed() && tab.read(TabState::loading).is_some() => {
                return Err(Code::Timeout.because("The page is still loading."));
            }
            _ => {}
        }
    }
    Ok(waited)
}

/// Returns once no approval holds the tab, or at the deadline.
pub async fn wait_for_approval(tab: &Tab, deadline: Deadline) {
    let released = tab.until(|state| (state.prompts().approval().is_none() || state.end().is_some()).then_some(()));
    let _ = tokio::time::timeout_at(deadline.at, released).await;
}

/// Readies the tab for a call: a navigation of the page's own gets until the deadline to end.
pub async fn wait_until_ready(driver: Driver<'_>) -> Result<()> {
    driver.tab.check_usable()?;
    match finish(driver, driver.progress.navigation_deadline()).await {
        Err(error) if error.code == Code::Timeout => Ok(()),
        other => other.map(drop),
    }
}

/// Returns whether there was a load to wait for.
pub(super) async fn finish(driver: Driver<'_>, deadline: Deadline) -> Result<bool> {
    wait(driver.tab, deadline).await.map_err(|error| stop_if_late(driver, error, deadline))
}

/// Stops the load that a wait timed out on, unless a person began it. Any other error is passed on.
pub fn stop_if_late(driver: Driver<'_>, error: Error, deadline: Deadline) -> Error {
    let is_late =
        error.code == Code::Timeout && driver.tab.read(|it| it.loading().is_some() && !it.latest_action().is_persons());
    if is_late { stop(driver, deadline) } else { error }
}

pub(super) fn stop(driver: Driver<'_>, deadline: Deadline) -> Error {
    driver.tab.channel.send(StopLoading(None));
    driver.tab.update(|state| state.set_loading(None));
    Code::Timeout.because(format!(
        "The page did not load within {} ms, so loading was stopped. Try again with a larger timeout_ms.",
        deadline.span.as_millis()
    ))
}
