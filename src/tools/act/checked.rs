//! A command that has passed its checks.

use std::time::Duration;

use uuid::Uuid;

use crate::{
    contract::{ActionName, Result, TabId, quote},
    page::{
        Checkboxes, Chord, Clicker, Dragger, Driver, DropPoint, Fields, Keyboard, Loads, Locator, Point, Press,
        Progress, Purpose, Scroller, Selects, Target, Uploader,
    },
    session::{Actions, Call, Files, Landing},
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
    DragOnto(Target, Target),
    DragBy(Target, Point),
    Fill(Target, String),
    Select(Target, Vec<String>),
    Check(Target, bool),
    Keypress(Option<Target>, Chord),
    Scroll(Option<Target>, Point),
    Upload(Target, Vec<Uuid>),
    /// Until it is shown, or until it is not.
    WaitFor(Target, bool),
    Wait(Duration),
    ClearConsole,
}

/// Something that the caller should know about a command that succeeded.
type Remark = Option<String>;

impl CheckedCommand {
    pub fn selectors(&self) -> impl Iterator<Item = &str> {
        let targets = match &self.action {
            Action::DragOnto(source, onto) => [Some(source), Some(onto)],
            Action::Click(target, ..)
            | Action::Hover(target)
            | Action::ScrollTo(target)
            | Action::DragBy(target, _)
            | Action::Fill(target, _)
            | Action::Select(target, _)
            | Action::Check(target, _)
            | Action::Upload(target, _)
            | Action::WaitFor(target, _) => [Some(target), None],
            Action::Keypress(target, _) | Action::Scroll(target, _) => [target.as_ref(), None],
            Action::Wait(_) | Action::ClearConsole => [None, None],
        };
        targets.into_iter().filter_map(|target| match target? {
            Target::Selector(css) => Some(css.as_str()),
            _ => None,
        })
    }

    /// Runs in the tab where the last command ended or, if that has closed, in the active one.
    pub async fn run(&self, call: &Call, tab: Option<TabId>, progress: &Progress) -> Result<Landing<Remark>> {
        let tab = call.tabs().get(tab).or_else(|_| call.tab())?;
        progress.check_wanted()?;
        let driver = Driver { tab: &tab, progress };
        Loads(driver).ready().await?;
        let mut landing = Actions(call).perform_command(&tab, progress, self.act(call, driver)).await?;
        if matches!((&landing.value, &self.action), (None, Action::Fill(..))) {
            landing.value = Some(Some(INTERRUPTED_NOTE.into()));
        }
        Ok(landing)
    }

    async fn act(&self, call: &Call, driver: Driver<'_>) -> Result<Remark> {
        match &self.action {
            Action::Click(target, purpose, press) => Clicker(driver).click(target, *purpose, press).await?,
            Action::Hover(target) => Clicker(driver).hover(target).await?,
            Action::ScrollTo(target) => Scroller(driver).scroll_to(target).await?,
            Action::DragOnto(source, onto) => return Dragger(driver).drag(source, DropPoint::On(onto)).await,
            Action::DragBy(source, offset) => return Dragger(driver).drag(source, DropPoint::By(*offset)).await,
            Action::Fill(target, text) => {
                let typed = Fields(driver).fill(target, text, true).await?;
                let held = typed.value.map(|value| format!(" It holds {}.", quote(&value))).unwrap_or_default();
                return Ok(typed.note.map(|note| note + &held));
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
        }
        Ok(None)
    }
}
