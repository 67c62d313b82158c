//! Runs an action or a navigation, and follows it to where it ends: settled, in a popup, or in a download.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;
use url::Url;
use uuid::Uuid;

use super::{
    Call,
    browsing::{Browsing, navigation_error},
};
use crate::{
    contract::{Code, Effect, Error, Result},
    net::{Starter, UrlError, resolve_url},
    page::{Arrival, Deadline, Driver, HistoryMove, Mark, Navigator, Progress, Settler, Tab, Uploader},
};

/// A page can ask for a window and not get it, as from a sandboxed frame.
const POPUP_PATIENCE: Duration = Duration::from_millis(500);

/// Where an action left the caller.
pub struct Landing<T> {
    /// None if a dialog or the tab's closing cut the action short.
    pub value: Option<T>,
    /// None if that tab has closed, so that the active one is to be shown.
    pub tab: Option<Arc<Tab>>,
    pub settled: bool,
    pub arrival: Arrival,
}

/// Takes a dialog or a self-closing tab as the action's result, if the action had begun.
fn unless_interrupted<T>(outcome: Result<T>, progress: &Progress) -> Result<Option<T>> {
    match outcome {
        Err(Error { code: Code::DialogOpen | Code::TabNotFound, .. }) if progress.effect() == Effect::Started => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

impl Call {
    pub async fn perform<T>(&self, tab: &Arc<Tab>, action: impl Future<Output = Result<T>>) -> Result<Landing<T>> {
        self.perform_step(tab, &self.progress, action).await
    }

    /// Like [`Self::perform`], for an action with a deadline and an effect of its own.
    pub async fn perform_step<T>(
        &self,
        tab: &Arc<Tab>,
        progress: &Progress,
        action: impl Future<Output = Result<T>>,
    ) -> Result<Landing<T>> {
        self.throttle().await;
        let mark = Settler(self.drive(tab)).begin_action();
        let value = unless_interrupted(self.timing.phase("action", action).await, progress)?;
        let follow = async {
            let deadline = progress.navigation_deadline();
            let mut landing = self.land(tab, mark, deadline, progress).await?;
            if let Some(popup) = self.browsing.popup_since(mark, tab, Deadline::after(POPUP_PATIENCE)).await {
                landing = self
                    .land(&popup, mark, deadline, progress)
                    .await
                    .inspect_err(|_| self.browsing.activate(&popup))?;
                // One that has gone again, as after a download, never was the active tab.
                if landing.tab.is_some() {
                    self.browsing.activate(&popup);
                }
            }
            // What a closing popup told its opener is part of the action.
            let remaining = self.browsing.tab(Some(tab.id)).or_else(|_| self.browsing.tab(None));
            if let (None, Ok(remaining)) = (&landing.tab, remaining) {
                landing = self.land(&remaining, mark, deadline, progress).await?;
            }
            Ok(Landing { value, tab: landing.tab, settled: landing.settled, arrival: landing.arrival })
        };
        self.timing.phase("settle", follow).await
    }

    async fn land(&self, tab: &Arc<Tab>, mark: Mark, deadline: Deadline, progress: &Progress) -> Result<Landing<()>> {
        let settled = match Settler(Driver { tab, progress }).settle(mark, deadline).await {
            Err(Error { code: Code::DialogOpen | Code::TabNotFound, .. }) => true,
            settled => settled?,
        };
        let arrival = tab.arrival(mark);
        // The caller asked for the page, not for the local service, so a missing scope is just a blocked address.
        self.browsing.check_arrival(&arrival).map_err(|error| match error.code {
            Code::Forbidden => Code::EgressBlocked.because(error.detail),
            _ => error,
        })?;
        Uploader(Driver { tab, progress }).report_unanswered_chooser();
        let expected_by = tab.requested_download_since(mark).then(|| Deadline::after(progress.settle));
        let downloaded = self.browsing.finish_downloads(mark, expected_by, deadline).await;
        let tab = self.browsing.tab(Some(tab.id)).ok();
        Ok(Landing { value: Some(()), tab, settled: settled && downloaded, arrival })
    }

    /// Spaces the session's actions by its `throttle_ms`.
    async fn throttle(&self) {
        let gap = Duration::from_millis(self.session.options.throttle_ms);
        let last = *self.session.last_action.lock();
        if let Some(due) = last.map(|last| last + gap).filter(|due| *due > Instant::now()) {
            self.timing.phase("throttle", self.session.gone.run_until_cancelled(tokio::time::sleep_until(due))).await;
        }
        *self.session.last_action.lock() = Some(Instant::now());
    }

    /// Lets time pass because the caller asked for that.
    pub async fn wait(&self, span: Duration) -> Result<()> {
        self.timing.phase("wait", self.session.gone.run_until_cancelled(tokio::time::sleep(span))).await;
        self.session.check_present()
    }

    /// Refuses a URL that the session may not reach, while the page is still untouched.
    pub async fn check_url(&self, url: &Url) -> Result<()> {
        self.node.egress.check(&self.session.policy, url).await.map_err(navigation_error)
    }

    /// Takes a tab to a URL that the caller gave, or through its history.
    pub async fn navigate(&self, tab: &Arc<Tab>, to: Destination<'_>) -> Result<Landing<()>> {
        self.throttle().await;
        let (mark, deadline) = (Settler(self.drive(tab)).begin_action(), self.progress.navigation_deadline());
        let going = async {
            match to {
                Destination::Url(url) => {
                    self.browsing.go_to(tab, url.as_str(), Starter::Caller, deadline, &self.progress).await
                }
                Destination::History(step) => Navigator(self.drive(tab)).move_in_history(step, deadline).await,
            }
        };
        unless_interrupted(self.timing.phase("navigate", going).await, &self.progress)?;
        let landing = self.timing.phase("settle", self.land(tab, mark, deadline, &self.progress)).await?;
        if landing.arrival.stayed && landing.arrival.status.is_none() {
            let detail = "The browser dropped the navigation, as it does for a redirect to mailto: or to an app.";
            return Err(Code::NavigationFailed.because(detail));
        }
        Ok(landing)
    }

    /// Copies stored files to where the browser can read them, under their own names.
    pub async fn stage_files(&self, ids: &[Uuid]) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for id in ids {
            let file = self.node.store.tenant(&self.session.tenant).file(*id).await?;
            let file = file.filter(|file| self.session.internal || !file.internal);
            let file = file.ok_or_else(|| {
                Code::NotFound.because(format!("There is no file {id}. Send it to POST /v1/files first."))
            })?;
            let folder = self.browsing.context.folder.join(id.to_string());
            let name = std::path::Path::new(&file.name).file_name().filter(|name| name.len() <= 255);
            let path = folder.join(name.unwrap_or("file".as_ref()));
            tokio::fs::create_dir_all(&folder).await.map_err(Error::internal)?;
            // Writing it again would change its time, and the browser refuses a chosen file that has changed.
            if !tokio::fs::try_exists(&path).await.unwrap_or(false) {
                tokio::fs::write(&path, file.bytes).await.map_err(Error::internal)?;
            }
            paths.push(path.to_string_lossy().into_owned());
        }
        Ok(paths)
    }
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Url(&'a Url),
    History(HistoryMove),
}

impl super::Node {
    /// Reads a URL as a caller wrote it.
    pub fn resolve(&self, input: &str) -> Result<Url> {
        resolve_url(input, &self.egress.local().origin).map_err(|error| match error {
            UrlError::Invalid(_) => Error::invalid(error.to_string()),
            UrlError::UnsupportedScheme(_) => Code::UnsupportedScheme.because(error.to_string()),
        })
    }
}

impl Browsing {
    pub(super) async fn go_to(
        &self,
        tab: &Tab,
        url: &str,
        starter: Starter,
        deadline: Deadline,
        progress: &Progress,
    ) -> Result<()> {
        self.provenance.lock().order(tab.id, Some((url, starter)));
        let outcome = Navigator(Driver { tab, progress }).go_to(url, deadline).await;
        self.provenance.lock().order(tab.id, None);
        outcome
    }
}
