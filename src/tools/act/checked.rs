//! A command that has passed its checks.

use std::time::Duration;

use uuid::Uuid;

use super::tabs::TabCommands;
use crate::{
    contract::{ActionName, Code, Error, Hit, Result, TabId, quote},
    page::{
        Checkboxes, Chord, Clicker, Dialogs, Dragger, Driver, DropPoint, Fields, HistoryMove, Keyboard, Loads, Locator,
        Modifier, Point, Pointer, Press, Progress, Purpose, Scroller, Selects, Spot, Spots, Target, Typist, Uploader,
    },
    secret::Reference,
    session::{Actions, Call, Destination, Files, Landing, SessionSecrets},
    tools::type_text::INTERRUPTED_NOTE,
};

pub struct CheckedCommand {
    pub name: ActionName,
    pub action: Action,
    pub timeout: Option<Duration>,
}

pub enum Action {
    Click(Target, Purpose, Press),
    Hover(Target),
    ScrollTo(Target),
    ClickAt(Spot, Press),
    HoverAt(Spot),
    ScrollAt(Spot, Point, Vec<Modifier>),
    Drag(DragStart, DragEnd, Press),
    /// At the end of the target's text, or else to whatever has the focus.
    Type(Option<Target>, String),
    Fill(Target, String),
    FillSecret(Target, Reference),
    Select(Target, Vec<String>),
    Check(Target, bool),
    Keypress(Option<Target>, Chord),
    Scroll(Option<Target>, Point),
    Upload(Target, Vec<Uuid>),
    /// Until it is shown, or until it is not.
    WaitFor(Target, bool),
    Wait(Duration),
    ClearConsole,
    Navigate(String),
    MoveInHistory(HistoryMove),
    /// Whether to accept it, and a prompt's answer.
    Dialog(bool, Option<String>),
    OpenTab(String),
    SelectTab(TabId),
    /// Without an id, the tab where the last command ended.
    CloseTab(Option<TabId>),
    /// With the reason.
    Stop(String),
}

pub enum DragStart {
    On(Target),
    At(Spot),
}

pub enum DragEnd {
    On(Target),
    By(Point),
    Through(Vec<Point>),
}

/// Something that the caller should know about a command that succeeded.
type Remark = Option<String>;

impl CheckedCommand {
    pub fn selectors(&self) -> impl Iterator<Item = &str> {
        self.targets().filter_map(Target::css)
    }

