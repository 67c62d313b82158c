//! Writes a session's checkpoints, off the path of its replies.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::{checkpoint::LatestCheckpoint, core::Session, profile::save_profile};
use crate::contract::Result;

/// Keeps the work out of the way of the reply that caused it.
const DELAY: Duration = Duration::from_millis(20);
/// Lets a burst of calls share one checkpoint.
const LEAST_GAP: Duration = Duration::from_millis(300);
/// A page can renew its login between calls.
const LONGEST_GAP: Duration = Duration::from_secs(3);
const LONGEST_GAP_AFTER_FAILURE: Duration = Duration::from_secs(10);
/// Bytes a second that a session writes between calls. A checkpoint is written whole, however little has changed.
const IDLE_RATE: f64 = (64 << 10) as f64;
/// Bytes a second that a tenant's large checkpoints are written at, one after another.
const LARGE_RATE: f64 = (8 << 20) as f64;
const LARGE_BYTES: usize = 128 << 10;

#[derive(Clone, Copy)]
pub struct Saver<'a>(pub &'a Session);

impl Saver<'_> {
    /// Returns when the session has ended.
    pub async fn keep_saving(self) {
        let session = self.0;
        let keep = async {
            let (mut failures, mut last_size, mut rests_until) = (0, 0, Instant::now());
            loop {
                if failures == 0 {
                    let was_called = timeout(LONGEST_GAP, session.changed.notified()).await.is_ok();
                    sleep(DELAY).await;
                    if !was_called && Instant::now() < rests_until {
                        // A browser that crashes meanwhile is restored from this.
                        let _ = self.follow(&mut *session.latest.lock().await).await;
                        continue;
                    }
                }
                let outcome = self.save_changes(last_size > LARGE_BYTES).await;
                if let Ok(written @ 1..) = outcome {
                    (last_size, rests_until) = (written, Instant::now() + time_for(written, IDLE_RATE));
                }
                failures = self.count_failures(failures, outcome.map(drop));
                sleep(gap_after(failures)).await;
            }
        };
        session.ended.run_until_cancelled(keep).await;
    }

    /// Stores the checkpoint, and the profile, where they have changed.
    pub async fn save(self) -> Result<()> {
        let mut latest = self.0.latest.lock().await;
        self.follow(&mut latest).await?;
        self.write(&mut latest).await.map(drop)
    }

    /// The same, at the tenant's pace. Returns the bytes written.
    async fn save_changes(self, is_large: bool) -> Result<usize> {
        let session = self.0;
        {
            let mut latest = session.latest.lock().await;
            self.follow(&mut latest).await?;
            if latest.is_stored {
                return Ok(0);
            }
            if !is_large {
                return self.write(&mut latest).await;
            }
        }
        let _turn = session.host.workspace.checkpoint_writers.of(session.tenant()).take(1).await;
        let written = self.write(&mut *session.latest.lock().await).await?;
        sleep(time_for(written, LARGE_RATE)).await;
        Ok(written)
    }

    async fn follow(self, latest: &mut LatestCheckpoint) -> Result<()> {
        let Some(context) = self.0.state().live_context() else { return Ok(()) };
        latest.replace(latest.checkpoint.follow(&context).await?, self.0.terms.options.profile.is_some());
        Ok(())
    }

    async fn write(self, latest: &mut LatestCheckpoint) -> Result<usize> {
        let session = self.0;
        // The profile goes first: after a take-over, what a checkpoint holds no longer counts as a change.
        let mut written = save_profile(session, latest).await?;
        if !latest.is_stored {
            let plain = latest.checkpoint.to_bytes()?;
            session.store().save_checkpoint(session.id(), session.host.node_id, &plain).await?;
            (latest.is_stored, written) = (true, written + plain.len());
        }
        Ok(written)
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

fn time_for(bytes: usize, rate: f64) -> Duration {
    Duration::from_secs_f64(bytes as f64 / rate)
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
