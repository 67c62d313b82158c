//! One value, and where a text holds its letters. Digits count as letters here, and all else but spaces as signs.

use std::ops::Range;

use super::kind::Kind;

const CUTS: [&str; 3] = ["…", r"\u2026", "..."];
/// Less of a value than this, beside a cut, cannot be told from ordinary text.
const SHORTEST_PART: usize = 4;
/// A plain value of fewer characters is not looked for across spaces, where it would join unrelated words or numbers.
const SHORTEST_SPACED: usize = 6;
/// They end a string or a cell, so a value goes on past one only if it holds one itself.
const DIVIDERS: &str = "\"|,";
/// Markdown's emphasis and escapes, and the characters that only say where a line may break.
const MARKS: &str = "*_~`\\\u{ad}\u{200b}";
/// Between two letters: the signs that a format may add, and how many it may make of each that the value has.
const ADDED_SIGNS: usize = 6;
const SIGNS_PER_OWN: usize = 4;
const MAX_MARKUP_BYTES: usize = 500;
const MAX_BYTES_BEFORE_CUT: usize = 24;

pub struct ValuePattern {
    kind: Kind,
    /// What a text must have, in this order: the value's letters, and its signs too unless the letters alone tell it
    /// from other text. So `Password!` does not hide the word.
    parts: Vec<char>,
    /// What the value has before its first part and after its last. It goes too where the text has it.
    edges: [String; 2],
    signs: Vec<char>,
    max_signs_in_gap: usize,
    spans_spaces: bool,
}

impl ValuePattern {
    /// None for a blank value.
    pub fn new(value: &str, kind: Kind) -> Option<Self> {
        let value = value.trim();
        let letters: String = value.chars().filter(|it| it.is_alphanumeric()).collect();
        let needs_signs = Kind::of(&letters) != Kind::Distinctive;
        let is_part = |it: char| it.is_alphanumeric() || needs_signs && !it.is_whitespace();
        let edges = [value.split(is_part).next()?.into(), value.rsplit(is_part).next()?.into()];
        let longest_run = value.split(char::is_alphanumeric).map(|signs| signs.chars().count()).max()?;
        let pattern = Self {
            kind,
            parts: value.chars().filter(|it| is_part(*it)).map(|it| folded(it, kind)).collect(),
            edges,
            signs: value.chars().filter(|it| !it.is_alphanumeric()).collect(),
            max_signs_in_gap: ADDED_SIGNS + SIGNS_PER_OWN * longest_run,
            spans_spaces: value.chars().count() >= SHORTEST_SPACED || value.contains(char::is_whitespace),
        };
        (!pattern.parts.is_empty()).then_some(pattern)
    }

