//! A command that has passed its checks.

use std::time::Duration;

use uuid::Uuid;

use super::tabs;
use crate::{
    contract::{ActionName, Code, Error, Hit, Result, TabId},
    page::{
        Chord, Driver, DropPoint, HistoryMove, Kept, Modifier, Point, Press, Progress, Purpose, Review, Spot, Target,
        browser_keys, checkbox, click, dialogs, drag, fill, loads, locator, pointer, scroll, select, spot, typing,
        upload,
    },
    secret::Reference,
    session::{ActingCall, Destination, Landing, actions, files, record::Expected, secrets},
    tools::{find, type_text::INTERRUPTED_NOTE},
};

pub struct CheckedCommand {
    pub name: ActionName,
    pub action: Action,
    pub timeout: Option<Duration>,
    pub expected: Option<Expected>,
    pub is_optional: bool,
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
    PutBack,
    /// A text, or a regular expression.
    Find(Option<String>, Option<String>),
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
    pub async fn check_in(&self, call: &ActingCall) -> Result<()> {
        if let Some(task) = call.task() {
            self.name.same_as_tools().iter().try_for_each(|tool| task.require_tool(tool))?;
        }
        if self.selectors().any(matches_part_of_attribute) {
            secrets::refuse(call, "selectors that match a part of an attribute")?;
        }
        if let Some(Spot::InViewport(point)) = self.spot() {
            point.check_in_viewport(call.viewport().await?)?;
        }
        match &self.action {
            Action::Drag(_, DragEnd::Through(path), _) => {
                let viewport = call.viewport().await?;
                path.iter().try_for_each(|point| point.check_in_viewport(viewport))
            }
            Action::OpenTab(url) if tabs::is_blank(url) => Ok(()),
            Action::Navigate(url) | Action::OpenTab(url) => call.resolve(url).map(drop),
            Action::Find(text, regex) => find::query_of(text, regex).await.map(drop),
            Action::Keypress(_, chord) if chord.history_move().is_some() => {
                call.task().map_or(Ok(()), |task| task.require_tool("navigate"))
            }
            Action::FillSecret(_, reference) => secrets::field(call, reference).await.map(drop),
            _ => Ok(()),
        }
    }

    /// Whether it says itself what the command before it has to finish, or makes that needless.
    pub fn waits(&self) -> bool {
        matches!(self.action, Action::WaitFor(..) | Action::Wait(_) | Action::Dialog(..) | Action::Stop(_))
    }

    /// A `wait` with a timeout gives the command before it that long to settle.
    pub fn waits_for_settling(&self) -> bool {
        matches!(self.action, Action::Wait(_)) && self.timeout.is_some()
    }

    pub fn is_replayed(&self) -> bool {
        self.expected.is_some() || self.targets().any(|target| matches!(target, Target::Exact(_)))
    }

    pub fn is_for_login(&self) -> bool {
        self.targets().any(Target::is_for_login)
    }

    pub fn is_enter(&self) -> bool {
        matches!(&self.action, Action::Keypress(None, chord) if chord.is_key("Enter"))
    }

    /// Whether it is a key that presses whatever has the focus, such as a dialog's default button.
    pub fn presses_focus(&self) -> bool {
        matches!(&self.action, Action::Keypress(None, chord) if chord.is_key("Enter") || chord.is_key(" "))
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
        call: &ActingCall,
        tab: Option<TabId>,
        progress: &Progress,
        hit: &mut Option<Hit>,
    ) -> Result<Landing<Kept>> {
        let tab = call.tabs().get(tab).or_else(|_| call.tab())?;
        progress.check_wanted()?;
        let driver = Driver { tab: &tab, progress };
        if matches!(self.action, Action::WaitFor(..)) {
            loads::wait_for_approval(&tab, progress.element_deadline()).await;
        }
        if self.needs_ready_tab() && !(matches!(self.action, Action::Wait(_)) && tab.awaits_approval()) {
            loads::wait_until_ready(driver).await?;
        }
        let url;
        let destination = match &self.action {
            Action::Navigate(written) => {
                url = call.resolve(written)?;
                call.check_url(&url).await.map(|()| Destination::Url(&url))?
            }
            Action::MoveInHistory(step) => Destination::History(*step),
            Action::OpenTab(url) => return tabs::open(call, progress, url).await,
            Action::SelectTab(id) => return tabs::select(call, progress, *id).await,
            Action::CloseTab(id) => return tabs::close(call, progress, id.unwrap_or(tab.id)).await,
            Action::Find(text, regex) => {
                let (matches, note) = find::in_batch(call, &tab, &find::query_of(text, regex).await?).await?;
                progress.notes().matches = Some(matches);
                return Ok(Landing { value: Some(note.into()), ..Landing::at(tab) });
            }
            Action::Stop(reason) => return Err(Code::Stopped.because(reason)),
            _ => {
                let mut landing = actions::perform_command(call, &tab, progress, self.act(call, driver, hit)).await?;
                if matches!(
                    (&landing.value, &self.action),
                    (
                        None,
                        Action::Fill(..)
                            | Action::FillSecret(..)
                            | Action::Type(..)
                            | Action::Select(..)
                            | Action::Check(..)
                    )
                ) {
                    landing.value = Some(Some(INTERRUPTED_NOTE.to_owned()).into());
                }
                let is_for_browser = progress.notes().is_for_browser;
                match &self.action {
                    Action::Keypress(_, chord) if is_for_browser && let Some(step) = chord.history_move() => {
                        Destination::History(step)
                    }
                    _ => return Ok(landing),
                }
            }
        };
        let Landing { tab, settled, arrival, .. } =
            actions::navigate_command(call, &tab, progress, destination).await?;
        Ok(Landing { value: None, tab, settled, arrival })
    }

