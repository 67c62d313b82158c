//! One value, and where a text holds it.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::spelling::spellings;

pub const REDACTED: &str = "[redacted]";
const ELLIPSES: [&str; 2] = ["…", r"\u2026"];
/// Less of a value than this, beside a cut, cannot be told from ordinary text.
const SHORTEST_PART: usize = 4;

/// How readily a value could be taken for other text.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It is found anywhere, in any letter case, and also where a cut has left only its start or its end.
    Distinctive,
    /// It could be a word or a number of the page, so it is found only as a whole one.
    Plain,
    /// It is not looked for, since most pages hold it by chance.
    Tiny,
}

impl Kind {
    pub fn of(value: &str) -> Self {
        let value = value.trim();
        let is_plain = value.chars().all(char::is_alphabetic) || value.chars().all(char::is_numeric);
        match value.chars().count() {
            0..3 => Self::Tiny,
            3..6 => Self::Plain,
            6..12 if is_plain => Self::Plain,
            _ => Self::Distinctive,
        }
    }
}

#[derive(Clone)]
pub struct ValuePattern {
    pattern: Regex,
    kind: Kind,
}

impl ValuePattern {
    pub fn new(value: &str, kind: Kind) -> Result<Self, regex::Error> {
        let letters = spellings(value);
        // Pages set long numbers in groups, and codes in a box for each digit.
        let is_long_number = letters.len() >= 6 && value.chars().all(|it| it.is_ascii_digit());
        let mut forms = vec![letters.join(if is_long_number { r"[\s-]*" } else { "" })];
        if kind == Kind::Distinctive && letters.len() > SHORTEST_PART {
            let cut = ELLIPSES.map(regex::escape).join("|");
            let any_of = |letters: &[String]| letters.iter().map(|it| format!("(?:{it})?")).collect::<String>();
            let (head, after_head) = letters.split_at(SHORTEST_PART);
            let (before_tail, tail) = letters.split_at(letters.len() - SHORTEST_PART);
            forms.push(format!(r"{}{}\\*(?:{cut})", head.concat(), any_of(after_head)));
            forms.push(format!("(?:{cut}){}{}", any_of(before_tail), tail.concat()));
        }
        let pattern = RegexBuilder::new(&forms.join("|")).case_insensitive(kind == Kind::Distinctive).build()?;
        Ok(Self { pattern, kind })
    }

    pub fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let (mut places, mut from) = (Vec::new(), 0);
        while let Some(found) = self.pattern.find_at(text, from).filter(|found| !found.is_empty()) {
            // The ellipsis after a start stays, since the value's end may follow it.
            let head = ELLIPSES.iter().find_map(|cut| found.as_str().strip_suffix(cut)).filter(|it| !it.is_empty());
            let own = head.unwrap_or(found.as_str());
            // An odd backslash at the end may escape what follows it.
            let odd = (own.len() - own.trim_end_matches('\\').len()) % 2;
            let place = found.start()..found.start() + own.len() - odd;
            from = found.start() + own.len();
            if self.kind == Kind::Distinctive || stands_alone(text, &place) {
                places.push(place);
            }
        }
        places
    }
}

/// Whether it is no part of a longer word, a longer number or an element's id.
fn stands_alone(text: &str, place: &Range<usize>) -> bool {
    let (before, own, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    // Scripts without letter case, such as Japanese, set no space around a word.
    let has_case = |letter: char| letter.is_lowercase() || letter.is_uppercase();
    let joins = |pair: Option<(char, char)>| {
        pair.is_some_and(|(a, b)| has_case(a) && has_case(b) || a.is_numeric() && b.is_numeric())
    };
    let follows_escape =
        matches!(before.as_bytes(), [.., b'%', _, _] | [.., b'%', b'2', b'5', _, _] | [.., b'\\', b'n' | b'r' | b't'])
            || matches!(before.as_bytes(), [.., b'\\', b'u', _, _, _, _] | [.., b'\\', b'x', _, _]);
    (follows_escape || !joins(before.chars().next_back().zip(own.chars().next())))
        && !joins(own.chars().next_back().zip(after.chars().next()))
        && !before.ends_with("el_")
}
