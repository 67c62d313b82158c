//! The keyboard itself: keys and text go wherever the focus is.

use super::{
    keys::{Chord, Key, Modifier},
    paste::{Paster, is_paste_key},
};
use crate::{
    cdp::commands::{InsertText, KeyEvent},
    contract::{Error, Result},
    page::{
        deadline::Deadline,
        script::{
            Answer,
            input::{AfterKey, InsertLines},
            tab::NextFrame,
        },
        tab::{Document, Driver, Script},
    },
};

const MAX_KEYED_CHARS: usize = 80;
/// Past this many lines, the browser's own insertion gets slow.
const MAX_INSERTED_LINES: usize = 20;

#[derive(Clone, Copy)]
pub struct Keyboard<'a>(pub Driver<'a>);

impl Keyboard<'_> {
    pub async fn press(self, chord: &Chord) -> Result<()> {
        let Driver { tab, progress } = self.0;
        progress.touch()?;
        let held = |count: usize| Modifier::mask(&chord.modifiers[..count]);
        let modifier_keys: Vec<_> = chord.modifiers.iter().filter_map(|it| Key::named(&it.to_string())).collect();
        for (index, key) in modifier_keys.iter().enumerate() {
            tab.channel.send(key.down(held(index + 1)));
        }
        let (modifiers, deadline) = (held(chord.modifiers.len()), progress.element_deadline());
        let (down, up) = (chord.key.down(modifiers), chord.key.event("keyUp", modifiers));
        let struck = if is_paste_key(&down) {
            Paster(self.0).strike(down, up, deadline).await
        } else {
            // As under a finger, what the key starts has begun before it comes up.
            let pressed = tab.finish(deadline, tab.channel.call(down)).await;
            let released = tab.channel.call(up);
            match pressed {
                Ok(_) => tab.finish(deadline, released).await.map(drop),
                Err(error) => Err(error),
            }
        };
        for (index, key) in modifier_keys.iter().enumerate().rev() {
            tab.channel.send(key.event("keyUp", held(index)));
        }
        struck
    }

    pub async fn press_named(self, name: &str) -> Result<()> {
        self.press(&name.parse().map_err(Error::internal)?).await
    }

    async fn strike(self, key: &Key, deadline: Deadline) -> Result<()> {
        let tab = self.0.tab;
        let down = tab.channel.call(key.down(0));
        let up = tab.channel.call(key.event("keyUp", 0));
        tab.finish(deadline, async { down.await.and(up.await) }).await.map(drop)
    }

    /// Presses a key for each character, line breaks and tabs too, for what reads nothing but keys.
    pub(super) async fn strike_each(self, text: &str) -> Result<()> {
        for character in text.chars() {
            self.press(&Chord::for_character(character)).await?;
        }
        Ok(())
    }

    /// Puts text in at once, as an input method does.
    pub(super) async fn insert(self, text: &str, document: Option<&Document>) -> Result<()> {
        let (tab, deadline) = (self.0.tab, self.0.progress.element_deadline());
        match document.filter(|_| text.lines().count() > MAX_INSERTED_LINES) {
            Some(document) => Script(tab).ask(document, InsertLines { text }, deadline.for_answer()).await.map(drop),
            None => tab.finish(deadline, tab.channel.call(InsertText { text: text.into() })).await.map(drop),
        }
    }

    /// Enters text wherever the focus is. A frame passes before each key, in which the boxes of a code hand the focus on.
    pub async fn enter_text(self, text: &str) -> Result<()> {
        let Driver { tab, progress } = self.0;
        for piece in pieces(&text.replace("\r\n", "\n")) {
            let deadline = progress.element_deadline();
            Script(tab).ask(&*tab.document(deadline).await?, NextFrame {}, deadline.for_answer()).await?;
            self.enter_paced(piece, None).await?;
        }
        Ok(())
    }

    /// Lets the field in `document` deal with each key before the next. Returns false if it stopped early because no
    /// field had the focus any more.
    pub(super) async fn enter_paced(self, text: &str, document: Option<&Document>) -> Result<bool> {
        let Driver { tab, progress } = self.0;
        progress.touch()?;
        for (index, piece) in pieces(text).into_iter().enumerate() {
            let deadline = progress.element_deadline();
            if let Some(document) = document.filter(|_| index > 0)
                && Script(tab).ask(document, AfterKey {}, deadline.for_answer()).await? != Answer::Given(true)
            {
                return Ok(false);
            }
            // As keys, a line break would submit and a tab would leave the field.
            match piece.parse::<char>() {
                Ok('\n') => {
                    let event =
                        KeyEvent { r#type: "rawKeyDown", commands: vec!["insertNewline"], ..KeyEvent::default() };
                    tab.finish(deadline, tab.channel.call(event)).await?;
                }
                Ok(character) if !character.is_control() => self.strike(&Key::of_char(character), deadline).await?,
                _ => self.insert(piece, document).await?,
            }
        }
        Ok(true)
    }
}

/// Short text goes key by key. Long text is inserted whole, but for its last word's last character and what follows that.
fn pieces(text: &str) -> Vec<&str> {
    if text.chars().count() <= MAX_KEYED_CHARS {
        return text.split_inclusive(|_| true).collect();
    }
    let keyed_from = text.char_indices().rev().take(MAX_KEYED_CHARS).find(|(_, letter)| !letter.is_whitespace());
    let (bulk, last) = text.split_at(keyed_from.map_or(text.len(), |(at, _)| at));
    [bulk].into_iter().chain(last.split_inclusive(|_| true)).collect()
}
