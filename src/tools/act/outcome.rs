//! What came of one command, and whether the batch may go on from there.

use std::time::Duration;

use super::checked::CheckedCommand;
use crate::{
    contract::{Code, CommandResult, Effect, Error, Hit, Result, Write},
    page::{Driver, Kept, Progress, pending, settling},
    session::{
        Landing,
        record::{CommandOutcome, Detail},
    },
};

/// With the usual wait, this outlasts the longest timer that counts as a page's work.
const TIMER_PATIENCE: Duration = Duration::from_secs(2);

/// For the request that a debounce sent just at the deadline.
const GRACE: Duration = Duration::from_millis(600);

/// The page settled in the recorded run, and may be slower now.
const REPLAY_PATIENCE: Duration = Duration::from_secs(15);

/// Why the batch must stop after a command that was carried out, if it must.
pub async fn doubt_after(
    landing: &mut Landing<Kept>,
    progress: &Progress,
    next: Option<&CheckedCommand>,
) -> Option<Error> {
    let (doubt, status) = {
        let mut notes = progress.notes();
        (notes.doubt.take(), notes.http_status.filter(|status| *status >= 400))
    };
    let error_page =
        status.map(|status| Code::WriteFailed.because(format!("It led to an error page, of HTTP status {status}.")));
    if let Some(doubt) = doubt.or(error_page) {
        return Some(doubt);
    }
    if progress.notes().writes.iter().any(Write::is_held) {
        let detail =
            "Its write is not sent yet: it waits for a person's approval. The command wait ends at the answer.";
        return next.filter(|next| !next.waits()).map(|_| Code::NotSettled.because(detail));
    }
    // A command that sent no input has begun no work.
    let is_unfinished = !landing.settled && progress.effect() == Effect::Started;
    let (next, tab) =
        next.filter(|next| is_unfinished && (!next.waits() || next.waits_for_settling())).zip(landing.tab.clone())?;
    let only_timers = pending::names(&tab).await.iter().all(|name| name.contains("timer") && !name.contains('/'));
    let usual = if only_timers { TIMER_PATIENCE } else { GRACE };
    let patience = next.timeout.unwrap_or(if next.is_replayed() { REPLAY_PATIENCE } else { usual });
    let progress = progress.for_command(None).settling_for(patience);
    landing.settled = settling::catch_up(Driver { tab: &tab, progress: &progress }).await;
    let owed = pending::names(&tab).await;
    let owed = if owed.is_empty() { "changes to the page".into() } else { owed.join(", ") };
    let detail =
        format!("It was done, but the page still owes: {owed}. Follow it with waitfor, or give a larger settle_ms.");
    (!landing.settled && !next.waits()).then(|| Code::NotSettled.because(detail))
}

/// `settled` is none if the command failed before its page was waited for.
pub fn outcome_of(
    command: &CheckedCommand,
    progress: &Progress,
    kept: Result<Kept>,
    settled: Option<bool>,
    hit: Option<Hit>,
) -> CommandOutcome {
    let (error, message, value, candidates, successor) = match kept {
        Ok(Kept { value, note }) => (None, note, value, None, None),
        Err(Error { code, detail, more, .. }) => {
            (Some(code), Some(detail), more.value, more.candidates, more.successor)
        }
    };
    let (detail, notes) =
        (message.map(|message| Detail { message, field_value: value.clone() }), progress.notes().clone());
    let result = CommandResult {
        action: command.name,
        success: error.is_none(),
        error,
        detail: detail.as_ref().map(Detail::to_string),
        effect: progress.effect(),
        candidates,
        successor,
        matches: notes.matches.clone(),
        hit,
        target: notes.target(),
        writes: notes.writes.clone(),
        http_status: notes.http_status,
        settled,
        value,
    };
    CommandOutcome { result, detail, notes, is_skipped: false, parts: Vec::new() }
}
