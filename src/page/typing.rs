//! Puts text into whatever kind of field a target is, and checks that the field took it.

use serde::Deserialize;
use serde_json::json;

use super::{
    Deadline, Press, Progress, Purpose, Tab, Target,
    aim::{Intent, Shot, or_retry},
    document::Element,
    keyboard::Shape,
    locate::{Attempt, FieldKind},
};
use crate::contract::{Code, Error, Result};

/// What a field holds after typing.
#[derive(Default, Deserialize)]
pub struct Typed {
    /// None for a password, or when the page has moved on.
    pub value: Option<String>,
    /// The field kept only part of the text.
    #[serde(default)]
    pub partial: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Begun {
    refusal: Option<String>,
    empty: bool,
    shape: Shape,
    /// An editor that keeps its selection to itself, and changes it only for keys.
    own_selection: bool,
}

#[derive(Deserialize)]
struct Finished {
    took: bool,
    #[serde(flatten)]
    typed: Typed,
}

#[derive(Deserialize)]
struct Formatted {
    format: Option<String>,
    #[serde(default)]
    undone: bool,
}

impl Tab {
    pub async fn type_text(&self, target: &Target, text: &str, clear: bool, progress: &Progress) -> Result<Typed> {
        let deadline = progress.element_deadline();
        let found = self.retry(target, Purpose::Field, deadline, |mut element, number| async move {
            let mut traits = self.traits(&element, deadline).await?;
            if let Some(document) = traits.frame.as_ref().and_then(|frame_id| self.document_of(frame_id))
                && let Some(local) = self.ask(&document, "pageControl", json!(null), deadline.for_answer()).await?
            {
                element = Element { document, local };
                traits = self.traits(&element, deadline).await?;
            }
            let shot = Shot { target, element: element.sibling(traits.control), number, deadline };
            if traits.field == FieldKind::Other {
                return Err(not_editable(target, "it is not a field. Pick a textbox or a select from the snapshot"));
            }
            or_retry!(self.aim(&shot, Intent::Focus).await?);
            if traits.wants_click && matches!(traits.field, FieldKind::Text | FieldKind::Readonly) {
                // One that its own label or icon covers still takes keys.
                self.click_once(&shot, &Press::default(), progress).await?;
            }
            if traits.field != FieldKind::Readonly {
                return Ok(Attempt::Done((shot.element, traits.field)));
            }
            // Some fields are read-only until they get the focus, to keep autofill out.
            if number == 0 && self.ask_about(&shot.element, "unlocksOnFocus", json!({}), deadline).await? {
                return Ok(Attempt::Done((shot.element, FieldKind::Text)));
            }
            Err(not_editable(target, "it is read-only"))
        });
        let (field, kind) = found.await?;
        match kind {
            FieldKind::Select | FieldKind::Widget => {
                self.select(&Target::Id(field.id()), &[text.to_owned()], progress).await?;
            }
            FieldKind::Formatted => {
                let effect = progress.effect();
                progress.touch()?;
                let set: Formatted = self.ask_about(&field, "setFormatted", json!({ "text": text }), deadline).await?;
                if let Some(format) = set.format {
                    progress.rewind(effect);
                    return Err(not_editable(target, &format!("it takes a value written as {format}")));
                }
                if set.undone {
                    return Err(not_editable(target, "the page put the old value back"));
                }
            }
            _ => return self.type_keys(target, &field, text, clear, progress).await,
        }
        let typed = self.ask(&field.document, "value", json!({ "id": field.local }), deadline.for_answer()).await?;
        Ok(typed.unwrap_or_default())
    }

    pub(super) async fn type_keys(
        &self,
        target: &Target,
        field: &Element,
        text: &str,
        clear: bool,
        progress: &Progress,
    ) -> Result<Typed> {
        let deadline = progress.element_deadline();
        let request = json!({ "text": text, "clear": clear });
        let effect = progress.effect();
        progress.touch()?;
        let begun: Begun = self.ask_about(field, "beginTyping", request.clone(), deadline).await?;
        if let Some(refusal) = begun.refusal {
            progress.rewind(effect);
            return Err(not_editable(target, &refusal));
        }
        if begun.own_selection {
            self.press_named(if clear { "Control+a" } else { "Control+End" }, progress).await?;
        }
        if text.is_empty() && clear && !begun.empty {
            self.press_named("Backspace", progress).await?;
        }
        // Typing over the selection replaces it, so a field that refuses every key keeps what it had.
        let is_whole = self.enter_paced(text, begun.shape, Some(&field.document), progress).await?;
        let finished = self.ask(&field.document, "finishTyping", request, Deadline::for_answer(deadline)).await?;
        match finished {
            Some(Finished { took: false, .. }) => {
                Err(not_editable(target, "the page rejected what was typed. It may want digits, or another format"))
            }
            finished => {
                let typed = finished.map(|finished| finished.typed).unwrap_or_default();
                Ok(Typed { partial: typed.partial || !is_whole, ..typed })
            }
        }
    }

    pub async fn press_enter(&self, progress: &Progress) -> Result<()> {
        self.press_named("Enter", progress).await
    }

    /// Gives a target the focus, so that the keys which follow go to it.
    pub async fn focus(&self, target: &Target, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        self.retry(target, Purpose::Any, deadline, |element, number| async move {
            let shot = Shot { target, element, number, deadline };
            or_retry!(self.aim(&shot, Intent::Focus).await?);
            progress.touch()?;
            if self.ask_about(&shot.element, "focus", json!({}), deadline).await? {
                return Ok(Attempt::Done(()));
            }
            self.click_once(&shot, &Press::default(), progress).await
        })
        .await
    }
}

fn not_editable(target: &Target, reason: &str) -> Error {
    Code::ElementNotEditable.because(format!("{target} did not take the text: {reason}."))
}
