//! Types into whatever takes text.

use super::{
    click, keyboard,
    verdict::{self, Kept, not_editable, not_kept},
};
use crate::{
    contract::{Code, Result},
    page::{
        locate::Target,
        script::{
            Answer, DocumentCall,
            input::{BeginTyping, CopyEditorText, HasCompletion, PasteText, Shape, SuggestionsOf, TypingBegun},
            verdict::{IntendText, Judgement, Outcome},
        },
        tab::{Driver, Element, Script},
    },
};

/// A terminal gets a longer text as a paste.
const MAX_TERMINAL_KEYS: usize = 300;
const ONLY_SEARCHED: &str = "The text only searches, and no option is chosen yet. Click one.";

/// A field, and whether a text is to replace or follow what it holds.
pub struct TextEntry<'a> {
    pub driver: Driver<'a>,
    pub target: &'a Target,
    pub field: &'a Element,
    pub clear: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Keys,
    /// If the editor has no use for a paste, the text is inserted.
    Paste,
    Insert,
}

pub(super) struct Begun {
    shape: Shape,
    only_searches: bool,
}

impl TextEntry<'_> {
    /// With `pops_up`, the field offers options.
    pub async fn enter(&self, text: &str, pops_up: bool) -> Result<Kept> {
        let mut text = text.replace("\r\n", "\n");
        let Begun { shape, only_searches } = self.begin(&text).await?;
        let [first, second] = match shape {
            Shape::Terminal => return self.in_terminal(&text).await,
            Shape::Line => {
                text = text.trim_end_matches('\n').replace('\n', " ");
                [Method::Keys, Method::Insert]
            }
            // Some close brackets and quotes by themselves, but only for keys.
            Shape::Lines => [Method::Keys, Method::Insert],
            // Keys bring up the mentions and suggestions of a line of prose.
            Shape::Rich if !text.contains('\n') => [Method::Keys, Method::Paste],
            Shape::Rich | Shape::Code => [Method::Paste, Method::Insert],
        };
        let judgement = self.attempt(&text, shape, first).await?;
        let second = match judgement.outcome {
            Outcome::Exact if only_searches && pops_up && !text.is_empty() => return self.choose_typed(&text).await,
            // Some fields edit only after a click.
            Outcome::Untouched => {
                click::if_reachable(self.driver, self.field).await?;
                Some(if first == Method::Keys && shape != Shape::Rich { first } else { second })
            }
            // A second try must not add to the first, which may have become chips, or blocks of their own.
            Outcome::Other if self.clear && judgement.value.as_ref().is_some_and(|held| !held.is_empty()) => {
                Some(second).filter(|_| first == Method::Keys || shape == Shape::Code)
            }
            _ => None,
        };
        let Some(second) = second else { return verdict::conclude(self.target, judgement) };
        match self.begin(&text).await {
            Ok(_) => {
                let again = self.attempt(&text, shape, second).await?;
                verdict::conclude(self.target, if again.outcome == Outcome::Untouched { judgement } else { again })
            }
            Err(error) if matches!(error.code, Code::StaleRef | Code::ElementNotEditable) => {
                verdict::conclude(self.target, judgement)
            }
            Err(error) => Err(error),
        }
    }

    /// For a search box, whose text is no value.
    pub(super) async fn search(&self, text: &str) -> Result<()> {
        let shape = self.begin(text).await?.shape;
        self.put(text, shape, Method::Keys).await
    }

    /// Focuses the field, with its text selected or the caret after it. Typing over the selection replaces it, so a
    /// field that refuses every key keeps what it had.
    pub(super) async fn begin(&self, text: &str) -> Result<Begun> {
        let Self { driver: Driver { tab, progress }, target, field, clear } = *self;
        let effect = progress.effect();
        progress.touch()?;
        let (shape, empty, only_searches) =
            match Script(tab).ask_about(field, BeginTyping { text, clear }, progress.element_deadline()).await? {
                TypingBegun::Ready { shape, empty, only_searches } => (shape, empty, only_searches),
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
        Ok(Begun { shape, only_searches })
    }

    async fn put(&self, text: &str, shape: Shape, method: Method) -> Result<()> {
        let document = &*self.field.document;
        match method {
            _ if text.is_empty() => Ok(()),
            Method::Keys => keyboard::enter_paced(self.driver, text, Some(document)).await,
            Method::Paste if self.ask(PasteText { text }).await? != Answer::Given(false) => Ok(()),
            Method::Paste | Method::Insert => {
                keyboard::insert(self.driver, text, Some(document).filter(|_| shape != Shape::Code)).await
            }
        }
    }

    async fn attempt(&self, text: &str, shape: Shape, method: Method) -> Result<Judgement> {
        let (driver, document) = (self.driver, &*self.field.document);
        self.put(text, shape, method).await?;
        Script(driver.tab).tell(document, IntendText { text, is_private: false });
        let judgement = verdict::judge(driver, document).await?;
        match (judgement.outcome, shape) {
            (Outcome::Other, Shape::Line) if self.ask(HasCompletion {}).await? == Answer::Given(true) => {
                keyboard::press_named(driver, "Delete").await?;
            }
            // What is drawn may be scrolled, wrapped or folded. What is copied comes from the editor's own model.
            (Outcome::Reformatted | Outcome::Other | Outcome::Unreadable, Shape::Code) => {
                keyboard::press_named(driver, "Control+a").await?;
                self.ask(CopyEditorText {}).await?;
                keyboard::press_named(driver, "Control+End").await?;
            }
            _ => return Ok(judgement),
        }
        verdict::judge(driver, document).await
    }

    /// In a select with a search box, the text means the option that has it as its label.
    async fn choose_typed(&self, text: &str) -> Result<Kept> {
        let Self { driver, target, field, .. } = *self;
        let offered =
            Script(driver.tab).ask_about(field, SuggestionsOf { text }, driver.progress.element_deadline()).await?;
        let Some(option) = offered.same else {
            if offered.count == 0 {
                return Err(not_kept(target, "the text only searches, and finds no option", None));
            }
            return Ok(Kept { value: Some(text.into()), note: Some(ONLY_SEARCHED.into()) });
        };
        click::part(driver, &field.sibling(option)).await?;
        driver.progress.notes().has_chosen = true;
        verdict::on(driver, target, &field.document).await
    }

    async fn in_terminal(&self, text: &str) -> Result<Kept> {
        let is_long = text.contains('\n') || text.len() > MAX_TERMINAL_KEYS;
        if !is_long || self.ask(PasteText { text }).await? == Answer::Given(false) {
            keyboard::strike_each(self.driver, text).await?;
        }
        Ok(Kept::unreadable())
    }

    async fn ask<C: DocumentCall>(&self, call: C) -> Result<Answer<C::Reply>> {
        let Driver { tab, progress } = self.driver;
        Script(tab).ask(&self.field.document, call, progress.element_deadline().for_answer()).await
    }
}