    async fn act(&self, call: &ActingCall, driver: Driver<'_>, hit: &mut Option<Hit>) -> Result<Kept> {
        let reach = |spot| async move { spot::reach(driver, spot).await.inspect(|it| *hit = Some(it.hit.clone())) };
        let no_remark = |()| None;
        driver.progress.notes().has_sent_keys = matches!(self.action, Action::Keypress(..) | Action::Type(None, _));
        let remark = match &self.action {
            Action::Click(target, purpose, press) => return click::click(driver, target, *purpose, press).await,
            Action::Hover(target) => click::hover(driver, target).await.map(no_remark),
            Action::ScrollTo(target) => scroll::to_element(driver, target).await.map(no_remark),
            Action::ClickAt(spot, press) => pointer::click(driver, &reach(spot).await?, press).await,
            Action::HoverAt(spot) => pointer::hover(driver, &reach(spot).await?).map(no_remark),
            Action::ScrollAt(spot, by, held) => pointer::wheel(driver, &reach(spot).await?, *by, held).await,
            Action::Drag(start, end, press) => {
                let drop = match end {
                    DragEnd::On(onto) => DropPoint::On(onto),
                    DragEnd::By(offset) => DropPoint::By(*offset),
                    DragEnd::Through(path) => DropPoint::Through(path),
                };
                match start {
                    DragStart::On(source) => drag::from_element(driver, source, drop, press).await,
                    DragStart::At(spot) => drag::from_spot(driver, &reach(spot).await?, drop, press).await,
                }
            }
            Action::Type(None, text) => typing::to_focus(driver, text).await,
            Action::Fill(target, text) | Action::Type(Some(target), text) => {
                return fill::with_text(driver, target, text, matches!(self.action, Action::Fill(..))).await;
            }
            Action::FillSecret(target, reference) => {
                return fill::with_secret(driver, target, &secrets::field(call, reference).await?).await;
            }
            Action::Select(target, values) => return select::choose(driver, target, values).await,
            Action::Check(target, checked) => return checkbox::set(driver, target, *checked).await,
            Action::Keypress(target, chord) => {
                if let Some(target) = target {
                    click::focus(driver, target).await?;
                }
                if self.presses_focus() {
                    let question = locator::question_at_focus(driver, true).await?;
                    driver.progress.notes().answered = question;
                }
                if chord.is_key("Tab") || chord.is_key("Enter") {
                    driver.progress.notes().review = if chord.is_key("Tab") { Review::All } else { Review::Refilled };
                }
                browser_keys::press(driver, chord).await.map(no_remark)
            }
            Action::Scroll(target, by) => scroll::by_distance(driver, target.as_ref(), *by).await,
            Action::Upload(target, ids) => {
                return upload::to_target(driver, target, &files::stage(call, ids).await?).await;
            }
            Action::WaitFor(target, shown) => locator::wait_for(driver, target, *shown).await.map(no_remark),
            Action::Wait(span) => {
                actions::wait(call, *span).await.and_then(|()| actions::check_none_held(call)).map(no_remark)
            }
            Action::ClearConsole => {
                call.logs().clear_console(driver.tab.id);
                Ok(None)
            }
            Action::Dialog(accept, text) => dialogs::answer(driver, *accept, text.clone()).await.map(no_remark),
            Action::Navigate(_)
            | Action::MoveInHistory(_)
            | Action::OpenTab(_)
            | Action::SelectTab(_)
            | Action::CloseTab(_)
            | Action::PutBack
            | Action::Find(..)
            | Action::Stop(_) => Err(Error::internal("that command is no input")),
        };
        remark.map(Kept::from)
    }
}

/// Such as `[value^=a]`, with which a value can be tried out letter by letter.
fn matches_part_of_attribute(css: &str) -> bool {
    css.split('=').rev().skip(1).any(|before| before.trim_end().ends_with(['^', '$', '*', '~', '|', '/']))
}
