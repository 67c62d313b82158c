//! Picks options: in a native select, among a field's suggestions, or in a scripted combobox or listbox.

use super::{
    aim,
    native_select::{self, refusal},
    text_entry::TextEntry,
    verdict::{self, Kept},
    widget::Widget,
};
use crate::{
    contract::{Code, Error, Result},
    page::{
        locate::{Attempt, Resolved, Target, locator, or_retry},
        script::{
            Purpose,
            input::{Blur, Choice, FieldKind, FindSuggestion, Intent},
        },
        tab::{Driver, Script},
    },
};

pub async fn choose(driver: Driver<'_>, target: &Target, values: &[String]) -> Result<Kept> {
    let deadline = driver.progress.element_deadline();
    driver.progress.notes().is_choice = true;
    let found = locator::retry(driver, target, Purpose::Choice, deadline, |resolved| async move {
        let traits = aim::traits_of(driver, &resolved).await?;
        let control = resolved.through(traits.control);
        let is_made = match traits.field {
            FieldKind::Select => native_select::choose(driver, &control, values).await?,
            FieldKind::Text if traits.has_suggestions => take_suggestion(driver, &control, values).await?,
            _ => return Ok(Attempt::Done((resolved.element, Some(traits)))),
        };
        or_retry!(is_made);
        Ok(Attempt::Done((resolved.element, None)))
    });
    let (element, scripted) = found.await?;
    let Some(traits) = scripted else { return verdict::on(driver, target, &element.document).await };
    if !traits.pops_up && !traits.may_pop_up {
        return Err(Code::ElementNotEditable.because(format!("{target} is not a select, a combobox or a listbox.")));
    }
    let search_box = (traits.field == FieldKind::Text && traits.pops_up).then_some(traits.control);
    Widget { driver, target, element, search_box }.choose(values).await
}

/// The browser draws a `datalist` outside the page, so the suggestion's value is typed.
async fn take_suggestion(driver: Driver<'_>, field: &Resolved<'_>, values: &[String]) -> Result<Attempt<()>> {
    let (script, Resolved { target, element, deadline, .. }) = (Script(driver.tab), field);
    let [value] = values else { return Err(Error::invalid(format!("{target} takes exactly one value."))) };
    let value = match script
        .ask_about(element, FindSuggestion { value, chosen_before: target.chosen_before() }, *deadline)
        .await?
    {
        Choice::Suggested { value } => value,
        refused => return refusal(refused, target),
    };
    or_retry!(aim::find_point(driver, field, Intent::Focus).await?);
    TextEntry { driver, target, field: element, clear: true }.enter(&value, false).await?;
    driver.progress.touch()?;
    // Picking a suggestion makes a `change` event, and so does leaving the field.
    script.ask_if_there(element, Blur {}, *deadline).await.map(|_| Attempt::Done(()))
}
