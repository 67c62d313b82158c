//! Puts a value into whatever kind of field a target is.

use super::{
    aim::Aimer,
    cell::CellEdit,
    click::Clicker,
    dates::Dates,
    keyboard::Keyboard,
    mouse::Press,
    press::Presser,
    secret_entry::SecretEntry,
    select::Selects,
    slider::Slider,
    text_entry::TextEntry,
    typed::{Typed, not_editable},
};
use crate::{
    contract::Result,
    page::{
        locate::{Attempt, Locator, Resolved, Target, or_retry},
        script::{
            Answer, Purpose,
            input::{FieldKind, Intent, PageControl, ShownValue, UnlocksOnFocus},
        },
        tab::{Driver, Element, Frames, Script},
    },
    secret::SecretField,
};

#[derive(Clone, Copy)]
pub struct Fields<'a>(pub Driver<'a>);

impl Fields<'_> {
    pub async fn fill(self, target: &Target, text: &str, clear: bool) -> Result<Typed> {
        let (field, kind) = self.locate(target).await?;
        if kind != FieldKind::Cell {
            return self.put(target, field, kind, text, clear).await;
        }
        let edit = CellEdit::begin(self.0, target, &field.element).await?;
        let (editor, kind) = self.locate(&edit.editor).await?;
        let in_editor = self.put(target, editor, kind, text, clear).await?;
        edit.commit(in_editor, text).await
    }

    pub async fn fill_secret(self, target: &Target, secret: &SecretField) -> Result<Typed> {
        let (entry, deadline) = (SecretEntry { driver: self.0, target, secret }, self.0.progress.element_deadline());
        let reached = Locator(self.0).retry(target, Purpose::Field, deadline, |it| self.reach(it, Some(&entry)));
        match reached.await? {
            (field, FieldKind::Text) => entry.enter(&field.element).await,
            _ => Err(not_editable(target, "a secret goes only into a field for plain text")),
        }
    }

    async fn locate(self, target: &Target) -> Result<(Resolved<'_>, FieldKind)> {
        let deadline = self.0.progress.element_deadline();
        Locator(self.0).retry(target, Purpose::Field, deadline, |resolved| self.reach(resolved, None)).await
    }

    async fn put(
        self,
        target: &Target,
        field: Resolved<'_>,
        kind: FieldKind,
        text: &str,
        clear: bool,
    ) -> Result<Typed> {
        let (driver, deadline) = (self.0, field.deadline);
        let by_id = Target::Id(field.element.id());
        match kind {
            FieldKind::Select | FieldKind::Widget => {
                let note = Selects(driver).select(&by_id, &[text.to_owned()]).await?;
                let value = Script(driver.tab).ask_if_there(&field.element, ShownValue {}, deadline).await?;
                Ok(Typed { note, ..Typed::exactly(value.unless_gone().flatten()) })
            }
            FieldKind::Formatted => Dates(driver).set_native(&field, text).await,
            FieldKind::Segmented => Dates(driver).set_segments(&field, text).await,
            FieldKind::Stepped => Slider { driver, resolved: &field }.set(text).await,
            FieldKind::Screen => {
                Clicker(driver).focus(&by_id).await?;
                Keyboard(driver).strike_each(&text.replace("\r\n", "\n")).await.map(|()| Typed::unreadable())
            }
            FieldKind::Text | FieldKind::Cell | FieldKind::Readonly | FieldKind::Other => {
                TextEntry { driver, target, field: &field.element, clear }.enter(text).await
            }
        }
    }

    /// The field behind a target, once it can take a value.
    async fn reach<'t>(
        self,
        mut resolved: Resolved<'t>,
        secret: Option<&SecretEntry<'_>>,
    ) -> Result<Attempt<(Resolved<'t>, FieldKind)>> {
        let (tab, aimer, target, deadline) = (self.0.tab, Aimer(self.0), resolved.target, resolved.deadline);
        let mut traits = aimer.traits(&resolved).await?;
        if let Some(document) = traits.frame.as_ref().and_then(|frame_id| Frames(tab).document_of(frame_id))
            && let Answer::Given(local) = Script(tab).ask(&document, PageControl {}, deadline.for_answer()).await?
        {
            resolved.element = Element { document, local };
            traits = aimer.traits(&resolved).await?;
        }
        let field = resolved.through(traits.control);
        if let Some(secret) = secret {
            secret.check(&field).await?;
        }
        if traits.field == FieldKind::Other {
            return Err(not_editable(target, "it is not a field. Pick a textbox or a select from the snapshot"));
        }
        or_retry!(aimer.aim(&field, Intent::Focus).await?);
        if traits.wants_click && matches!(traits.field, FieldKind::Text | FieldKind::Readonly) {
            // One that its own label or icon covers still takes keys.
            Presser(self.0).click(&field, &Press::default()).await?;
        }
        if traits.field != FieldKind::Readonly {
            return Ok(Attempt::Done((field, traits.field)));
        }
        // Some fields are read-only until they get the focus, to keep autofill out.
        self.0.progress.check_allowed()?;
        if field.retries == 0 && Script(tab).ask_about(&field.element, UnlocksOnFocus {}, deadline).await? {
            return Ok(Attempt::Done((field, FieldKind::Text)));
        }
        Err(not_editable(target, "it is read-only"))
    }
}
