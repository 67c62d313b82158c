//! Puts a value into whatever kind of field a target is.

use super::{
    aim::Aimer,
    mouse::Press,
    press::Presser,
    select::Selects,
    text_entry::{TextEntry, Typed, not_editable},
};
use crate::{
    contract::Result,
    page::{
        locate::{Attempt, Locator, Resolved, Target, or_retry},
        script::{
            Answer, Purpose,
            input::{FieldKind, Intent, PageControl, SetFormatted, ShownValue, UnlocksOnFocus},
        },
        tab::{Driver, Element, Frames, Script},
    },
};

#[derive(Clone, Copy)]
pub struct Fields<'a>(pub Driver<'a>);

impl Fields<'_> {
    pub async fn fill(self, target: &Target, text: &str, clear: bool) -> Result<Typed> {
        let deadline = self.0.progress.element_deadline();
        let (field, kind) =
            Locator(self.0).retry(target, Purpose::Field, deadline, |resolved| self.reach(resolved)).await?;
        match kind {
            FieldKind::Select | FieldKind::Widget => {
                Selects(self.0).select(&Target::Id(field.id()), &[text.to_owned()]).await?
            }
            FieldKind::Formatted => self.set_formatted(target, &field, text).await?,
            _ => return TextEntry(self.0).enter(target, &field, text, clear).await,
        }
        let value = Script(self.0.tab).ask_if_there(&field, ShownValue {}, deadline).await?;
        Ok(Typed { value: value.unless_gone().flatten(), partial: false })
    }

    /// The field behind a target, once it can take a value.
    async fn reach(self, mut resolved: Resolved<'_>) -> Result<Attempt<(Element, FieldKind)>> {
        let (tab, aimer, target, deadline) = (self.0.tab, Aimer(self.0), resolved.target, resolved.deadline);
        let mut traits = aimer.traits(&resolved).await?;
        if let Some(document) = traits.frame.as_ref().and_then(|frame_id| Frames(tab).document_of(frame_id))
            && let Answer::Given(local) = Script(tab).ask(&document, PageControl {}, deadline.for_answer()).await?
        {
            resolved.element = Element { document, local };
            traits = aimer.traits(&resolved).await?;
        }
        let field = resolved.through(traits.control);
        if traits.field == FieldKind::Other {
            return Err(not_editable(target, "it is not a field. Pick a textbox or a select from the snapshot"));
        }
        or_retry!(aimer.aim(&field, Intent::Focus).await?);
        if traits.wants_click && matches!(traits.field, FieldKind::Text | FieldKind::Readonly) {
            // One that its own label or icon covers still takes keys.
            Presser(self.0).click(&field, &Press::default()).await?;
        }
        if traits.field != FieldKind::Readonly {
            return Ok(Attempt::Done((field.element, traits.field)));
        }
        // Some fields are read-only until they get the focus, to keep autofill out.
        self.0.progress.check_allowed()?;
        if field.retries == 0 && Script(tab).ask_about(&field.element, UnlocksOnFocus {}, deadline).await? {
            return Ok(Attempt::Done((field.element, FieldKind::Text)));
        }
        Err(not_editable(target, "it is read-only"))
    }

    async fn set_formatted(self, target: &Target, field: &Element, text: &str) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let effect = progress.effect();
        progress.touch()?;
        let set = Script(tab).ask_about(field, SetFormatted { text }, progress.element_deadline()).await?;
        if let Some(format) = set.format {
            progress.rewind(effect);
            return Err(not_editable(target, &format!("it takes a value written as {format}")));
        }
        if set.undone { Err(not_editable(target, "the page put the old value back")) } else { Ok(()) }
    }
}