    pub fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let (mut places, mut from) = (Vec::new(), 0);
        for start in self.starts_in(text) {
            if start < from {
                continue;
            }
            let (count, end) = self.follow(text, start, &self.parts);
            let end = match self.kind {
                Kind::Distinctive if count == self.parts.len() => Some(self.past_edge(text, end)),
                Kind::Distinctive if count >= SHORTEST_PART => self.next_cut(text, end),
                _ => Some(end).filter(|end| count == self.parts.len() && stands_alone(text, start..*end)),
            };
            if let Some(end) = end {
                places.push(self.before_edge(text, start)..end);
                from = end;
            }
        }
        if self.kind == Kind::Distinctive {
            places.extend(ends_of_cuts(text).filter_map(|cut| self.tail_at(text, cut)));
        }
        places
    }

    /// Where its first part may be.
    fn starts_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let first = self.parts[0];
        let [own, upper, stand_in] =
            [first, first.to_uppercase().next().unwrap_or(first), if first.is_alphanumeric() { first } else { '_' }]
                .map(|it| it.encode_utf8(&mut [0; 4]).as_bytes()[0]);
        memchr::memchr3_iter(own, upper, stand_in, text.as_bytes())
    }

    /// How many of `parts` the text has from `start` on, and where the last of those ends.
    fn follow(&self, text: &str, start: usize, parts: &[char]) -> (usize, usize) {
        let first = text[start..].chars().next().filter(|found| self.is_part(*found, parts[0]));
        let Some(first) = first else { return (0, start) };
        let mut end = start + first.len_utf8();
        for (count, part) in parts.iter().enumerate().skip(1) {
            let Some(further) = self.past_part(text, end, *part) else { return (count, end) };
            end = further;
        }
        (parts.len(), end)
    }

    fn past_part(&self, text: &str, mut at: usize, part: char) -> Option<usize> {
        let mut signs = 0;
        while signs <= self.max_signs_in_gap {
            let found = text[at..].chars().next()?;
            if self.is_part(found, part) {
                return Some(at + found.len_utf8());
            }
            let markup = markup_length(&text[at..]).filter(|_| self.spans_spaces && !self.signs.contains(&found));
            at += markup.or(self.may_come_between(found).then_some(found.len_utf8()))?;
            signs += usize::from(!found.is_whitespace());
        }
        None
    }

    fn is_part(&self, found: char, part: char) -> bool {
        // The browser writes `_` for what a file's name cannot hold.
        folded(found, self.kind) == part || found == '_' && part.is_ascii_punctuation()
    }

    fn may_come_between(&self, found: char) -> bool {
        match self.kind {
            _ if found.is_alphanumeric() => false,
            _ if self.signs.contains(&found) => true,
            Kind::Distinctive => !DIVIDERS.contains(found),
            _ => MARKS.contains(found) || self.spans_spaces && (found.is_whitespace() || matches!(found, '-' | '+')),
        }
    }

    /// Where the ellipsis is that follows `at`, with only signs or half an escape before it.
    fn next_cut(&self, text: &str, at: usize) -> Option<usize> {
        let near = &text[at..text.floor_char_boundary(at + MAX_BYTES_BEFORE_CUT)];
        let between = &near[..CUTS.iter().filter_map(|cut| near.find(cut)).min()?];
        let signs = between.trim_end_matches(|it: char| it.is_ascii_alphanumeric());
        let is_beside = (signs == between || signs.ends_with(['%', '\\', '&', '#']))
            && signs.chars().all(|it| self.may_come_between(it));
        is_beside.then_some(at + between.len())
    }

    /// The end of the value, where a cut has taken its start.
    fn tail_at(&self, text: &str, cut: usize) -> Option<Range<usize>> {
        let is_gap = |it: char| self.may_come_between(it) && !self.parts.contains(&it);
        let start = cut + text[cut..].char_indices().take(self.max_signs_in_gap).find(|(_, it)| !is_gap(*it))?.0;
        let mut tails = (1..=self.parts.len().checked_sub(SHORTEST_PART)?).map(|from| &self.parts[from..]);
        tails.find_map(|tail| {
            let (count, end) = self.follow(text, start, tail);
            (count == tail.len()).then(|| cut..self.past_edge(text, end))
        })
    }

    fn before_edge(&self, text: &str, start: usize) -> usize {
        let mut before = &text[..start];
        if !self.parts[0].is_alphanumeric() {
            before = without_backslashes(before);
        }
        for sign in self.edges[0].chars().rev() {
            before = before.strip_suffix(sign).map_or(before, without_backslashes);
        }
        before.len()
    }

    fn past_edge(&self, text: &str, end: usize) -> usize {
        let mut rest = &text[end..];
        for sign in self.edges[1].chars() {
            let backslashes = rest.bytes().take(SIGNS_PER_OWN).take_while(|byte| *byte == b'\\').count();
            rest = rest[backslashes..].strip_prefix(sign).or(rest.strip_prefix(sign)).unwrap_or(rest);
        }
        text.len() - rest.len()
    }
}

fn folded(character: char, kind: Kind) -> char {
    match kind {
        Kind::Distinctive if character.is_ascii() => character.to_ascii_lowercase(),
        Kind::Distinctive => character.to_lowercase().next().unwrap_or(character),
        _ => character,
    }
}

fn without_backslashes(text: &str) -> &str {
    &text[..text.len() - text.bytes().rev().take(SIGNS_PER_OWN).take_while(|byte| *byte == b'\\').count()]
}

/// Of an HTML tag, or the address of a Markdown link, at the start. Their letters are not the text's.
fn markup_length(text: &str) -> Option<usize> {
    let closer = match text.as_bytes() {
        [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => b'>',
        [b']', b'(', ..] => b')',
        _ => return None,
    };
    let inner = &text.as_bytes()[..text.len().min(MAX_MARKUP_BYTES)];
    memchr::memchr(closer, inner).map(|end| end + 1)
}

fn ends_of_cuts(text: &str) -> impl Iterator<Item = usize> {
    CUTS.into_iter().flat_map(|cut| memchr::memmem::find_iter(text.as_bytes(), cut).map(|start| start + cut.len()))
}

/// Whether it is no part of a longer word, a longer number, a decimal or an element's id.
fn stands_alone(text: &str, place: Range<usize>) -> bool {
    let (before, own, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    !goes_on(own.chars().next(), before.chars().rev())
        && !goes_on(own.chars().next_back(), after.chars())
        && !before.ends_with("el_")
}

fn goes_on(edge: Option<char>, mut outwards: impl Iterator<Item = char>) -> bool {
    // Scripts without letter case, such as Japanese, set no space around a word.
    let has_case = |letter: char| letter.is_lowercase() || letter.is_uppercase();
    match edge.zip(outwards.next()) {
        Some((edge, '.')) => edge.is_numeric() && outwards.next().is_some_and(char::is_numeric),
        Some((edge, next)) => has_case(edge) && has_case(next) || edge.is_numeric() && next.is_numeric(),
        None => false,
    }
}
