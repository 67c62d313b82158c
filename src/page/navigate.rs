//! Takes a tab to a URL, or through its history.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    Deadline, Mark, Progress, STORAGE_PATH, Tab,
    state::{End, Loading, Visit},
};
use crate::{
    cdp::commands::{
        GetNavigationHistory, HandleJavaScriptDialog, Navigate, NavigateToHistoryEntry, Reload, ResetNavigationHistory,
        StopLoading,
    },
    contract::{Code, DialogKind, Error, Result},
};

const ABORTED: &str = "net::ERR_ABORTED";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum HistoryStep {
    Back,
    Forward,
    Reload,
}

/// How the latest request for a document went.
#[derive(Clone, Debug, Default)]
pub struct Arrival {
    pub url: String,
    pub status: Option<u16>,
    /// By the server.
    pub redirected: bool,
    /// Another request for a document came before this one.
    pub was_preceded: bool,
    /// The reply was a download or empty, so the tab kept its page.
    pub stayed: bool,
    /// Chromium's name for what kept any reply from coming.
    pub failure: Option<String>,
}

impl Arrival {
    /// A reply with content that left the page in place can only have been a file.
    pub fn is_download(&self) -> bool {
        self.stayed && self.status.is_some_and(has_content)
    }
}

pub(super) fn has_content(status: u16) -> bool {
    matches!(status, 200..=203 | 206)
}

impl Tab {
    /// Returns once the tab shows the result. Settling is the caller's next step.
    pub async fn go_to(&self, url: &str, deadline: Deadline, progress: &Progress) -> Result<()> {
        let is_first = self.read(|state| state.attempt.is_none());
        if !is_first {
            self.release(deadline).await?;
        }
        self.leave(deadline, progress, async {
            let reply = self.channel.call(Navigate { url: url.to_owned() }).await;
            let navigated = reply.map_err(|cause| self.explain(cause))?;
            let was_requested =
                self.read(|state| state.attempt.as_ref().map(|it| &it.request_id) == navigated.loader_id.as_ref());
            let is_unanswered = |it: &Visit| it.status.is_none() && it.url.starts_with("http");
            let was_cut_short = !was_requested || self.read(|state| state.attempt.as_ref().is_some_and(is_unanswered));
            match navigated.error_text {
                // Waiting on would pass off wherever the old page goes as a redirect.
                Some(error) if error == ABORTED && was_cut_short && !navigated.is_download => {
                    Err(Code::NavigationFailed.because(
                        "The navigation was cut short, as by the old page going elsewhere by itself. Try again.",
                    ))
                }
                Some(error) if !was_requested && !navigated.is_download => {
                    Err(Code::NavigationFailed.because(format!("The browser would not load the URL: {error}.")))
                }
                _ => Ok(()),
            }
        })
        .await?;
        if is_first {
            self.forget_history();
        }
        Ok(())
    }

    /// Drops the blank page that a tab starts on, so that `back` cannot reach it.
    pub(super) fn forget_history(&self) {
        self.channel.send(ResetNavigationHistory(None));
    }

    pub async fn step_history(&self, step: HistoryStep, deadline: Deadline, progress: &Progress) -> Result<()> {
        self.release(deadline).await?;
        if step == HistoryStep::Reload {
            let reload = async { self.channel.call(Reload {}).await.map(drop).map_err(|cause| self.explain(cause)) };
            return self.leave(deadline, progress, reload).await;
        }
        let history = self.finish(deadline, self.channel.call(GetNavigationHistory {})).await?;
        let (offset, direction) = if step == HistoryStep::Back { (-1, "back") } else { (1, "forward") };
        let entry = history.current_index.checked_add_signed(offset).and_then(|index| history.entries.get(index));
        let Some(entry) = entry.filter(|entry| entry.url != "about:blank" && !entry.url.ends_with(STORAGE_PATH)) else {
            return Err(Error::invalid(format!("This tab has no page to go {direction} to.")));
        };
        self.leave(deadline, progress, async {
            let stepped = self.channel.call(NavigateToHistoryEntry { entry_id: entry.id }).await;
            stepped.map(drop).map_err(|cause| self.explain(cause))
        })
        .await
    }

    /// Removes what would keep the tab from leaving: a question about leaving, a load, or a script that never ends.
    async fn release(&self, deadline: Deadline) -> Result<()> {
        if self.dialog().is_some_and(|dialog| dialog.kind == DialogKind::Beforeunload) {
            self.state.send_modify(|state| state.dialog = None);
            let dismissed = self.channel.call(HandleJavaScriptDialog { accept: false, prompt_text: None });
            self.finish(deadline, dismissed).await?;
        }
        if self.state.send_if_modified(|state| state.end.take_if(|end| *end == End::Crashed).is_some()) {
            return Ok(());
        }
        self.check_usable()?;
        if self.read(|state| state.loading().is_some()) {
            self.channel.send(StopLoading(None));
        }
        self.unblock(deadline).await;
        Ok(())
    }

    async fn leave(
        &self,
        deadline: Deadline,
        progress: &Progress,
        start: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        progress.touch()?;
        self.state.send_modify(|state| {
            state.leaving = true;
            state.set_loading(Some(Loading::requested()));
        });
        let outcome = match self.race(deadline, start).await {
            Ok(Ok(())) => self.finish_navigation(deadline).await.map(drop),
            Err(error) if error.code == Code::Timeout => Err(self.abandon(deadline)),
            Ok(Err(error)) | Err(error) => Err(error),
        };
        self.state.send_modify(|state| state.leaving = false);
        outcome
    }

    /// Whether the browser's own error page stands in for a page that gave no reply.
    pub fn shows_load_failure(&self) -> bool {
        self.read(|state| state.visit.as_ref().is_some_and(|visit| visit.status.is_none() && visit.error.is_some()))
    }

    /// The outcome of the navigation that began since the mark. Without one, the status of the page that is shown.
    pub fn arrival(&self, since: Mark) -> Arrival {
        self.read(|state| {
            let is_new = |visit: &&Visit| visit.since >= since.at;
            let is_aborted = |visit: &Visit| visit.error.as_deref() == Some(ABORTED);
            // A page that arrives and then starts a download has still arrived.
            let shown = state.visit.as_ref().filter(is_new);
            let latest = state.attempt.as_ref().filter(is_new).map(|it| shown.filter(|_| is_aborted(it)).unwrap_or(it));
            let Some(attempt) = latest else {
                return Arrival { status: state.visit.as_ref().and_then(|visit| visit.status), ..Arrival::default() };
            };
            // A download, a 204 and an error status without a body all end in an error, but were answered.
            let stayed = is_aborted(attempt);
            let failure = attempt.error.clone().filter(|_| attempt.status.is_none() && !stayed);
            let (redirected, was_preceded) = (attempt.redirected, attempt.previous_since >= Some(since.at));
            Arrival { url: attempt.url.clone(), status: attempt.status, redirected, was_preceded, stayed, failure }
        })
    }
}
