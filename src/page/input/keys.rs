//! The keys of a US layout, and the names that callers give them.

use std::{str::FromStr, time::Duration};

use serde::Deserialize;
use utoipa::ToSchema;

use crate::{cdp::commands::KeyEvent, contract::quote, page::tab::HistoryMove};

const NAMED_KEYS: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["return", "linefeed"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option"]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &["prior"]),
    ("PageDown", 34, &["next"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command", "super", "win"]),
    ("ContextMenu", 93, &["menu"]),
    ("Pause", 19, &[]),
    ("PrintScreen", 44, &["print"]),
    ("NumLock", 144, &[]),
    ("ScrollLock", 145, &[]),
];
/// Each key's plain and shifted character, its code, and its Windows key code.
const PUNCTUATION: &[(char, char, &str, u32)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
/// What X11, and so xdotool, calls the characters that are not named as their keys are.
const X11_NAMES: &str = "!exclam \"quotedbl #numbersign $dollar %percent &ampersand 'apostrophe (parenleft )parenright \
    *asterisk *multiply +plus +add -subtract .decimal /divide :colon <less >greater ?question @at ^asciicircum \
    _underscore `grave {braceleft |bar }braceright ~asciitilde";
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ToSchema, strum::EnumString, strum::Display)]
#[strum(ascii_case_insensitive)]
pub enum Modifier {
    #[strum(to_string = "Alt", serialize = "option")]
    Alt = 1,
    #[serde(alias = "Ctrl", alias = "ctrl")]
    #[strum(to_string = "Control", serialize = "ctrl", serialize = "ControlOrMeta")]
    Control = 2,
    #[serde(alias = "Cmd", alias = "cmd")]
    #[strum(to_string = "Meta", serialize = "cmd", serialize = "command", serialize = "super", serialize = "win")]
    Meta = 4,
    Shift = 8,
}

impl Modifier {
    pub(super) fn mask(modifiers: &[Self]) -> u8 {
        modifiers.iter().fold(0, |mask, &modifier| mask | modifier as u8)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Key {
    name: String,
    code: String,
    number: u32,
    text: String,
    shifted: bool,
}

impl Key {
    pub fn of_char(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let digit = character.to_digit(10).or_else(|| SHIFTED_DIGITS.find(character).and_then(|at| at.try_into().ok()));
        let mark = PUNCTUATION.iter().find(|(plain, shifted, ..)| character == *plain || character == *shifted);
        let (code, number, shifted) = match (digit, mark) {
            _ if upper.is_ascii_uppercase() => (format!("Key{upper}"), upper.into(), character == upper),
            (Some(digit), _) => (format!("Digit{digit}"), 48 + digit, !character.is_ascii_digit()),
            (_, Some(&(plain, _, code, number))) => (code.into(), number, character != plain),
            _ => (String::new(), 0, false),
        };
        Self { name: character.into(), code, number, text: character.into(), shifted }
    }

    pub fn named(name: &str) -> Option<Self> {
        let lowered = without_place(name).to_ascii_lowercase().replace(['_', ' '], "");
        let by_x11_name = X11_NAMES.split_ascii_whitespace().find(|entry| entry[1..] == lowered);
        let single = |text: &str| text.parse().ok().map(Self::of_char);
        let function = lowered.strip_prefix('f').and_then(|number| number.parse::<u32>().ok());
        let plain = |name: String, number| {
            let (text, side) = (if number == 13 { "\r" } else { "" }, name.parse::<Modifier>().map_or("", |_| "Left"));
            Self { code: format!("{name}{side}"), name, number, text: text.into(), shifted: false }
        };
        let known = NAMED_KEYS
            .iter()
            .find(|(key, _, aliases)| key.eq_ignore_ascii_case(&lowered) || aliases.contains(&&*lowered));
        let by_code = PUNCTUATION.iter().find(|(.., code, _)| code.eq_ignore_ascii_case(&lowered));
        single(without_place(name))
            .or_else(|| single(&by_x11_name?[..1]))
            .or_else(|| known.map(|&(name, number, _)| plain(name.into(), number)))
            .or_else(|| function.filter(|number| (1..=24).contains(number)).map(|n| plain(format!("F{n}"), 111 + n)))
            .or_else(|| by_code.map(|&(character, ..)| Self::of_char(character)))
            .or_else(|| single(lowered.strip_prefix("key").or(lowered.strip_prefix("digit"))?))
    }

    pub fn event(&self, r#type: &'static str, modifiers: u8) -> KeyEvent {
        KeyEvent {
            r#type,
            modifiers: modifiers | if self.shifted { Modifier::Shift as u8 } else { 0 },
            key: self.name.clone(),
            code: self.code.clone(),
            windows_virtual_key_code: self.number,
            ..KeyEvent::default()
        }
    }

    pub fn down(&self, modifiers: u8) -> KeyEvent {
        let is_shortcut = modifiers & !(Modifier::Shift as u8) != 0;
        if is_shortcut || self.text.is_empty() {
            return KeyEvent { commands: self.editing_command(modifiers), ..self.event("rawKeyDown", modifiers) };
        }
        KeyEvent { text: self.text.clone(), unmodified_text: self.text.clone(), ..self.event("keyDown", modifiers) }
    }

    /// Makes the common shortcuts work with Control and with Meta, whatever system the browser runs on.
    fn editing_command(&self, modifiers: u8) -> Vec<&'static str> {
        let is_command_key = modifiers == Modifier::Control as u8 || modifiers == Modifier::Meta as u8;
        let commands = [("a", "selectAll"), ("c", "copy"), ("x", "cut"), ("z", "undo"), ("y", "redo")];
        commands
            .into_iter()
            .filter(|(key, _)| is_command_key && *key == self.name)
            .map(|(_, command)| command)
            .collect()
    }
}

/// X11 tells the keypad's keys and the left and right modifiers apart, as in `KP_Enter` and `Control_L`.
fn without_place(name: &str) -> &str {
    let name = ["KP_", "kp_"].iter().find_map(|keypad| name.strip_prefix(keypad)).unwrap_or(name);
    ["_L", "_R", "_l", "_r"].iter().find_map(|side| name.strip_suffix(side)).unwrap_or(name)
}

/// A key with the modifiers held for it, such as `Control+a`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    pub(super) modifiers: Vec<Modifier>,
    pub(super) key: Key,
    /// How long the key stays down.
    pub(super) hold: Duration,
}

impl Chord {
    pub fn held_for(self, hold: Duration) -> Self {
        Self { hold, ..self }
    }

    /// What a browser does for it, unless the page takes it.
    pub fn history_move(&self) -> Option<HistoryMove> {
        let held: Vec<_> = self.modifiers.iter().filter(|it| **it != Modifier::Shift).collect();
        match (&held[..], self.key.name.as_str()) {
            ([Modifier::Alt], "ArrowLeft") if self.modifiers.len() == 1 => Some(HistoryMove::Back),
            ([Modifier::Alt], "ArrowRight") if self.modifiers.len() == 1 => Some(HistoryMove::Forward),
            ([] | [Modifier::Control], "F5") | ([Modifier::Control | Modifier::Meta], "r" | "R") => {
                Some(HistoryMove::Reload)
            }
            _ => None,
        }
    }

    pub fn gives_character(&self) -> bool {
        self.key.name.chars().count() == 1 && self.modifiers.iter().all(|held| *held == Modifier::Shift)
    }

    /// Whether it is the key of this name, with whatever modifiers.
    pub fn is_key(&self, name: &str) -> bool {
        self.key.name == name
    }

    /// What a person presses for a character. A remote screen needs Shift as a key of its own.
    pub(super) fn for_character(character: char) -> Self {
        let named = match character {
            '\n' => Key::named("Enter"),
            '\t' => Key::named("Tab"),
            _ => None,
        };
        let key = named.unwrap_or_else(|| Key::of_char(character));
        Self { modifiers: key.shifted.then_some(Modifier::Shift).into_iter().collect(), key, hold: Duration::ZERO }
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = || format!("{} is not a key. Write it like Enter, ArrowDown, F5, a or Control+a.", quote(text));
        let mut rest = if text == " " { text } else { text.trim() };
        let mut modifiers = Vec::new();
        while let Some((modifier, after)) = rest.split_once('+').filter(|(before, _)| !before.is_empty()) {
            modifiers.push(without_place(modifier.trim()).parse().map_err(|_| unknown())?);
            rest = after.trim();
        }
        let mut key = Key::named(rest).ok_or_else(unknown)?;
        // "Control+A" means the A key, not Control+Shift+a.
        if let Ok(letter @ ('a'..='z' | 'A'..='Z')) = key.name.parse::<char>()
            && !modifiers.is_empty()
        {
            let is_shifted = modifiers.contains(&Modifier::Shift);
            key = Key::of_char(if is_shifted { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() });
        }
        Ok(Self { modifiers, key, hold: Duration::ZERO })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> (u8, String, String) {
        let chord: Chord = text.parse().unwrap();
        (Modifier::mask(&chord.modifiers), chord.key.name, chord.key.code)
    }

    #[test]
    fn chords_are_read_as_people_write_them() {
        for (text, mask, name, code) in [
            ("enter", 0, "Enter", "Enter"),
            (" Ctrl + A ", 2, "a", "KeyA"),
            ("Control+Shift+z", 10, "Z", "KeyZ"),
            ("Control++", 2, "+", "Equal"),
            ("+", 0, "+", "Equal"),
            ("Space", 0, " ", "Space"),
            ("page down", 0, "PageDown", "PageDown"),
            ("f5", 0, "F5", "F5"),
            ("Shift", 0, "Shift", "ShiftLeft"),
            ("é", 0, "é", ""),
            ("Control_L+plus", 2, "+", "Equal"),
            ("super+KP_Enter", 4, "Enter", "Enter"),
            ("KP_7", 0, "7", "Digit7"),
            ("Prior", 0, "PageUp", "PageUp"),
        ] {
            assert_eq!(parsed(text), (mask, name.into(), code.into()), "{text}");
        }
        for text in ["", "Control+", "Hyper+a", "hello", "F99"] {
            assert!(text.parse::<Chord>().is_err(), "{text}");
        }
    }
}
