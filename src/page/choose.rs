//! Picks options, in a native select or in a scripted combobox or listbox.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Mark, Modifier, Press, Progress, Purpose, Tab, Target,
    aim::{Intent, Shot, or_retry},
    document::{Element, LocalId},
    locate::{Attempt, FieldKind},
};
use crate::contract::{Code, Error, Result, quote};

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum Choice {
    /// A native select, which this key moves to the option.
    Ready {
        key: Option<String>,
    },
    /// A widget's option, which a click would deselect if `keep` is set.
    Found {
        id: LocalId,
        keep: bool,
    },
    Missing {
        wanted: String,
        offered: Vec<String>,
    },
    Ambiguous {
        wanted: String,
        offered: Vec<String>,
    },
    Disabled {
        wanted: String,
    },
    Single,
}

impl Choice {
    /// Options can still be loading, so only their absence is worth waiting out.
    fn refusal<T>(self, target: &Target) -> Result<Attempt<T>> {
        let list = |offered: Vec<String>| offered.iter().map(|label| quote(label)).collect::<Vec<_>>().join(", ");
        match self {
            Self::Missing { wanted, offered } => {
                let offered = if offered.is_empty() { "none".into() } else { list(offered) };
                let detail = format!("{target} has no option {}. It offers: {offered}.", quote(&wanted));
                Ok(Attempt::NotYet(Code::OptionNotFound.because(detail)))
            }
            Self::Ambiguous { wanted, offered } => Err(Code::AmbiguousElement.because(format!(
                "{} fits several options of {target}: {}.",
                quote(&wanted),
                list(offered)
            ))),
            Self::Disabled { wanted } => {
                Err(Code::ElementDisabled.because(format!("The option {} is disabled.", quote(&wanted))))
            }
            _ => Err(Error::invalid(format!("{target} takes exactly one value."))),
        }
    }
}

impl Tab {
    pub async fn select(&self, target: &Target, values: &[String], progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        let widget = self.retry(target, Purpose::Field, deadline, |element, number| async move {
            let traits = self.traits(&element, deadline).await?;
            let shot = Shot { target, element: element.sibling(traits.control), number, deadline };
            if traits.field != FieldKind::Select {
                return Ok(Attempt::Done(Some((element, traits))));
            }
            or_retry!(self.aim(&shot, Intent::Focus).await?);
            or_retry!(self.choose_natively(&shot, "beginChoice", json!({ "values": values }), progress).await?);
            Ok(Attempt::Done(None))
        });
        let Some((widget, traits)) = widget.await? else { return Ok(()) };
        if !traits.pops_up {
            return Err(Code::ElementNotEditable.because(format!("{target} is not a select, a combobox or a listbox.")));
        }
        let search_box = (traits.field == FieldKind::Text).then(|| widget.sibling(traits.control));
        for value in values {
            self.choose_in_widget(target, &widget, search_box.as_ref(), value, progress).await?;
        }
        let request = json!({ "id": widget.local, "values": values });
        let strays: Option<Vec<LocalId>> =
            self.ask(&widget.document, "strayOptions", request, deadline.for_answer()).await?;
        // With Control, a click toggles one option in every kind of list.
        let toggle = Press { modifiers: vec![Modifier::Control], ..Press::default() };
        for option in strays.into_iter().flatten() {
            self.click(&Target::Id(widget.sibling(option).id()), Purpose::Any, &toggle, progress).await?;
        }
        Ok(())
    }

    /// Chooses the option that `shot` aims at.
    pub(super) async fn pick_option(
        &self,
        shot: &Shot<'_>,
        select: LocalId,
        is_disabled: bool,
        progress: &Progress,
    ) -> Result<Attempt<()>> {
        if is_disabled {
            return Ok(Attempt::NotYet(
                Code::ElementDisabled.because(format!("The option {} is disabled.", shot.target)),
            ));
        }
        or_retry!(self.aim(&Shot { element: shot.element.sibling(select), ..*shot }, Intent::Focus).await?);
        self.choose_natively(shot, "beginOption", json!({}), progress).await
    }

    async fn choose_natively(
        &self,
        shot: &Shot<'_>,
        call: &str,
        request: Value,
        progress: &Progress,
    ) -> Result<Attempt<()>> {
        let effect = progress.effect();
        progress.touch()?;
        match self.ask_about(&shot.element, call, request, shot.deadline).await? {
            Choice::Ready { key: Some(key) } => self.press_named(&key, progress).await?,
            Choice::Ready { key: None } => {}
            refused => {
                progress.rewind(effect);
                return refused.refusal(shot.target);
            }
        }
        match self.ask(&shot.element.document, "finishChoice", json!(null), shot.deadline.for_answer()).await? {
            Some(false) => {
                Err(Code::ElementNotEditable.because(format!("The page undid the choice in {}.", shot.target)))
            }
            _ => Ok(Attempt::Done(())),
        }
    }

    /// Opens the widget if need be, types into its search box if the option is not there, and clicks the option.
    async fn choose_in_widget(
        &self,
        target: &Target,
        widget: &Element,
        search_box: Option<&Element>,
        value: &str,
        progress: &Progress,
    ) -> Result<()> {
        let deadline = progress.element_deadline();
        let look = |may_scroll: bool| {
            let request =
                json!({ "value": value, "scanMs": if may_scroll { deadline.remaining().as_millis() / 2 } else { 0 } });
            self.ask_about::<Choice>(widget, "findOption", request, deadline)
        };
        let is_closed = |choice: &Choice| matches!(choice, Choice::Missing { offered, .. } if offered.is_empty());
        let mut choice = look(false).await?;
        let opened_here = is_closed(&choice);
        if opened_here {
            let mark = Mark::now();
            self.open_widget(widget, progress).await?;
            self.settle(mark, progress.navigation_deadline(), progress).await?;
            choice = look(false).await?;
        }
        if is_closed(&choice) && search_box.is_none() {
            self.press_named("ArrowDown", progress).await?;
        }
        if let (Choice::Missing { .. }, Some(search_box)) = (&choice, search_box) {
            let mark = Mark::now();
            self.type_keys(target, search_box, value, true, progress).await?;
            // The options for part of the text may still be replaced.
            self.settle(mark, progress.navigation_deadline(), progress).await?;
        }
        let outcome = loop {
            if let Choice::Found { id, keep } = choice {
                let option = Target::Id(widget.sibling(id).id());
                break if keep { Ok(()) } else { self.click(&option, Purpose::Any, &Press::default(), progress).await };
            }
            match choice.refusal::<()>(target) {
                Ok(Attempt::NotYet(error)) if deadline.has_passed() => break Err(error),
                Err(error) => break Err(error),
                Ok(_) => self.pause(deadline).await?,
            }
            choice = look(search_box.is_none()).await?;
        };
        if outcome.is_err() && opened_here && self.check_usable().is_ok() {
            self.press_named("Escape", progress).await?;
        }
        outcome
    }

    async fn open_widget(&self, widget: &Element, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        let surface: LocalId = self.ask_about(widget, "openerOf", json!({}), deadline).await?;
        self.click(&Target::Id(widget.sibling(surface).id()), Purpose::Any, &Press::default(), progress).await
    }
}
