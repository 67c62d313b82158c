//! Picks options, in a native select or in a scripted combobox or listbox.

use super::{
    aim::Aimer,
    click::Clicker,
    keyboard::Keyboard,
    keys::Modifier,
    mouse::Press,
    native_select::{NativeSelect, refusal},
    text_entry::TextEntry,
};
use crate::{
    contract::{Code, Result},
    page::{
        deadline::Mark,
        locate::{Attempt, Locator, Target, or_retry},
        script::{
            Purpose,
            input::{Choice, FieldKind, FindOption, OpenerOf, StrayOptions},
        },
        tab::{Driver, Element, Script, Settler},
    },
};

#[derive(Clone, Copy)]
pub struct Selects<'a>(pub Driver<'a>);

impl Selects<'_> {
    pub async fn select(self, target: &Target, values: &[String]) -> Result<()> {
        let deadline = self.0.progress.element_deadline();
        let widget = Locator(self.0).retry(target, Purpose::Field, deadline, |resolved| async move {
            let traits = Aimer(self.0).traits(&resolved).await?;
            if traits.field != FieldKind::Select {
                return Ok(Attempt::Done(Some((resolved.element, traits))));
            }
            or_retry!(NativeSelect(self.0).choose(&resolved.through(traits.control), values).await?);
            Ok(Attempt::Done(None))
        });
        let Some((widget, traits)) = widget.await? else { return Ok(()) };
        if !traits.pops_up {
            return Err(Code::ElementNotEditable.because(format!("{target} is not a select, a combobox or a listbox.")));
        }
        let search_box = (traits.field == FieldKind::Text).then(|| widget.sibling(traits.control));
        for value in values {
            self.choose_in_widget(target, &widget, search_box.as_ref(), value).await?;
        }
        let strays = Script(self.0.tab).ask_if_there(&widget, StrayOptions { values }, deadline).await?;
        // With Control, a click toggles one option in every kind of list.
        let toggle = Press { modifiers: vec![Modifier::Control], ..Press::default() };
        for option in strays.unless_gone().unwrap_or_default() {
            self.click(widget.sibling(option), &toggle).await?;
        }
        Ok(())
    }

    /// Opens the widget if need be, types into its search box if the option is not there, and clicks the option.
    async fn choose_in_widget(
        self,
        target: &Target,
        widget: &Element,
        search_box: Option<&Element>,
        value: &str,
    ) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let deadline = progress.element_deadline();
        let look = |may_scroll: bool| {
            let scan_ms = if may_scroll { deadline.remaining().as_millis() / 2 } else { 0 };
            Script(tab).ask_about(widget, FindOption { value, scan_ms }, deadline)
        };
        let is_closed = |choice: &Choice| matches!(choice, Choice::Missing { offered, .. } if offered.is_empty());
        let mut choice = look(false).await?;
        let opened_here = is_closed(&choice);
        if opened_here {
            let mark = Mark::now();
            let opener = Script(tab).ask_about(widget, OpenerOf {}, deadline).await?;
            self.click(widget.sibling(opener), &Press::default()).await?;
            Settler(self.0).settle(mark, progress.navigation_deadline()).await?;
            choice = look(false).await?;
        }
        if is_closed(&choice) && search_box.is_none() {
            Keyboard(self.0).press_named("ArrowDown").await?;
        }
        if let (Choice::Missing { .. }, Some(search_box)) = (&choice, search_box) {
            let mark = Mark::now();
            TextEntry(self.0).enter(target, search_box, value, true).await?;
            // The options for part of the text may still be replaced.
            Settler(self.0).settle(mark, progress.navigation_deadline()).await?;
        }
        let outcome = loop {
            if let Choice::Found { id, keep } = choice {
                break if keep { Ok(()) } else { self.click(widget.sibling(id), &Press::default()).await };
            }
            match refusal::<()>(choice, target) {
                Ok(Attempt::NotYet(error)) if deadline.has_passed() => break Err(error),
                Err(error) => break Err(error),
                Ok(_) => Settler(self.0).pause(deadline).await?,
            }
            choice = look(search_box.is_none()).await?;
        };
        if outcome.is_err() && opened_here && tab.check_usable().is_ok() {
            Keyboard(self.0).press_named("Escape").await?;
        }
        outcome
    }

    async fn click(self, element: Element, press: &Press) -> Result<()> {
        Clicker(self.0).click(&Target::Id(element.id()), Purpose::Any, press).await
    }
}
