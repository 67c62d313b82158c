//! Undoes the escapes of URLs, JSON, JavaScript and HTML, which write a character with other letters than its own.

use std::ops::Range;

const ENTITIES: [(&str, char); 6] =
    [("amp;", '&'), ("lt;", '<'), ("gt;", '>'), ("quot;", '"'), ("apos;", '\''), ("nbsp;", ' ')];
const MAX_ENTITY_DIGITS: usize = 8;

/// None if the text has no escapes.
pub fn unescape(text: &str) -> Option<String> {
    let (mut plain, mut copied) = (String::new(), 0);
    for (place, character) in escapes(text) {
        plain.push_str(&text[copied..place.start]);
        plain.push(character);
        copied = place.end;
    }
    (copied > 0).then(|| plain + &text[copied..])
}

/// Turns places in the unescaped text into places in `text`.
pub fn move_to_escaped(text: &str, places: &mut [Range<usize>]) {
    let mut offsets: Vec<_> = places.iter_mut().flat_map(|place| [&mut place.start, &mut place.end]).collect();
    offsets.sort_unstable();
    let (mut escapes, mut saved) = (escapes(text).peekable(), 0);
    for offset in offsets {
        while let Some((place, character)) = escapes.next_if(|(place, _)| place.start - saved < *offset) {
            saved += place.len() - character.len_utf8();
        }
        *offset += saved;
    }
}

fn escapes(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let (bytes, mut from) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = from + memchr::memchr3(b'%', b'\\', b'&', &bytes[from..])?;
            from = start + 1;
            if let Some((character, length)) = character_at(&bytes[start..]) {
                from = start + length;
                return Some((start..from, character));
            }
        }
    })
}

/// The character that the escapes at the start stand for, and their length. It may take several: UTF-8 or UTF-16.
fn character_at(text: &[u8]) -> Option<(char, usize)> {
    let (first, mut length) = code_at(text)?;
    let first_length = length;
    let mut next = || code_at(&text[length..]).map(|(code, more)| (length += more, code).1);
    let joined = match first {
        0xC2..=0xF4 => {
            let count = (first as u8).leading_ones() - 1;
            let rest = (0..count).map(|_| u8::try_from(next()?).ok());
            let bytes: Option<Vec<u8>> = [Some(first as u8)].into_iter().chain(rest).collect();
            bytes.and_then(|bytes| str::from_utf8(&bytes).ok()?.chars().next())
        }
        0xD800..=0xDBFF => next().and_then(|low| char::decode_utf16([first as u16, low.try_into().ok()?]).next()?.ok()),
        _ => None,
    };
    joined.map(|character| (character, length)).or(char::from_u32(first).map(|character| (character, first_length)))
}

/// An escape may give the sign that begins another, as in `%2540` and `&amp;lt;`.
fn code_at(text: &[u8]) -> Option<(u32, usize)> {
    let (mut code, mut length) = (u32::from(*text.first()?), 1);
    while let Some((inner, more)) = after_sign(code, &text[length..]) {
        (code, length) = (inner, length + more);
    }
    (length > 1).then_some((code, length))
}

fn after_sign(sign: u32, rest: &[u8]) -> Option<(u32, usize)> {
    let number = |digits: Range<usize>, radix| {
        let mut digits = rest.get(digits).filter(|digits| !digits.is_empty())?.iter();
        digits.try_fold(0, |sum: u32, digit| Some(sum * radix + char::from(*digit).to_digit(radix)?))
    };
    let entity_number = |from, radix| {
        let end = rest.iter().take(from + MAX_ENTITY_DIGITS + 1).position(|byte| *byte == b';')?;
        Some((number(from..end, radix)?, end + 1))
    };
    match (u8::try_from(sign).ok()?, rest) {
        (b'%' | b'\\', [b'u', ..]) => Some((number(1..5, 16)?, 5)),
        (b'%', _) => Some((number(0..2, 16)?, 2)),
        (b'\\', [b'x', ..]) => Some((number(1..3, 16)?, 3)),
        (b'\\', [b'n' | b'r' | b't', ..]) => Some((' '.into(), 1)),
        (b'&', [b'#', b'x' | b'X', ..]) => entity_number(2, 16),
        (b'&', [b'#', ..]) => entity_number(1, 10),
        (b'&', _) => {
            let (name, character) = ENTITIES.into_iter().find(|(name, _)| rest.starts_with(name.as_bytes()))?;
            Some((character.into(), name.len()))
        }
        _ => None,
    }
}
