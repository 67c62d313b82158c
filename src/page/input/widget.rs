//! Picks options in a scripted combobox or listbox.

use super::{
    click, keyboard,
    keys::Modifier,
    mouse::Press,
    native_select::refusal,
    text_entry::TextEntry,
    verdict::{self, Kept, not_kept},
};
use crate::{
    contract::{Error, Result},
    page::{
        deadline::Mark,
        locate::{Attempt, Target},
        script::{
            ElementCall, LocalId,
            input::{Blur, Choice, FindOption, OpenerOf, Popup, PopupOf, SearchBoxOf, StrayChip, StrayOptions},
            verdict::IntendChoice,
        },
        tab::{Driver, Element, Script, settling},
    },
};

const MAX_CHIPS: usize = 100;
const STILL_OPEN: &str =
    "The option was clicked, but the list would not close. Some pages take a choice only then, so click beside it.";

pub struct Widget<'a> {
    pub driver: Driver<'a>,
    pub target: &'a Target,
    pub element: Element,
    /// Its own input. Others have one only in the list that they open.
    pub search_box: Option<LocalId>,
}

impl Widget<'_> {
    /// Leaves the widget closed, also after a failure.
    pub async fn choose(&self, values: &[String]) -> Result<Kept> {
        let began = Mark::now();
        let missing = self.ask(IntendChoice { values }).await?;
        let was_open = self.ask(PopupOf {}).await? != Popup::Closed;
        let chosen = self.choose_each(values, &missing).await;
        if chosen.is_err() && (was_open || self.driver.tab.check_usable().is_err()) {
            return chosen.map(|()| Kept::default());
        }
        let is_closed = self.close(began).await;
        chosen?;
        let remark = (!is_closed?).then(|| STILL_OPEN.into());
        self.remove_stray_chips().await?;
        let kept = verdict::on(self.driver, self.target, &self.element.document).await?;
        Ok(Kept { note: remark.or(kept.note), ..kept })
    }

    async fn remove_stray_chips(&self) -> Result<()> {
        let (script, began, mut last) = (Script(self.driver.tab), Mark::now(), None);
        for _ in 0..MAX_CHIPS {
            let deadline = self.driver.progress.element_deadline().for_answer();
            let remover = script.ask(&self.element.document, StrayChip {}, deadline).await?.unless_gone().flatten();
            let Some(remover) = remover.filter(|it| last != Some(*it)) else { break };
            self.click_and_settle(remover, &Press::default()).await?;
            last = Some(remover);
        }
        // Removing a chip may open the list again.
        if last.is_some() { self.close(began).await.map(drop) } else { Ok(()) }
    }

    async fn choose_each(&self, values: &[String], missing: &[String]) -> Result<()> {
        for value in missing {
            self.choose_one(value).await?;
        }
        let chosen_before = self.target.chosen_before();
        let strays = async || {
            Ok::<_, Error>(self.ask_if_there(StrayOptions { values, chosen_before }).await?.unwrap_or_default())
        };
        let to_toggle = strays().await?;
        for option in &to_toggle {
            let modifiers = Vec::from_iter(option.needs_control.then_some(Modifier::Control));
            self.click_and_settle(option.id, &Press { modifiers, ..Press::default() }).await?;
        }
        if to_toggle.is_empty() || strays().await?.is_empty() {
            return Ok(());
        }
        Err(not_kept(self.target, "the options were clicked, but it may limit the choice. Check the snapshot", None))
    }

    /// Opens the widget if need be, types into its search box if the option is not there, and clicks the option.
    async fn choose_one(&self, value: &str) -> Result<()> {
        let (driver, target, deadline) = (self.driver, self.target, self.driver.progress.element_deadline());
        let look = |may_scroll: bool| {
            let scan_ms = if may_scroll { deadline.remaining().as_millis() / 2 } else { 0 };
            self.ask(FindOption { value, chosen_before: target.chosen_before(), scan_ms })
        };
        let is_closed = |choice: &Choice| matches!(choice, Choice::Missing { offered, .. } if offered.is_empty());
        let mut choice = look(false).await?;
        if is_closed(&choice) {
            self.click_and_settle(self.ask(OpenerOf {}).await?, &Press::default()).await?;
            choice = look(false).await?;
        }
        let mut search_box = self.search_box;
        if search_box.is_none() && matches!(choice, Choice::Missing { .. }) {
            search_box = self.ask(SearchBoxOf {}).await?;
        }
        match (&choice, search_box) {
            (Choice::Missing { .. }, Some(search_box)) => {
                let began = Mark::now();
                TextEntry { driver, target, field: &self.element.sibling(search_box), clear: true }
                    .search(value)
                    .await?;
                // The options for part of the text may still be replaced.
                self.settle(began).await?;
            }
            (_, None) if is_closed(&choice) => keyboard::press_named(driver, "ArrowDown").await?,
            _ => {}
        }
        let mut first_refusal = None;
        loop {
            if let Choice::Found { id, keep, label } = choice {
                driver.progress.notes().picked.push(label);
                return if keep { Ok(()) } else { self.click_and_settle(id, &Press::default()).await };
            }
            // A search for a missing option hides the others, which the caller needs to hear of.
            let names_none = is_closed(&choice);
            if let Attempt::NotYet(error) = refusal::<()>(choice, target)? {
                let error = first_refusal.take().filter(|_| names_none).unwrap_or(error);
                if deadline.has_passed() {
                    // A field for tags would take the search for a value when it is left.
                    if let Some(field) = search_box.map(|it| self.element.sibling(it)) {
                        let _ = TextEntry { driver, target, field: &field, clear: true }.search("").await;
                    }
                    return Err(error);
                }
                first_refusal = Some(error);
            }
            settling::pause(driver, deadline).await?;
            choice = look(search_box.is_none()).await?;
        }
    }

    /// Tries each way in which a person closes a list. Returns whether one worked.
    async fn close(&self, mut began: Mark) -> Result<bool> {
        for way in [Closing::Escape, Closing::ClickOpener, Closing::LeaveField] {
            let popup = self.popup_after(began).await?;
            began = Mark::now();
            match (popup, way) {
                (Popup::Closed, _) => return Ok(true),
                (_, Closing::Escape) => keyboard::press_named(self.driver, "Escape").await?,
                // An opener that the list's backdrop covers cannot be clicked, and leaving may still work.
                (Popup::Apart, Closing::ClickOpener) => {
                    click::if_reachable(self.driver, &self.element.sibling(self.ask(OpenerOf {}).await?)).await?;
                }
                (Popup::Over, Closing::ClickOpener) => {}
                (_, Closing::LeaveField) => drop(self.ask_if_there(Blur {}).await?),
            }
        }
        Ok(self.popup_after(began).await? == Popup::Closed)
    }

    /// A list may take a moment to close by itself.
    async fn popup_after(&self, began: Mark) -> Result<Popup> {
        if self.ask_if_there(PopupOf {}).await?.is_some_and(|popup| popup != Popup::Closed) {
            self.settle(began).await?;
            return Ok(self.ask_if_there(PopupOf {}).await?.unwrap_or(Popup::Closed));
        }
        Ok(Popup::Closed)
    }

    async fn settle(&self, began: Mark) -> Result<bool> {
        settling::settle(self.driver, began, self.driver.progress.navigation_deadline()).await
    }

    /// A list whose state is kept on a server shows a choice only later, and a second click would undo it.
    async fn click_and_settle(&self, part: LocalId, press: &Press) -> Result<()> {
        let began = Mark::now();
        click::part_with(self.driver, &self.element.sibling(part), press).await?;
        self.settle(began).await.map(drop)
    }

    async fn ask<C: ElementCall>(&self, call: C) -> Result<C::Reply> {
        Script(self.driver.tab).ask_about(&self.element, call, self.driver.progress.element_deadline()).await
    }

    /// None if the choice has taken the widget or its page away.
    async fn ask_if_there<C: ElementCall>(&self, call: C) -> Result<Option<C::Reply>> {
        Ok(Script(self.driver.tab)
            .ask_if_there(&self.element, call, self.driver.progress.element_deadline())
            .await?
            .unless_gone())
    }
}

#[derive(Clone, Copy)]
enum Closing {
    Escape,
    ClickOpener,
    LeaveField,
}
