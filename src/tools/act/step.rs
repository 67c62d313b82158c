//! A command that has passed its checks.

use std::time::Duration;

use serde::Deserialize;
use uuid::Uuid;

use super::command::{ActionName, Command};
use crate::{
    contract::{Result, TabId},
    page::{Chord, DropPoint, Point, Press, Progress, Purpose, Tab, Target},
    session::{Call, Landing},
    tools::type_text::{INTERRUPTED_NOTE, PARTIAL_NOTE},
};

#[derive(Deserialize)]
#[serde(try_from = "Command")]
pub struct Step {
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

impl Step {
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
        let tab = call.browsing.tab(tab).or_else(|_| call.tab())?;
        tab.ready(progress).await?;
        let mut landing = call.perform_step(&tab, progress, self.act(call, &tab, progress)).await?;
        if matches!((&landing.value, &self.action), (None, Action::Fill(..))) {
            landing.value = Some(Some(INTERRUPTED_NOTE.into()));
        }
        Ok(landing)
    }

    async fn act(&self, call: &Call, tab: &Tab, progress: &Progress) -> Result<Remark> {
        match &self.action {
            Action::Click(target, purpose, press) => tab.click(target, *purpose, press, progress).await?,
            Action::Hover(target) => tab.hover(target, progress).await?,
            Action::ScrollTo(target) => tab.scroll_to(target, progress).await?,
            Action::DragOnto(source, onto) => return tab.drag(source, DropPoint::On(onto), progress).await,
            Action::DragBy(source, offset) => return tab.drag(source, DropPoint::By(*offset), progress).await,
            Action::Fill(target, text) => {
                return Ok(tab.type_text(target, text, true, progress).await?.partial.then(|| PARTIAL_NOTE.into()));
            }
            Action::Select(target, values) => tab.select(target, values, progress).await?,
            Action::Check(target, checked) => tab.set_checked(target, *checked, progress).await?,
            Action::Keypress(target, chord) => {
                if let Some(target) = target {
                    tab.focus(target, progress).await?;
                }
                tab.press_key(chord, progress).await?;
            }
            Action::Scroll(target, by) => return tab.scroll(target.as_ref(), *by, progress).await,
            Action::Upload(target, ids) => tab.upload(target, &call.stage_files(ids).await?, progress).await?,
            Action::WaitFor(target, shown) => tab.wait_for(target, *shown, progress).await?,
            Action::Wait(span) => call.wait(*span).await?,
            Action::ClearConsole => call.browsing.logs.lock().clear_console(tab.id),
        }
        Ok(None)
    }
}