    /// Its own, and then a drag's second.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let target = match &self.action {
            Action::Click(target, ..)
            | Action::Hover(target)
            | Action::ScrollTo(target)
            | Action::Drag(DragStart::On(target), ..)
            | Action::Fill(target, _)
            | Action::FillSecret(target, _)
            | Action::Select(target, _)
            | Action::Check(target, _)
            | Action::Upload(target, _)
            | Action::WaitFor(target, _) => Some(target),
            Action::Keypress(target, _) | Action::Scroll(target, _) | Action::Type(target, _) => target.as_ref(),
            _ if let Some(Spot::In(target, _)) = self.spot() => Some(target),
            _ => None,
        };
        let onto = if let Action::Drag(_, DragEnd::On(onto), _) = &self.action { Some(onto) } else { None };
        target.into_iter().chain(onto)
    }

    fn spot(&self) -> Option<&Spot> {
        match &self.action {
            Action::ClickAt(spot, _)
            | Action::HoverAt(spot)
            | Action::ScrollAt(spot, ..)
            | Action::Drag(DragStart::At(spot), ..) => Some(spot),
            _ => None,
        }
    }

    /// The checks that need the session, but not its page.
    pub async fn check_in(&self, call: &Call) -> Result<()> {
        if self.selectors().any(matches_part_of_attribute) {
            SessionSecrets(call).refuse("selectors that match a part of an attribute")?;
        }
        if let Some(Spot::InViewport(point)) = self.spot() {
            point.check_in_viewport(call.viewport().await?)?;
        }
        match &self.action {
            Action::Drag(_, DragEnd::Through(path), _) => {
                let viewport = call.viewport().await?;
                path.iter().try_for_each(|point| point.check_in_viewport(viewport))
            }
            Action::Navigate(url) | Action::OpenTab(url) => call.resolve(url).map(drop),
            Action::FillSecret(_, reference) => SessionSecrets(call).field(reference).await.map(drop),
            _ => Ok(()),
        }
    }

    /// An answer frees a tab that a dialog holds, and a navigation one that is stuck or has crashed.
    pub fn needs_ready_tab(&self) -> bool {
        !matches!(self.action, Action::Navigate(_) | Action::MoveInHistory(_) | Action::Dialog(..))
            && !matches!(self.action, Action::OpenTab(_) | Action::SelectTab(_) | Action::CloseTab(_) | Action::Stop(_))
    }

    /// Runs in the tab where the last command ended or, if that has closed, in the active one. `hit` is set as soon as
    /// it is known, so that it outlasts a dialog or a failure.
    pub async fn run(
        &self,
        call: &Call,
        tab: Option<TabId>,
        progress: &Progress,
        hit: &mut Option<Hit>,
    ) -> Result<Landing<Remark>> {
        let tab = call.tabs().get(tab).or_else(|_| call.tab())?;
        progress.check_wanted()?;
        let driver = Driver { tab: &tab, progress };
        if self.needs_ready_tab() {
            Loads(driver).ready().await?;
        }
        let url;
        let destination = match &self.action {
            Action::Navigate(written) => {
                url = call.resolve(written)?;
                call.check_url(&url).await.map(|()| Destination::Url(&url))?
            }
            Action::MoveInHistory(step) => Destination::History(*step),
            Action::OpenTab(url) => return TabCommands { call, progress }.open(url).await,
            Action::SelectTab(id) => return TabCommands { call, progress }.select(*id).await,
            Action::CloseTab(id) => return TabCommands { call, progress }.close(id.unwrap_or(tab.id)),
            Action::Stop(reason) => return Err(Code::Stopped.because(reason)),
            _ => {
                let mut landing = Actions(call).perform_command(&tab, progress, self.act(call, driver, hit)).await?;
                if matches!(
                    (&landing.value, &self.action),
                    (None, Action::Fill(..) | Action::FillSecret(..) | Action::Type(..))
                ) {
                    landing.value = Some(Some(INTERRUPTED_NOTE.into()));
                }
                return Ok(landing);
            }
        };
        let Landing { tab, settled, arrival, .. } = Actions(call).navigate_command(&tab, progress, destination).await?;
        let remark = arrival.status.filter(|status| *status >= 400).map(|status| format!("HTTP status {status}."));
        Ok(Landing { value: Some(remark), tab, settled, arrival })
    }

    async fn act(&self, call: &Call, driver: Driver<'_>, hit: &mut Option<Hit>) -> Result<Remark> {
        let reach = |spot| async move { Spots(driver).reach(spot).await.inspect(|it| *hit = Some(it.hit.clone())) };
        match &self.action {
            Action::Click(target, purpose, press) => Clicker(driver).click(target, *purpose, press).await?,
            Action::Hover(target) => Clicker(driver).hover(target).await?,
            Action::ScrollTo(target) => Scroller(driver).scroll_to(target).await?,
            Action::ClickAt(spot, press) => return Pointer(driver).click(&reach(spot).await?, press).await,
            Action::HoverAt(spot) => Pointer(driver).hover(&reach(spot).await?)?,
            Action::ScrollAt(spot, by, held) => return Pointer(driver).wheel(&reach(spot).await?, *by, held).await,
            Action::Drag(start, end, press) => {
                let drop = match end {
                    DragEnd::On(onto) => DropPoint::On(onto),
                    DragEnd::By(offset) => DropPoint::By(*offset),
                    DragEnd::Through(path) => DropPoint::Through(path),
                };
                return match start {
                    DragStart::On(source) => Dragger(driver).drag(source, drop, press).await,
                    DragStart::At(spot) => Dragger(driver).drag_from(&reach(spot).await?, drop, press).await,
                };
            }
            Action::Type(None, text) => return Typist(driver).type_text(text).await,
            Action::Fill(target, text) | Action::Type(Some(target), text) => {
                let typed = Fields(driver).fill(target, text, matches!(self.action, Action::Fill(..))).await?;
                let held = typed.value.map(|value| format!(" It holds {}.", quote(&value))).unwrap_or_default();
                return Ok(typed.note.map(|note| note + &held));
            }
            Action::FillSecret(target, reference) => {
                let secret = SessionSecrets(call).field(reference).await?;
                return Ok(Fields(driver).fill_secret(target, &secret).await?.note);
            }
            Action::Select(target, values) => return Selects(driver).select(target, values).await,
            Action::Check(target, checked) => Checkboxes(driver).set(target, *checked).await?,
            Action::Keypress(target, chord) => {
                if let Some(target) = target {
                    Clicker(driver).focus(target).await?;
                }
                Keyboard(driver).press(chord).await?;
            }
            Action::Scroll(target, by) => return Scroller(driver).scroll_by(target.as_ref(), *by).await,
            Action::Upload(target, ids) => {
                return Uploader(driver).upload(target, &Files(call).stage(ids).await?).await;
            }
            Action::WaitFor(target, shown) => Locator(driver).wait_for(target, *shown).await?,
            Action::Wait(span) => Actions(call).wait(*span).await?,
            Action::ClearConsole => call.logs().clear_console(driver.tab.id),
            Action::Dialog(accept, text) => Dialogs(driver).answer(*accept, text.clone()).await?,
            Action::Navigate(_)
            | Action::MoveInHistory(_)
            | Action::OpenTab(_)
            | Action::SelectTab(_)
            | Action::CloseTab(_)
            | Action::Stop(_) => {
                return Err(Error::internal("that command is no input"));
            }
        }
        Ok(None)
    }
}

/// Such as `[value^=a]`, with which a value can be tried out letter by letter.
fn matches_part_of_attribute(css: &str) -> bool {
    css.split('=').rev().skip(1).any(|before| before.trim_end().ends_with(['^', '$', '*', '~', '|', '/']))
}
