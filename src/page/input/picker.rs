//! The list of a select, and the calendar or palette of a field, for a person at the live view.
//!
//! The browser draws each in a window of its own, which takes keys but no clicks: those go to the page beneath.

use std::time::Duration;

use super::{click, fill, keyboard, mouse::Press};
use crate::{
    contract::{Error, Result},
    page::{
        deadline::Deadline,
        locate::Target,
        script::{Purpose, pointer::LookAtPicker},
        tab::{Driver, Element, OpenPicker, Script, frames},
    },
};

const LOOK_PATIENCE: Duration = Duration::from_secs(1);

/// Notes for the live view whether the latest input has left one open.
pub async fn note_open(driver: Driver<'_>) {
    let open = look(driver, Deadline::after(LOOK_PATIENCE)).await.ok().flatten();
    driver.tab.update_quietly(|state| state.prompts_mut().set_picker(open));
}

/// Returns the one that the person was looking at. The browser may have closed its own window before, for a rest.
pub async fn close(driver: Driver<'_>) -> Result<Option<OpenPicker>> {
    let open = look(driver, driver.progress.element_deadline()).await?;
    if open.is_some() {
        keyboard::press_named(driver, "Escape").await?;
    }
    let noted = driver.tab.update_quietly(|state| state.prompts_mut().set_picker(None));
    Ok(noted.or(open))
}

/// With neither an option's number nor a value, it only closes.
pub async fn choose(driver: Driver<'_>, option: Option<usize>, value: Option<&str>) -> Result<()> {
    let closed = close(driver).await?;
    let picker = || closed.as_ref().ok_or_else(|| Error::invalid("No list or calendar is open. Click its field."));
    match (option, value) {
        (Some(index), _) => {
            let OpenPicker { field, options, .. } = picker()?;
            let option = options.get(index).ok_or_else(|| Error::invalid("The list has no such option."))?;
            click::click(driver, &Target::Id(field.sibling(*option).id()), Purpose::Click, &Press::default())
                .await
                .map(drop)
        }
        (None, Some(value)) => fill::with_text(driver, &Target::Id(picker()?.field.id()), value, true).await.map(drop),
        (None, None) => Ok(()),
    }
}

/// Fails if the page is too busy to take input now. What was sent to it then would take effect at some later time.
pub async fn look(driver: Driver<'_>, deadline: Deadline) -> Result<Option<OpenPicker>> {
    let (tab, document) = (driver.tab, frames::focused_document(driver.tab, deadline).await?);
    let found = Script(tab).ask(&document, LookAtPicker {}, deadline.for_answer()).await?;
    let Some(found) = found.unless_gone().flatten() else { return Ok(None) };
    Ok(Some(OpenPicker { field: Element { document, local: found.id }, options: found.option_ids, shown: found.shown }))
}
