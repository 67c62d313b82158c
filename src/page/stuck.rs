//! Frees a tab whose page does not answer.

use std::time::Duration;

use super::{Deadline, Tab, state::End};
use crate::{
    cdp::commands::{Crash, GetFrameTree, TerminateExecution},
    contract::Code,
};

/// A page that takes longer than this to answer has its script stopped.
const SCRIPT_PATIENCE: Duration = Duration::from_millis(500);
/// And longer than this after that, its process: a loop of alerts or a blocking request outlives its script's end.
const PROCESS_PATIENCE: Duration = Duration::from_secs(2);

impl Tab {
    async fn answers_within(&self, patience: Duration) -> bool {
        let answered = self.race(Deadline::after(patience), self.channel.call(GetFrameTree {})).await;
        !answered.is_err_and(|error| error.code == Code::Timeout)
    }

    /// Stops a script that keeps the page from answering. Returns whether there was one.
    pub(super) async fn stop_script(&self) -> bool {
        let is_stuck = !self.answers_within(SCRIPT_PATIENCE).await;
        if is_stuck {
            self.channel.send(TerminateExecution(None));
        }
        is_stuck
    }

    /// Makes sure that the page cannot hold up a navigation away from it.
    pub(super) async fn unblock(&self, deadline: Deadline) {
        if self.stop_script().await && !self.answers_within(PROCESS_PATIENCE).await {
            self.channel.send(Crash {});
            // The crash itself ends the race.
            let _ = self.race(deadline, std::future::pending::<()>()).await;
            self.state.send_if_modified(|state| state.end.take_if(|end| *end == End::Crashed).is_some());
        }
    }
}
