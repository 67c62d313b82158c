//! Waits until what an action started is over: its navigation, its frames and scripts, and the page's own work.

use std::sync::{Arc, atomic::Ordering};

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;

use super::{
    Deadline, Mark, Progress, Tab,
    document::Document,
    frames::MAX_FRAMES,
    state::{START_GRACE, State},
};
use crate::{
    cdp::commands::StopLoading,
    contract::{Code, Result},
};

/// How often a wait looks for changes that no observer reports.
const RECHECK: std::time::Duration = std::time::Duration::from_millis(100);

#[derive(Deserialize)]
struct Round {
    quiet: bool,
    waited: bool,
    /// A link with a `download` attribute was clicked, of which the browser says nothing until the file comes.
    download: bool,
}

impl Tab {
    /// Readies the tab for a call: a navigation of the page's own gets until the deadline to end.
    pub async fn ready(&self, progress: &Progress) -> Result<()> {
        self.check_usable()?;
        match self.finish_navigation(progress.navigation_deadline()).await {
            Err(error) if error.code == Code::Timeout => Ok(()),
            other => other.map(drop),
        }
    }

    /// Waits for a navigation that is under way, and stops one that outlasts the deadline.
    pub(super) async fn finish_navigation(&self, deadline: Deadline) -> Result<bool> {
        let mut waited = false;
        while let Some(loading) = self.read(State::loading) {
            waited = true;
            let until = Deadline { at: loading.lapses_at().map_or(deadline.at, |at| at.min(deadline.at)), ..deadline };
            match self.race(until, self.until(|state| (state.loading() != Some(loading)).then_some(()))).await {
                Err(error) if error.code != Code::Timeout => return Err(error),
                _ if deadline.has_passed() && self.read(State::loading).is_some() => return Err(self.abandon(deadline)),
                _ => {}
            }
        }
        Ok(waited)
    }

    pub(super) fn abandon(&self, deadline: Deadline) -> crate::contract::Error {
        self.channel.send(StopLoading(None));
        self.state.send_modify(|state| state.set_loading(None));
        Code::Timeout.because(format!(
            "The page did not load within {} ms, so loading was stopped. Try again with a larger timeout_ms.",
            deadline.span.as_millis()
        ))
    }

    /// Returns false if the page was still working when its time ran out.
    pub async fn settle(&self, since: Mark, navigation: Deadline, progress: &Progress) -> Result<bool> {
        let mut patience = Deadline::after(progress.settle);
        let mut current = None;
        loop {
            let navigated = self.finish_navigation(navigation).await?;
            let document = self.document(navigation).await?;
            let is_new = document.created >= since.at && current.as_ref() != Some(&document.world);
            current = Some(document.world.clone());
            if is_new && !document.parsed.load(Ordering::Relaxed) {
                let limit = json!(navigation.remaining().as_millis());
                match self.ask(&document, "whenParsed", limit, navigation.for_wait()).await? {
                    Some(true) => document.parsed.store(true, Ordering::Relaxed),
                    Some(false) => {
                        self.channel.send(StopLoading(None));
                        return Ok(false);
                    }
                    None => current = None,
                }
            }
            if (is_new || navigated) && !navigation.has_passed() {
                patience = Deadline::after(progress.settle);
            }

            let arrival = self.read(|state| state.latest_arrival);
            let is_done = self.settle_documents(&document, since, patience).await?;
            let had_to_wait = self.finish_loads(since, patience).await?;
            let (latest, is_leaving) = self.read(|state| (state.latest_arrival, state.loading().is_some()));
            let something_arrived = latest != arrival && latest >= Some(since.at);
            if is_done && !had_to_wait && !something_arrived && !is_leaving {
                return Ok(true);
            }
            let has_moved = is_leaving || self.read(State::document).is_none_or(|now| now.world != document.world);
            if patience.has_passed() && (!has_moved || navigation.has_passed()) {
                self.finish_navigation(navigation).await?;
                return Ok(false);
            }
        }
    }

    /// One round of waiting in every frame. Returns whether another is needless.
    async fn settle_documents(&self, main: &Arc<Document>, since: Mark, patience: Deadline) -> Result<bool> {
        let documents: Vec<_> = self.read(|state| {
            let children = state.documents().filter(|document| document.world != main.world);
            let children = children.filter(|document| !document.hung.load(Ordering::Relaxed));
            [main].into_iter().chain(children).take(MAX_FRAMES).cloned().collect()
        });
        let (mut rounds, mut is_done) = (Vec::new(), true);
        for document in &documents {
            let is_main = document.world == main.world;
            let paint = is_main || document.acted_in.swap(false, Ordering::Relaxed);
            // What a frame tells its parent can arrive after the parent has answered.
            is_done &= is_main || !paint || patience.has_passed();
            let request =
                json!({ "since": since.epoch_ms, "limitMs": patience.remaining().as_millis(), "paint": paint });
            rounds.push(self.ask::<Round>(document, "settle", request, patience.for_wait()));
        }
        for (index, round) in join_all(rounds).await.into_iter().enumerate() {
            if matches!(round, Ok(Some(Round { download: true, .. }))) {
                self.state.send_modify(|state| state.download_requested = Some(since.at));
            }
            is_done &= match round {
                // What one frame waited for can start work in another.
                Ok(Some(round)) => round.quiet && !(round.waited && documents.len() > 1),
                Ok(None) => index > 0,
                Err(error) if error.code == Code::Timeout => false,
                Err(error) => return Err(error),
            };
        }
        Ok(is_done)
    }

    /// Waits for the scripts, style sheets and child frames that began loading since the mark, if there are any.
    async fn finish_loads(&self, since: Mark, patience: Deadline) -> Result<bool> {
        let is_loading = |state: &State| {
            let mut children = state.frames.values().filter(|frame| frame.parent.is_some());
            children.any(|frame| frame.is_arriving(since.at)) || state.assets.values().any(|began| *began >= since.at)
        };
        if !self.read(is_loading) {
            return Ok(false);
        }
        let over = self.until(|state| (!is_loading(state) || state.loading().is_some()).then_some(()));
        // A navigation that never starts lapses without an event.
        match self.race(Deadline::after(patience.remaining().min(START_GRACE)), over).await {
            Err(error) if error.code != Code::Timeout => Err(error),
            _ => Ok(true),
        }
    }

    /// Paces a retry: returns once the page has had the chance to change.
    pub(super) async fn pause(&self, deadline: Deadline) -> Result<()> {
        let limit = deadline.remaining().min(RECHECK);
        if self.read(State::loading).is_some() {
            let arrived = self.until(|state| state.loading().is_none().then_some(()));
            return self.race(Deadline::after(limit), arrived).await.or_else(|_| self.check_usable());
        }
        let document = self.document(deadline).await?;
        self.ask::<()>(&document, "nextChange", json!(limit.as_millis()), deadline.for_answer()).await.map(drop)
    }
}
