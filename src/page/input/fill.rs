//! Puts a value into whatever kind of field a target is.

use super::{
    aim, cell, click, dates, keyboard,
    mouse::Press,
    press,
    secret_entry::SecretEntry,
    select,
    slider::Slider,
    text_entry::TextEntry,
    verdict::{Kept, not_editable},
};
use crate::{
    contract::Result,
    page::{
        locate::{Attempt, Resolved, Target, locator, or_retry},
        script::{
            Answer, Purpose,
            input::{FieldKind, Intent, PageControl, Traits, UnlocksOnFocus},
        },
        tab::{Driver, Element, Script, frames},
    },
    secret::SecretField,
};

pub async fn with_text(driver: Driver<'_>, target: &Target, text: &str, clear: bool) -> Result<Kept> {
    let (field, traits) = locate(driver, target).await?;
    // The text before a date leads to its first part, and one part takes only digits, or AM or PM.
    if let Some(whole) = traits.whole.filter(|_| !text.trim().chars().all(char::is_alphanumeric)) {
        return dates::set_segments(driver, &field.through(whole), text).await;
    }
    if traits.field == FieldKind::Text && traits.has_picker {
        let element = field.element.clone();
        let typed = put(driver, target, field, &traits, text, clear).await?;
        return dates::end_draft(driver, target, &element, typed).await;
    }
    if traits.field != FieldKind::Cell {
        return put(driver, target, field, &traits, text, clear).await;
    }
    let editor = cell::open_editor(driver, target, &field.element).await?;
    let (editor, traits) = locate(driver, &editor).await?;
    match put(driver, target, editor, &traits, text, clear).await {
        Ok(in_editor) => cell::commit(driver, target, &field.element, in_editor.value.as_deref().unwrap_or(text)).await,
        Err(error) => cell::close_editor(driver, &field.element, "Escape").await.and(Err(error)),
    }
}

pub async fn with_secret(driver: Driver<'_>, target: &Target, secret: &SecretField) -> Result<Kept> {
    let (entry, deadline) = (SecretEntry { driver, target, secret }, driver.progress.element_deadline());
    let reached = locator::retry(driver, target, Purpose::Field, deadline, |it| reach(driver, it, Some(&entry)));
    match reached.await? {
        (field, Traits { field: FieldKind::Text, .. }) => entry.enter(&field.element).await,
        _ => Err(not_editable(target, "a secret goes only into a field for plain text")),
    }
}

async fn locate<'t>(driver: Driver<'_>, target: &'t Target) -> Result<(Resolved<'t>, Traits)> {
    let deadline = driver.progress.element_deadline();
    locator::retry(driver, target, Purpose::Field, deadline, |resolved| reach(driver, resolved, None)).await
}

async fn put(
    driver: Driver<'_>,
    target: &Target,
    field: Resolved<'_>,
    traits: &Traits,
    text: &str,
    clear: bool,
) -> Result<Kept> {
    let by_id = Target::Id(field.element.id());
    match traits.field {
        FieldKind::Select | FieldKind::Widget => select::choose(driver, &by_id, &[text.to_owned()]).await,
        FieldKind::Formatted => dates::set_native(driver, &field, text).await,
        FieldKind::Segmented => dates::set_segments(driver, &field, text).await,
        FieldKind::Stepped => Slider { driver, resolved: &field }.set(text).await,
        FieldKind::Screen => {
            driver.progress.notes().is_sent_as_typed = true;
            click::focus(driver, &by_id).await?;
            keyboard::strike_each(driver, &text.replace("\r\n", "\n")).await.map(|()| Kept::unreadable())
        }
        FieldKind::Text | FieldKind::Cell | FieldKind::Readonly | FieldKind::Other => {
            TextEntry { driver, target, field: &field.element, clear }.enter(text, traits.pops_up).await
        }
    }
}

/// The field behind a target, once it can take a value.
async fn reach<'t>(
    driver: Driver<'_>,
    mut resolved: Resolved<'t>,
    secret: Option<&SecretEntry<'_>>,
) -> Result<Attempt<(Resolved<'t>, Traits)>> {
    let (tab, target, deadline) = (driver.tab, resolved.target, resolved.deadline);
    let mut traits = aim::traits_of(driver, &resolved).await?;
    if let Some(document) = traits.frame.as_ref().and_then(|frame_id| frames::document_of(tab, frame_id))
        && let Answer::Given(local) = Script(tab).ask(&document, PageControl {}, deadline.for_answer()).await?
    {
        resolved.element = Element { document, local };
        traits = aim::traits_of(driver, &resolved).await?;
    }
    let field = resolved.through(traits.control);
    if let Some(secret) = secret {
        secret.check(&field).await?;
    }
    if traits.field == FieldKind::Other {
        return Err(not_editable(target, "it is not a field. Pick a textbox or a select from the snapshot"));
    }
    or_retry!(aim::find_point(driver, &field, Intent::Focus).await?);
    if traits.wants_click && matches!(traits.field, FieldKind::Text | FieldKind::Readonly) {
        // A failed click is no obstacle: a field that its own label or icon covers still takes keys.
        press::click(driver, &field, &Press::default()).await?;
    }
    if traits.field != FieldKind::Readonly {
        return Ok(Attempt::Done((field, traits)));
    }
    // Some fields are read-only until they get the focus, to keep autofill out.
    driver.progress.check_allowed()?;
    if field.retries == 0 && Script(tab).ask_about(&field.element, UnlocksOnFocus {}, deadline).await? {
        return Ok(Attempt::Done((field, Traits { field: FieldKind::Text, ..traits })));
    }
    Err(not_editable(target, "it is read-only"))
}
