//! The keyboard itself: keys and text go wherever the focus is.

use super::{
    keys::{Chord, Key, Modifier},
    paste::{self, is_paste_key},
};
use crate::{
    cdp::commands::{InsertText, KeyEvent},
    contract::{Error, Result},
    page::{
        deadline::Deadline,
        script::{
            Answer,
            input::{AfterKey, InsertLines, TypeUnheard},
            tab::NextFrame,
        },
        tab::{Document, Driver, Script},
    },
};

const MAX_KEYED_CHARS: usize = 80;
/// Past this many lines, the browser's own insertion gets slow.
const MAX_INSERTED_LINES: usize = 20;

pub async fn press(driver: Driver<'_>, chord: &Chord) -> Result<()> {
    let Driver { tab, progress } = driver;
    progress.touch()?;
    let held = |count: usize| Modifier::mask(&chord.modifiers[..count]);
    let modifier_keys: Vec<_> = chord.modifiers.iter().filter_map(|it| Key::named(&it.to_string())).collect();
    for (index, key) in modifier_keys.iter().enumerate() {
        tab.channel.send(key.down(held(index + 1)));
    }
    let (modifiers, deadline) = (held(chord.modifiers.len()), progress.element_deadline());
    let (down, up) = (chord.key.down(modifiers), chord.key.event("keyUp", modifiers));
    let struck = if is_paste_key(&down) {
        paste::strike(driver, down, up, deadline).await
    } else {
        // The page has handled the key-down before the key-up is sent, as with a real key.
        let pressed = tab.finish(deadline, tab.channel.call(down)).await;
        let pressed =
            if pressed.is_ok() && !chord.hold.is_zero() { tab.keep_still(chord.hold).await } else { pressed.map(drop) };
        let released = tab.channel.call(up);
        match pressed {
            Ok(()) => tab.finish(progress.element_deadline(), released).await.map(drop),
            Err(error) => Err(error),
        }
    };
    for (index, key) in modifier_keys.iter().enumerate().rev() {
        tab.channel.send(key.event("keyUp", held(index)));
    }
    struck
}

pub async fn press_named(driver: Driver<'_>, name: &str) -> Result<()> {
    press(driver, &name.parse().map_err(Error::internal)?).await
}

async fn strike(driver: Driver<'_>, key: &Key, deadline: Deadline) -> Result<()> {
    let tab = driver.tab;
    let down = tab.channel.call(key.down(0));
    let up = tab.channel.call(key.event("keyUp", 0));
    tab.finish(deadline, async { down.await.and(up.await) }).await.map(drop)
}

/// Presses a key for each character, line breaks and tabs too, for what reads nothing but keys.
pub(super) async fn strike_each(driver: Driver<'_>, text: &str) -> Result<()> {
    for character in text.chars() {
        press(driver, &Chord::for_character(character)).await?;
    }
    Ok(())
}

/// Puts text in at once, as an input method does.
pub(super) async fn insert(driver: Driver<'_>, text: &str, document: Option<&Document>) -> Result<()> {
    let (tab, deadline) = (driver.tab, driver.progress.element_deadline());
    match document.filter(|_| text.lines().count() > MAX_INSERTED_LINES) {
        Some(document) => Script(tab).ask(document, InsertLines { text }, deadline.for_answer()).await.map(drop),
        None => tab.finish(deadline, tab.channel.call(InsertText { text: text.into() })).await.map(drop),
    }
}

/// Enters text wherever the focus is. The page draws a frame before each key, so that a row of one-digit boxes has
/// time to move the focus on.
pub(super) async fn enter_text(driver: Driver<'_>, text: &str) -> Result<()> {
    for piece in pieces(text) {
        await_frame(driver).await?;
        enter_paced(driver, piece, None).await?;
    }
    Ok(())
}

pub(super) async fn await_frame(Driver { tab, progress }: Driver<'_>) -> Result<()> {
    let deadline = progress.element_deadline();
    Script(tab).ask(&*tab.document(deadline).await?, NextFrame {}, deadline.for_answer()).await.map(drop)
}

/// Lets the field in `document` deal with each key before the next. It stops early if no field has the focus any more.
pub(super) async fn enter_paced(driver: Driver<'_>, text: &str, document: Option<&Document>) -> Result<()> {
    let Driver { tab, progress } = driver;
    progress.touch()?;
    let (pieces, mut may_go_unheard) = (pieces(text), true);
    let mut rest = pieces.as_slice();
    while let Some((piece, later)) = rest.split_first() {
        send_piece(driver, piece, document).await?;
        rest = later;
        let Some(document) = document.filter(|_| !rest.is_empty()) else { continue };
        if Script(tab).ask(document, AfterKey {}, progress.element_deadline().for_answer()).await?
            != Answer::Given(true)
        {
            return Ok(());
        }
        // The first and the last are always real keys, which alone count as a person's gesture.
        while may_go_unheard && let Some((_, middle)) = rest.split_last() {
            let run: String = middle.iter().copied().take_while(|piece| !piece.contains(char::is_control)).collect();
            if run.is_empty() {
                break;
            }
            let typing =
                Script(tab).ask(document, TypeUnheard { text: &run }, progress.element_deadline().for_answer());
            let Answer::Given(Some(count)) = typing.await? else { return Ok(()) };
            (rest, may_go_unheard) = (rest.get(count..).unwrap_or_default(), count > 0);
        }
    }
    Ok(())
}

async fn send_piece(driver: Driver<'_>, piece: &str, document: Option<&Document>) -> Result<()> {
    let (tab, deadline) = (driver.tab, driver.progress.element_deadline());
    // As keys, a line break would submit and a tab would leave the field.
    match piece.parse::<char>() {
        Ok('\n') => {
            let event = KeyEvent { r#type: "rawKeyDown", commands: vec!["insertNewline"], ..KeyEvent::default() };
            tab.finish(deadline, tab.channel.call(event)).await.map(drop)
        }
        Ok(character) if !character.is_control() => strike(driver, &Key::of_char(character), deadline).await,
        _ => insert(driver, piece, document).await,
    }
}

/// Short text goes key by key. Long text is inserted at once up to its last visible character, and the rest goes as keys.
pub(super) fn pieces(text: &str) -> Vec<&str> {
    if text.chars().count() <= MAX_KEYED_CHARS {
        return text.split_inclusive(|_| true).collect();
    }
    let keyed_from = text.char_indices().rev().take(MAX_KEYED_CHARS).find(|(_, letter)| !letter.is_whitespace());
    let (bulk, last) = text.split_at(keyed_from.map_or(text.len(), |(at, _)| at));
    [bulk].into_iter().chain(last.split_inclusive(|_| true)).collect()
}
