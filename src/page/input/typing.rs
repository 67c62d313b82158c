//! Types to whatever has the focus, as a person at the keyboard does: a line break is Enter, and a tab is Tab.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::{keyboard, keys::Chord};
use crate::{
    contract::{Code, Effect, Error, Result, quote},
    page::{
        deadline::{Deadline, Mark},
        script::pointer::{Focused, KeyTaker, LookAtFocus},
        tab::{Document, Driver, Script, frames, loads, settling},
    },
};

/// Of a longer line, a field gets all but the last character at once.
const MAX_KEYED_LINE_CHARS: usize = 80;
/// No key is sent later than this.
const TYPING_LIMIT: Duration = Duration::from_secs(120);

/// Returns a remark when the text may not have done what the caller expects.
pub async fn to_focus(driver: Driver<'_>, text: &str) -> Result<Option<String>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut document, Focused { mut taker, .. }) = look(driver, None).await?;
    let (mut rest, mut tally) = (text.as_str(), Tally::default());
    let (limit, mut begins_entry) = (Deadline::after(TYPING_LIMIT), true);
    while let Some(first) = rest.chars().next() {
        let sent = text.len() - rest.len();
        let stopped = |reason: &str| not_typed(driver, text[..sent].chars().count(), reason);
        match taker {
            _ if limit.has_passed() => return Err(stopped("that took two minutes")),
            // These two also move the focus, and press what has it.
            _ if matches!(first, '\n' | '\t') => {}
            KeyTaker::Readonly => return Err(stopped("the field that has the focus is read-only")),
            KeyTaker::Nothing | KeyTaker::Frame => {
                return Err(stopped("nothing that takes text has the focus. Click a field first, or use fill"));
            }
            _ => {}
        }
        document.acted_in.store(true, Ordering::Relaxed);
        let since = Mark::now();
        rest = send_next(driver, rest, taker, &document).await?;
        // A grid opens its editor on an entry's first key, maybe after loading it, and closes it on Enter or Tab. A key
        // that came in between would start the entry again.
        if first.is_control() && !rest.is_empty() || begins_entry && !taker.is_field() {
            settling::settle(driver, since, driver.progress.navigation_deadline()).await?;
        }
        begins_entry = first.is_control();
        let focused;
        (document, focused) = look(driver, Some((document, since.epoch_ms))).await?;
        if !first.is_control() {
            if let Some(held) = focused.opened_with.as_deref().filter(|held| has_other_text(held, first)) {
                let reason = format!("the key opened a field that holds {}. Use fill to replace that", quote(held));
                return Err(not_typed(driver, text[..sent].chars().count() + 1, &reason));
            }
            tally.add(taker, &focused);
        }
        taker = focused.taker;
    }
    tally.verdict()
}

/// Sends one key, or most of a long line. Returns what is left.
async fn send_next<'t>(driver: Driver<'_>, text: &'t str, taker: KeyTaker, document: &Document) -> Result<&'t str> {
    let line = text.split(char::is_control).next().unwrap_or_default();
    let is_long = line.chars().nth(MAX_KEYED_LINE_CHARS).is_some();
    if let Some((last, _)) = line.char_indices().next_back()
        && is_long
        && matches!(taker, KeyTaker::Field | KeyTaker::Editor)
    {
        driver.progress.touch()?;
        return keyboard::insert(driver, &text[..last], Some(document)).await.map(|()| &text[last..]);
    }
    let mut characters = text.chars();
    if let Some(character) = characters.next() {
        keyboard::press(driver, &Chord::for_character(character)).await?;
    }
    Ok(characters.as_str())
}

/// What has the focus, once the document that got the latest key has dealt with that.
async fn look(driver: Driver<'_>, latest: Option<(Arc<Document>, i64)>) -> Result<(Arc<Document>, Focused)> {
    let (script, deadline) = (Script(driver.tab), driver.progress.element_deadline());
    let mut refused = false;
    if let Some((document, since)) = latest
        && let Some(focused) =
            script.ask(&document, LookAtFocus { since: Some(since) }, deadline.for_answer()).await?.unless_gone()
    {
        if focused.taker.is_field() || focused.taker == KeyTaker::Keys {
            return Ok((document, focused));
        }
        refused = focused.refused;
    }
    loads::wait_until_ready(driver).await?;
    let deadline = driver.progress.element_deadline();
    let document = frames::focused_document(driver.tab, deadline).await?;
    let focused = script.ask(&document, LookAtFocus { since: None }, deadline.for_answer()).await?.unless_gone();
    Ok((document, Focused { taker: focused.map_or(KeyTaker::Nothing, |it| it.taker), refused, opened_with: None }))
}

fn not_typed(driver: Driver<'_>, sent: usize, reason: &str) -> Error {
    Code::ElementNotEditable.because(match driver.progress.effect() {
        Effect::Started if sent > 0 => format!("Typing stopped after {sent} characters: {reason}."),
        _ => format!("Nothing was typed: {reason}."),
    })
}

/// Some grids put the key that opens an editor after the cell's old text, and some drop it.
fn has_other_text(held: &str, key: char) -> bool {
    let letters: String = held.chars().filter(|letter| letter.is_alphanumeric()).collect();
    !letters.is_empty() && letters.to_lowercase() != key.to_lowercase().to_string()
}

/// What became of the characters that were sent.
#[derive(Default)]
struct Tally {
    taken: usize,
    refused: usize,
    /// These went to no field.
    stray: usize,
}

impl Tally {
    fn add(&mut self, before: KeyTaker, after: &Focused) {
        if after.refused {
            self.refused += 1;
        // A key that opens an editor, as in a grid, has found its field.
        } else if before.is_field() || after.taker.is_field() && after.opened_with.as_deref() != Some("") {
            self.taken += 1;
        } else {
            self.stray += 1;
        }
    }

    fn verdict(self) -> Result<Option<String>> {
        match self {
            Self { refused: 0, stray: 0, .. } => Ok(None),
            Self { refused: 0, stray, .. } => Ok(Some(format!(
                "No field had the focus for {stray} of the characters. The page got them as key presses."
            ))),
            Self { taken: 0, .. } => Err(Code::ElementNotEditable
                .because("The field that has the focus rejected the text. It may be full, or want another format.")),
            _ => Ok(Some("The field left out part of the text, or had filled that in itself. Check it.".into())),
        }
    }
}
