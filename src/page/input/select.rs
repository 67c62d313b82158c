//! Picks options: in a native select, among a field's suggestions, or in a scripted combobox or listbox.

use super::{
    aim::Aimer,
    native_select::{NativeSelect, refusal},
    text_entry::TextEntry,
    widget::Widget,
};
use crate::{
    contract::{Code, Error, Result},
    page::{
        locate::{Attempt, Locator, Resolved, Target, or_retry},
        script::{
            Purpose,
            input::{Blur, Choice, FieldKind, FindSuggestion, Intent},
        },
        tab::{Driver, Script},
    },
};

#[derive(Clone, Copy)]
pub struct Selects<'a>(pub Driver<'a>);

impl Selects<'_> {
    /// Returns a remark when a list would not close.
    pub async fn select(self, target: &Target, values: &[String]) -> Result<Option<String>> {
        let deadline = self.0.progress.element_deadline();
        let widget = Locator(self.0).retry(target, Purpose::Field, deadline, |resolved| async move {
            let traits = Aimer(self.0).traits(&resolved).await?;
            let control = resolved.through(traits.control);
            match traits.field {
                FieldKind::Select => or_retry!(NativeSelect(self.0).choose(&control, values).await?),
                FieldKind::Text if traits.has_suggestions => or_retry!(self.take_suggestion(&control, values).await?),
                _ => return Ok(Attempt::Done(Some((resolved.element, traits)))),
            }
            Ok(Attempt::Done(None))
        });
        let Some((element, traits)) = widget.await? else { return Ok(None) };
        if !traits.pops_up {
            return Err(Code::ElementNotEditable.because(format!("{target} is not a select, a combobox or a listbox.")));
        }
        let search_box = (traits.field == FieldKind::Text).then_some(traits.control);
        Widget { driver: self.0, target, element, search_box }.choose(values).await
    }

    /// The browser draws a `datalist` outside the page, so the suggestion's value is typed.
    async fn take_suggestion(self, field: &Resolved<'_>, values: &[String]) -> Result<Attempt<()>> {
        let (script, Resolved { target, element, deadline, .. }) = (Script(self.0.tab), field);
        let [value] = values else { return Err(Error::invalid(format!("{target} takes exactly one value."))) };
        let value = match script.ask_about(element, FindSuggestion { value }, *deadline).await? {
            Choice::Suggested { value } => value,
            refused => return refusal(refused, target),
        };
        or_retry!(Aimer(self.0).aim(field, Intent::Focus).await?);
        if let Some(note) =
            (TextEntry { driver: self.0, target, field: element, clear: true }).enter(&value).await?.note
        {
            return Err(Code::ElementNotEditable.because(format!("{target} did not take the suggestion. {note}")));
        }
        // Picking a suggestion makes a `change` event, and so does leaving the field.
        script.ask_if_there(element, Blur {}, *deadline).await.map(|_| Attempt::Done(()))
    }
}
