//! Writes a session's checkpoints, off the path of its replies.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::{
    checkpoint::{Checkpoint, LatestCheckpoint},
    core::Session,
    profile::save_profile,
    record,
};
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

/// Returns when the session has ended.
pub async fn keep_saving(session: &Session) {
    let keep = async {
        let (mut failures, mut last_size, mut rests_until) = (0, 0, Instant::now());
        loop {
            if failures == 0 {
                let was_called = timeout(LONGEST_GAP, session.changed.notified()).await.is_ok();
                sleep(DELAY).await;
                if !was_called && Instant::now() < rests_until {
                    // A browser that crashes meanwhile is restored from this.
                    let _ = update_checkpoint(session, &mut *session.latest.lock().await).await;
                    continue;
                }
            }
            let outcome = save_changes(session, last_size > LARGE_BYTES).await;
            if let Ok(written @ 1..) = outcome {
                (last_size, rests_until) = (written, Instant::now() + time_for(written, IDLE_RATE));
            }
            failures = count_failures(session, failures, outcome.map(drop));
            sleep(gap_after(failures)).await;
        }
    };
    session.ended.run_until_cancelled(keep).await;
}

/// Stores the checkpoint, and the profile, where they have changed.
pub async fn save(session: &Session) -> Result<()> {
    let mut latest = session.latest.lock().await;
    update_checkpoint(session, &mut latest).await?;
    write(session, &mut latest).await.map(drop)
}

/// Stores newly typed passwords now, since a node that takes over without them would not redact them. It asks nothing of
/// the browser. If it fails, the next checkpoint has them.
pub async fn save_passwords(session: &Session) {
    if !session.journal.passwords.take_news() {
        return;
    }
    let Ok(mut latest) = timeout(LONGEST_GAP, session.latest.lock()).await else { return };
    let passwords = session.journal.passwords.for_checkpoint();
    latest.is_stored &= latest.checkpoint.passwords == passwords;
    latest.checkpoint.passwords = passwords;
    let _ = write(session, &mut latest).await;
}

/// Like [`save`], but a tenant's large checkpoints are written one at a time, at a limited rate.
/// Returns the bytes written.
async fn save_changes(session: &Session, is_large: bool) -> Result<usize> {
    {
        let mut latest = session.latest.lock().await;
        update_checkpoint(session, &mut latest).await?;
        if latest.is_stored {
            return Ok(0);
        }
        if !is_large {
            return write(session, &mut latest).await;
        }
    }
    let _turn = session.host.workspace.checkpoint_writers.of(session.tenant()).take(1).await;
    let written = write(session, &mut *session.latest.lock().await).await?;
    sleep(time_for(written, LARGE_RATE)).await;
    Ok(written)
}

async fn update_checkpoint(session: &Session, latest: &mut LatestCheckpoint) -> Result<()> {
    let Some(context) = session.state().live_context() else { return Ok(()) };
    let next = latest.checkpoint.follow(&context).await?;
    let drafts = session.drafts.lock().clone();
    let variables = session.variables.lock().clone();
    // After the browser's state, so that whatever that holds is among them.
    let (concealed, passwords) =
        (session.terms.concealed.values_of_secrets(), session.journal.passwords.for_checkpoint());
    latest.replace(
        Checkpoint { drafts, variables, concealed, passwords, ..next },
        session.terms.options.profile.is_some(),
    );
    // Before the checkpoint is stored: a restore takes a row that differs from it for the later of the two.
    record::write_place(session, &context).await
}

async fn write(session: &Session, latest: &mut LatestCheckpoint) -> Result<usize> {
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
fn count_failures(session: &Session, earlier: u32, outcome: Result<()>) -> u32 {
    let (tenant, session) = (session.tenant(), session.id());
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
