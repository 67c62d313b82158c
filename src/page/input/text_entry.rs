//! Types into a field that takes keys, and checks that it took them.

use super::keyboard::Keyboard;
use crate::{
    contract::{Code, Error, Result},
    page::{
        locate::Target,
        script::input::{BeginTyping, FinishTyping},
        tab::{Driver, Element, Script},
    },
};

/// What a field holds after typing.
#[derive(Default)]
pub struct Typed {
    /// None for a password, or when the page has moved on.
    pub value: Option<String>,
    /// The field kept only part of the text.
    pub partial: bool,
}

#[derive(Clone, Copy)]
pub struct TextEntry<'a>(pub Driver<'a>);

impl TextEntry<'_> {
    pub async fn enter(self, target: &Target, field: &Element, text: &str, clear: bool) -> Result<Typed> {
        let Driver { tab, progress } = self.0;
        let (keyboard, deadline, effect) = (Keyboard(self.0), progress.element_deadline(), progress.effect());
        progress.touch()?;
        let begun = Script(tab).ask_about(field, BeginTyping { text, clear }, deadline).await?;
        if let Some(refusal) = begun.refusal {
            progress.rewind(effect);
            return Err(not_editable(target, &refusal));
        }
        if begun.own_selection {
            keyboard.press_named(if clear { "Control+a" } else { "Control+End" }).await?;
        }
        if text.is_empty() && clear && !begun.empty {
            keyboard.press_named("Backspace").await?;
        }
        // Typing over the selection replaces it, so a field that refuses every key keeps what it had.
        let is_whole = keyboard.enter_paced(text, begun.shape, Some(&field.document)).await?;
        let finished = Script(tab).ask(&field.document, FinishTyping { text, clear }, deadline.for_answer()).await?;
        match finished.unless_gone().flatten() {
            Some(finished) if finished.took => {
                Ok(Typed { value: finished.value, partial: finished.partial || !is_whole })
            }
            Some(_) => {
                Err(not_editable(target, "the page rejected what was typed. It may want digits, or another format"))
            }
            None => Ok(Typed { value: None, partial: !is_whole }),
        }
    }
}

pub fn not_editable(target: &Target, reason: &str) -> Error {
    Code::ElementNotEditable.because(format!("{target} did not take the text: {reason}."))
}
