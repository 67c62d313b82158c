//! Frees a tab whose page does not answer.

use std::time::Duration;

use super::{core::Tab, driver::Driver, state::TabState};
use crate::{
    cdp::commands::{Crash, GetFrameTree, TerminateExecution},
    contract::Code,
    page::deadline::Deadline,
};

/// A page that takes longer than this to answer has its script stopped.
const SCRIPT_PATIENCE: Duration = Duration::from_millis(500);
/// If it is still silent this long afterwards, its process is ended: stopping the script does not end a loop of alerts
/// or a synchronous request.
const PROCESS_PATIENCE: Duration = Duration::from_secs(2);

async fn answers_within(tab: &Tab, patience: Duration) -> bool {
    let answered = tab.race(Deadline::after(patience), tab.channel.call(GetFrameTree {})).await;
    !answered.is_err_and(|error| error.code == Code::Timeout)
}

/// Stops a script that keeps the page from answering. Returns whether there was one.
pub async fn stop_script(Driver { tab, .. }: Driver<'_>) -> bool {
    let is_stuck = !answers_within(tab, SCRIPT_PATIENCE).await;
    if is_stuck {
        tab.channel.send(TerminateExecution(None));
    }
    is_stuck
}

/// Makes sure that the page cannot hold up a navigation away from it.
pub(super) async fn unblock(driver: Driver<'_>, deadline: Deadline) {
    let tab = driver.tab;
    if stop_script(driver).await && !answers_within(tab, PROCESS_PATIENCE).await {
        tab.channel.send(Crash {});
        // The crash itself ends the race.
        let _ = tab.race(deadline, std::future::pending::<()>()).await;
        tab.update_if(TabState::forget_crash);
    }
}
