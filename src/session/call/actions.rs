//! Runs an action or a navigation, and follows it to where it ends: settled, in a popup, or in a download.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;
use url::Url;

use super::core::Call;
use crate::{
    contract::{Code, Effect, Error, Result},
    net::{Login, Starter},
    page::{Arrival, Deadline, Driver, HistoryMove, Mark, Navigator, Progress, Settler, Tab, Uploader},
    session::state::Actor,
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

impl<T> Landing<T> {
    /// No action: the tab as it is.
    pub fn at(tab: Arc<Tab>) -> Self {
        Self { value: None, tab: Some(tab), settled: true, arrival: Arrival::default() }
    }

    /// Without a navigation there is no address, and the arrival's status is that of the page which stayed.
    pub(super) fn http_status(&self) -> Option<u16> {
        self.arrival.status.filter(|_| !self.arrival.url.is_empty())
    }

    fn leave_trail(&self, from: &Tab, progress: &Progress) {
        let mut trail = progress.trail();
        trail.tabs = Some((from.id, self.tab.as_ref().map(|tab| tab.id)));
        trail.http_status = self.http_status();
    }
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Url(&'a Url),
    History(HistoryMove),
}

#[derive(Clone, Copy)]
pub struct Actions<'a>(pub &'a Call);

impl Actions<'_> {
    pub async fn perform<T>(self, tab: &Arc<Tab>, action: impl Future<Output = Result<T>>) -> Result<Landing<T>> {
        self.perform_command(tab, &self.0.progress, action).await
    }

    /// Like [`Self::perform`], for an action with a deadline and an effect of its own.
    pub async fn perform_command<T>(
        self,
        tab: &Arc<Tab>,
        progress: &Progress,
        action: impl Future<Output = Result<T>>,
    ) -> Result<Landing<T>> {
        self.throttle().await?;
        let mark = Settler(self.0.drive(tab)).begin_action();
        // Each layer that passes a future on would hold a copy of it, on the stack.
        let value = self.send(tab, progress, Box::pin(action)).await?;
        let follow = async {
            let deadline = progress.navigation_deadline();
            let mut landing = self.land(tab, mark, deadline, progress).await?;
            if let Some(popup) = self.0.tabs().popup_since(mark, tab, Deadline::after(POPUP_PATIENCE)).await {
                landing = self
                    .land(&popup, mark, deadline, progress)
                    .await
                    .inspect_err(|_| self.0.tabs().activate(&popup))?;
                // A window that was opened only for a link to another program has nothing to show.
                if tab.handed_over_since(mark) || popup.handed_over_since(mark) {
                    self.0.tabs().close_if_empty_popup(&popup);
                    landing.tab = self.0.tabs().get(Some(popup.id)).ok();
                }
                // One that has gone again, as after a download, never was the active tab.
                if landing.tab.is_some() {
                    self.0.tabs().activate(&popup);
                }
            }
            // What a closing popup told its opener is part of the action.
            let remaining = self.0.tabs().get(Some(tab.id)).or_else(|_| self.0.tabs().get(None));
            if let (None, Ok(remaining)) = (&landing.tab, remaining) {
                landing = self.land(&remaining, mark, deadline, progress).await?;
            }
            Ok(Landing { value, tab: landing.tab, settled: landing.settled, arrival: landing.arrival })
        };
        self.0.timed("settle", follow).await.inspect(|landing| landing.leave_trail(tab, progress))
    }

    /// For a person who watches the page: nothing is waited for but a popup, and no slow load is stopped.
    pub async fn perform_live<T>(self, tab: &Arc<Tab>, action: impl Future<Output = Result<T>>) -> Result<Landing<T>> {
        self.throttle().await?;
        let mark = Settler(self.0.drive(tab)).begin_action();
        let value = self.send(tab, &self.0.progress, action).await?;
        let popup = self.0.tabs().popup_since(mark, tab, Deadline::after(POPUP_PATIENCE)).await;
        popup.iter().for_each(|popup| self.0.tabs().activate(popup));
        Ok(Landing { value, tab: popup.or(Some(tab.clone())), settled: false, arrival: Arrival::default() })
    }

    async fn send<T>(
        self,
        tab: &Tab,
        progress: &Progress,
        action: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        let is_person = self.0.actor == Actor::Person;
        tab.note_actor(is_person);
        let _under_way = (!is_person).then(|| self.0.session.people.begin_agent_action(progress.touch_flag()));
        unless_interrupted(self.0.timed("action", action).await, progress)
    }

    async fn land(self, tab: &Arc<Tab>, mark: Mark, deadline: Deadline, progress: &Progress) -> Result<Landing<()>> {
        let settled = match Settler(Driver { tab, progress }).settle(mark, deadline).await {
            Err(Error { code: Code::DialogOpen | Code::TabNotFound, .. }) => true,
            settled => settled?,
        };
        let arrival = tab.arrival(mark);
        // The caller asked for the page, not for the local service, so a missing scope is just a blocked address.
        self.0.context.check_arrival(&arrival).map_err(|error| match error.code {
            Code::Forbidden => Code::EgressBlocked.because(error.detail),
            _ => error,
        })?;
        if self.0.actor == Actor::Agent {
            Uploader(Driver { tab, progress }).report_unanswered_chooser();
        }
        let expected_by = tab.requested_download_since(mark).then(|| Deadline::after(progress.settle));
        let downloaded = self.0.context.downloads.wait(mark, expected_by, deadline).await;
        let tab = self.0.tabs().get(Some(tab.id)).ok();
        Ok(Landing { value: Some(()), tab, settled: settled && downloaded, arrival })
    }

    /// Spaces the agent's actions by the session's `throttle_ms`.
    async fn throttle(self) -> Result<()> {
        let session = &self.0.session;
        let (gap, last) = (Duration::from_millis(session.terms.options.throttle_ms), session.state().last_action);
        if let Some(due) =
            last.map(|last| last + gap).filter(|due| *due > Instant::now() && self.0.actor == Actor::Agent)
        {
            self.0.timed("throttle", self.wait_until(due)).await?;
        }
        session.state().last_action = Some(Instant::now());
        Ok(())
    }

    /// Lets time pass because the caller asked for that.
    pub async fn wait(self, span: Duration) -> Result<()> {
        self.0.timed("wait", self.wait_until(Instant::now() + span)).await
    }

    async fn wait_until(self, due: Instant) -> Result<()> {
        let Call { session, requester, .. } = self.0;
        let waited = session.ended.run_until_cancelled(tokio::time::sleep_until(due));
        requester.cancellation.run_until_cancelled(waited).await.ok_or_else(Error::cancelled)?;
        session.check_present()
    }

    /// Takes a tab to a URL that the caller gave, or through its history.
    pub async fn navigate(self, tab: &Arc<Tab>, to: Destination<'_>) -> Result<Landing<()>> {
        self.navigate_command(tab, &self.0.progress, to).await
    }

    /// Like [`Self::navigate`], with a deadline and an effect of its own.
    pub async fn navigate_command(
        self,
        tab: &Arc<Tab>,
        progress: &Progress,
        to: Destination<'_>,
    ) -> Result<Landing<()>> {
        self.throttle().await?;
        let driver = Driver { tab, progress };
        tab.note_actor(self.0.actor == Actor::Person);
        let (mark, deadline) = (Settler(driver).begin_action(), progress.navigation_deadline());
        let going = async {
            match to {
                Destination::Url(url) => {
                    let (url, login) = Login::split_from(url);
                    if let Some(login) = login {
                        self.0.context.add_login(login);
                    }
                    self.0.tabs().go_to(driver, url.as_str(), Starter::Caller, deadline).await
                }
                Destination::History(to) => Navigator(driver).move_in_history(to, deadline).await,
            }
        };
        unless_interrupted(self.0.timed("navigate", going).await, progress)?;
        let landing = self.0.timed("settle", self.land(tab, mark, deadline, progress)).await?;
        landing.leave_trail(tab, progress);
        if landing.arrival.stayed && landing.arrival.status.is_none() {
            let detail = "The browser dropped the navigation, as it does for a redirect to mailto: or to an app.";
            return Err(Code::NavigationFailed.because(detail));
        }
        Ok(landing)
    }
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
