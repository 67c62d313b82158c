//! Types into whatever takes text, and checks that it took it.

use super::{
    editor::Editor,
    filled::{Filled, not_editable},
    keyboard,
};
use crate::{
    contract::{Code, Result},
    page::{
        locate::Target,
        script::{
            Answer,
            input::{BeginTyping, Fidelity, FinishTyping, PasteText, ReadBack, Shape, TypingBegun},
        },
        tab::{Driver, Element, Script},
    },
};

/// A terminal gets a longer text as a paste.
const MAX_TERMINAL_KEYS: usize = 300;

/// A field, and the text that is to replace or follow what it holds.
pub struct TextEntry<'a> {
    pub driver: Driver<'a>,
    pub target: &'a Target,
    pub field: &'a Element,
    pub clear: bool,
}

impl TextEntry<'_> {
    pub async fn enter(&self, text: &str) -> Result<Filled> {
        let text = &text.replace("\r\n", "\n");
        let read_back = match self.begin(text).await? {
            Shape::Line => self.by_keys(&text.trim_end_matches('\n').replace('\n', " ")).await?,
            Shape::Lines => self.in_text_area(text).await?,
            shape @ (Shape::Rich | Shape::Code) => self.in_editor(text, shape == Shape::Code).await?,
            Shape::Terminal => return self.in_terminal(text).await,
        };
        read_back.map_or_else(|| Ok(Filled::unreadable()), |read_back| Filled::from_read_back(self.target, read_back))
    }

    /// Focuses the field, with its text selected or the caret after it. Typing over the selection replaces it, so a
    /// field that refuses every key keeps what it had.
    pub(super) async fn begin(&self, text: &str) -> Result<Shape> {
        let Self { driver: Driver { tab, progress }, target, field, clear } = *self;
        let effect = progress.effect();
        progress.touch()?;
        let (shape, empty) =
            match Script(tab).ask_about(field, BeginTyping { text, clear }, progress.element_deadline()).await? {
                TypingBegun::Ready { shape, empty } => (shape, empty),
                TypingBegun::Disabled => {
                    return Err(Code::ElementDisabled
                        .because(format!("{target} became disabled as it took the focus. Nothing was typed.")));
                }
                TypingBegun::Refused { reason } => {
                    progress.rewind(effect);
                    return Err(not_editable(target, &reason));
                }
            };
        if shape == Shape::Code {
            keyboard::press_named(self.driver, if clear { "Control+a" } else { "Control+End" }).await?;
        }
        if text.is_empty() && clear && !empty && shape != Shape::Terminal {
            keyboard::press_named(self.driver, "Backspace").await?;
        }
        Ok(shape)
    }

    /// None if the page has moved on.
    async fn by_keys(&self, text: &str) -> Result<Option<ReadBack>> {
        let is_whole = keyboard::enter_paced(self.driver, text, Some(&self.field.document)).await?;
        Ok(match self.finish(text).await? {
            Some(ReadBack { fidelity: Fidelity::Rejected, value }) => {
                Some(ReadBack { fidelity: Fidelity::Rejected, value })
            }
            read_back if !is_whole => {
                Some(ReadBack { fidelity: Fidelity::Partial, value: read_back.and_then(|it| it.value) })
            }
            read_back => read_back,
        })
    }

    async fn in_text_area(&self, text: &str) -> Result<Option<ReadBack>> {
        let read_back = self.by_keys(text).await?;
        // Some close brackets and quotes by themselves, but only for keys.
        let has_grown = |it: &ReadBack| it.value.as_ref().is_some_and(|value| value.len() > text.len());
        if !(self.clear && read_back.as_ref().is_some_and(has_grown)) {
            return Ok(read_back);
        }
        self.begin(text).await?;
        keyboard::insert(self.driver, text, Some(&self.field.document)).await?;
        self.finish(text).await
    }

    async fn in_editor(&self, text: &str, is_code: bool) -> Result<Option<ReadBack>> {
        let editor = Editor { driver: self.driver, document: &self.field.document, is_code };
        let [first, second] = editor.methods_for(text);
        editor.put(text, first).await?;
        let read_back = editor.read_back(text, self.clear).await?;
        // A second try would append the text twice, unless the first left no trace.
        let may_try_again = read_back.as_ref().is_some_and(|it| match it.fidelity {
            Fidelity::Exact | Fidelity::Unreadable => false,
            Fidelity::Rejected => true,
            Fidelity::Reformatted | Fidelity::Partial => self.clear,
        });
        if !may_try_again {
            return Ok(read_back);
        }
        self.begin(text).await?;
        editor.put(text, second).await?;
        editor.read_back(text, self.clear).await
    }

    async fn in_terminal(&self, text: &str) -> Result<Filled> {
        let Driver { tab, progress } = self.driver;
        let is_long = text.contains('\n') || text.len() > MAX_TERMINAL_KEYS;
        let paste = Script(tab).ask(&self.field.document, PasteText { text }, progress.element_deadline().for_answer());
        if !is_long || paste.await? == Answer::Given(false) {
            keyboard::strike_each(self.driver, text).await?;
        }
        Ok(Filled::unreadable())
    }

    async fn finish(&self, text: &str) -> Result<Option<ReadBack>> {
        let deadline = self.driver.progress.element_deadline().for_answer();
        Ok(Script(self.driver.tab)
            .ask(&self.field.document, FinishTyping { text }, deadline)
            .await?
            .unless_gone()
            .flatten())
    }
}
