//! Writes a session's checkpoints, off the path of its replies.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::{core::Session, profile::save_profile};
use crate::contract::Result;

/// Keeps the work out of the way of the reply that caused it.
const DELAY: Duration = Duration::from_millis(20);
/// Lets a burst of calls share one checkpoint.
const LEAST_GAP: Duration = Duration::from_millis(300);
/// A page can renew its login between calls.
const LONGEST_GAP: Duration = Duration::from_secs(3);
const LONGEST_GAP_AFTER_FAILURE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Saver<'a>(pub &'a Session);

impl Saver<'_> {
    /// Returns when the session has ended.
    pub async fn keep_saving(self) {
        let session = self.0;
        let keep = async {
            let mut failures = 0;
            loop {
                if failures == 0 {
                    let _ = timeout(LONGEST_GAP, session.changed.notified()).await;
                    sleep(DELAY).await;
                }
                failures = self.count_failures(failures, self.save().await);
                sleep(gap_after(failures)).await;
            }
        };
        session.ended.run_until_cancelled(keep).await;
    }

    /// Stores the checkpoint, and the profile, where they have changed.
    pub async fn save(self) -> Result<()> {
        let session = self.0;
        let mut saved = session.checkpoint.lock().await;
        let Some(context) = session.state().live_context() else { return Ok(()) };
        let latest = saved.follow(&context).await?;
        if latest == *saved {
            return Ok(());
        }
        // The profile goes first: what a checkpoint holds no longer counts as a change.
        save_profile(session, &saved.state, &latest.state).await?;
        session.store().save_checkpoint(session.id(), session.host.node_id, &latest.to_bytes()?).await?;
        *saved = latest;
        Ok(())
    }

    /// Logs where a run of failures begins and ends, and returns its length so far.
    fn count_failures(self, earlier: u32, outcome: Result<()>) -> u32 {
        let (tenant, session) = (self.0.tenant(), self.0.id());
        let Err(error) = outcome else {
            if earlier > 0 {
                tracing::info!(tenant, %session, failures = earlier, "checkpoints are being saved again");
            }
            return 0;
        };
        metrics::counter!("tabyard_checkpoint_failures_total").increment(1);
        if earlier == 0 {
            tracing::warn!(tenant, %session, error = error.code.name(), "a checkpoint could not be saved");
        }
        earlier.saturating_add(1)
    }
}

fn gap_after(failures: u32) -> Duration {
    LEAST_GAP.saturating_mul(2_u32.saturating_pow(failures)).min(LONGEST_GAP_AFTER_FAILURE)
}

#[cfg(test)]
mod tests {
    use super::gap_after;

    #[test]
    fn failures_double_the_gap_up_to_a_limit() {
        let gaps = [0, 1, 2, 5, 6, u32::MAX].map(|failures| gap_after(failures).as_millis());
        assert_eq!(gaps, [300, 600, 1_200, 9_600, 10_000, 10_000]);
    }
}
