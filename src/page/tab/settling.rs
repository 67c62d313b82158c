//! Waits until what an action started is over: its navigation, its frames and scripts, and the page's own work.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use futures_util::future::join_all;

use super::{
    document::Document, driver::Driver, frame::START_GRACE, frames::MAX_FRAMES, loads, pending, script::Script,
    setup::renew_locale, state::TabState,
};
use crate::{
    cdp::commands::StopLoading,
    contract::{Code, Result},
    page::{
        deadline::{Deadline, Mark},
        script::{
            Answer,
            tab::{NextChange, Settle, Settled, WhenParsed},
        },
    },
};

/// How often a wait looks for changes that no observer reports.
const RECHECK: Duration = Duration::from_millis(100);

/// When the work of the next action begins. Answering a dialog carries on the action that opened it.
pub fn begin_action(driver: Driver<'_>) -> Mark {
    let (tab, mut mark) = (driver.tab, Mark::now());
    renew_locale(&tab.channel, &tab.environment);
    tab.update(|state| match state.prompts().dialog() {
        Some(_) => mark.epoch_ms = state.latest_action().began().epoch_ms,
        None => state.latest_action_mut().begin(mark),
    });
    mark
}

/// Returns false if the page was still working when its time ran out. That work is then pending.
pub async fn settle(driver: Driver<'_>, since: Mark, navigation: Deadline) -> Result<bool> {
    let is_settled = wait_for_work(driver, since, navigation).await?;
    if !is_settled {
        pending::note_overdue(driver.tab, since);
    }
    Ok(is_settled)
}

/// Waits for all that the action under way has started, unless that was done since its last input.
pub async fn settle_action(driver: Driver<'_>, navigation: Deadline) -> Result<bool> {
    if let Some(is_settled) = driver.progress.settled_since_touch() {
        return Ok(is_settled);
    }
    let since = driver.tab.read(|state| state.latest_action().began());
    settle(driver, since, navigation).await.inspect(|is_settled| driver.progress.note_settled(*is_settled))
}

async fn wait_for_work(driver: Driver<'_>, since: Mark, navigation: Deadline) -> Result<bool> {
    let Driver { tab, progress } = driver;
    let mut patience = Deadline::after(progress.settle);
    let mut current = None;
    loop {
        let navigated = loads::finish(driver, navigation).await?;
        let document = tab.document(navigation).await?;
        let is_new = document.created >= since.at && current.as_ref() != Some(&document.world);
        current = Some(document.world.clone());
        if is_new && !document.parsed.load(Ordering::Relaxed) {
            let limit = WhenParsed { limit_ms: navigation.remaining().as_millis() };
            match Script(tab).ask(&document, limit, navigation.for_wait()).await?.unless_gone() {
                Some(true) => document.parsed.store(true, Ordering::Relaxed),
                Some(false) => {
                    tab.channel.send(StopLoading(None));
                    return Ok(false);
                }
                None => current = None,
            }
        }
        if (is_new || navigated) && !navigation.has_passed() {
            patience = Deadline::after(progress.settle);
        }

        let arrival = tab.read(TabState::latest_arrival);
        let is_done = settle_documents(driver, &document, since, patience).await?;
        let had_to_wait = finish_assets(driver, since, patience).await?;
        let (latest, is_leaving) = tab.read(|state| (state.latest_arrival(), state.loading().is_some()));
        let something_arrived = latest != arrival && latest >= Some(since.at);
        if is_done && !had_to_wait && !something_arrived && !is_leaving {
            return Ok(true);
        }
        let has_moved = is_leaving || tab.read(TabState::document).is_none_or(|now| now.world != document.world);
        if patience.has_passed() && (!has_moved || navigation.has_passed()) {
            loads::finish(driver, navigation).await?;
            return Ok(false);
        }
    }
}

/// Waits for what the tab's latest action started. Returns whether that is over.
pub async fn catch_up(driver: Driver<'_>) -> bool {
    let since = driver.tab.read(|state| state.latest_action().began());
    settle(driver, since, driver.progress.navigation_deadline()).await.unwrap_or(false)
}

/// One round of waiting in every frame. Returns whether another is needless.
async fn settle_documents(driver: Driver<'_>, main: &Arc<Document>, since: Mark, patience: Deadline) -> Result<bool> {
    let tab = driver.tab;
    let documents: Vec<_> = tab.read(|state| {
        let children = state.documents().filter(|document| document.world != main.world);
        let children = children.filter(|document| !document.hung.load(Ordering::Relaxed));
        [main].into_iter().chain(children).take(MAX_FRAMES).cloned().collect()
    });
    // The reply will read this document, and the wait leaves the page idle enough to compile the script for that.
    main.load_main_script();
    let (mut rounds, mut is_done) = (Vec::new(), true);
    for document in &documents {
        let is_main = document.world == main.world;
        let paint = is_main || document.acted_in.swap(false, Ordering::Relaxed);
        // What a frame tells its parent can arrive after the parent has answered.
        is_done &= is_main || !paint || patience.has_passed();
        let request = Settle { since: since.epoch_ms, limit_ms: patience.remaining().as_millis(), paint };
        rounds.push(Script(tab).ask(document, request, patience.for_wait()));
    }
    for (index, round) in join_all(rounds).await.into_iter().enumerate() {
        if matches!(round, Ok(Answer::Given(Settled { download: true, .. }))) {
            tab.update(|state| state.latest_action_mut().note_download_request(since));
        }
        is_done &= match round {
            // What one frame waited for can start work in another.
            Ok(Answer::Given(round)) => round.quiet && !(round.waited && documents.len() > 1),
            Ok(_) => index > 0,
            Err(error) if error.code == Code::Timeout => false,
            Err(error) => return Err(error),
        };
    }
    Ok(is_done)
}

/// Waits for the scripts, style sheets and child frames that began loading since the mark, if there are any.
async fn finish_assets(driver: Driver<'_>, since: Mark, patience: Deadline) -> Result<bool> {
    let tab = driver.tab;
    let is_loading = |state: &TabState| state.awaits_parts_since(since);
    if !tab.read(is_loading) {
        return Ok(false);
    }
    let over = tab.until(|state| (!is_loading(state) || state.loading().is_some()).then_some(()));
    // A navigation that never starts lapses without an event.
    match tab.race(Deadline::after(patience.remaining().min(START_GRACE)), over).await {
        Err(error) if error.code != Code::Timeout => Err(error),
        _ => Ok(true),
    }
}

/// Paces a retry: returns once the page has had the chance to change.
pub async fn pause(driver: Driver<'_>, deadline: Deadline) -> Result<()> {
    driver.progress.check_wanted()?;
    let (tab, limit) = (driver.tab, deadline.remaining().min(RECHECK));
    if tab.read(TabState::loading).is_some() {
        let arrived = tab.until(|state| state.loading().is_none().then_some(()));
        return tab.race(Deadline::after(limit), arrived).await.or_else(|_| tab.check_usable());
    }
    let document = tab.document(deadline).await?;
    Script(tab).ask(&document, NextChange { limit_ms: limit.as_millis() }, deadline.for_answer()).await.map(drop)
}
