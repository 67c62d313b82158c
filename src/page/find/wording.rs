//! A line of the snapshot as the text that a query is compared with. A target overlooks the same differences, in
//! `script/model/wording.js`, and both are tested with one list of examples.

use std::ops::Range;

use unicode_normalization::char::decompose_compatible;

use super::line::{Line, Span, SpanKind};

/// The longest escape that the snapshot writes for a letter, such as `\u005f`.
const LONGEST_ESCAPE: usize = 6;

/// Which parts of the line are compared.
#[derive(Clone, Copy)]
pub enum Parts {
    /// What a person reads, with this between a row's cells.
    Words { between_cells: char },
    /// Roles and states as well.
    Notation,
    /// Ids too.
    All,
}

/// Which differences count.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Exact,
    /// Not case, accents, or the shape of quotes and dashes.
    Folded,
    /// Nor spaces, unless they keep two numbers apart.
    Squeezed,
}

pub struct Wording {
    pub text: String,
    /// For each byte of the text, where in the line it comes from.
    origins: Vec<usize>,
    strictness: Strictness,
    /// What goes before the next letter.
    gap: Option<char>,
}

impl Wording {
    pub fn of_query(query: &str, strictness: Strictness) -> Self {
        let mut wording = Self::new(strictness);
        wording.add_all(&query.replace("~~", ""), 0);
        wording
    }

    pub fn of_line(line: &Line, parts: Parts, strictness: Strictness) -> Self {
        let mut wording = Self::new(strictness);
        for span in &line.spans {
            let written = &line.text[span.range.clone()];
            match (parts, &span.kind) {
                (Parts::Words { between_cells }, _) => wording.add_words(span, written, between_cells),
                (Parts::Notation, SpanKind::Number) => {}
                _ => wording.add_all(written, span.range.start),
            }
        }
        wording
    }

    /// The part of the line that a part of the text, which is not empty, comes from.
    pub fn origin(&self, part: Range<usize>, line: &str) -> Range<usize> {
        self.origins[part.start]..line.ceil_char_boundary(self.origins[part.end - 1] + 1)
    }

    fn new(strictness: Strictness) -> Self {
        Self { text: String::new(), origins: Vec::new(), strictness, gap: None }
    }

    fn add_words(&mut self, span: &Span, written: &str, between_cells: char) {
        let start = span.range.start;
        let read = match &span.kind {
            SpanKind::Text => written,
            SpanKind::Escaped(read) => read,
            SpanKind::Quoted(read) => {
                // The name of a control in brackets follows the bracket at once.
                if !self.text.ends_with('(') {
                    self.add(' ', start);
                }
                read
            }
            SpanKind::Bar => return self.gap = Some(between_cells),
            SpanKind::Gap => return self.add(' ', start),
            SpanKind::Mark | SpanKind::Number => return,
        };
        // What is written is what is read, with quotes and escapes among its letters.
        let mut next = 0;
        for (at, letter) in read.char_indices() {
            let ahead = &written[next..written.ceil_char_boundary(next + LONGEST_ESCAPE + 1)];
            let found = ahead.find(letter).map(|skipped| next + skipped);
            let origin =
                start + found.unwrap_or(written.floor_char_boundary(next.min(written.len().saturating_sub(1))));
            next = found.map_or(next, |found| found + letter.len_utf8());
            match letter {
                '\n' if between_cells == '\n' => self.gap = Some('\n'),
                '~' if is_strike_mark(&read[..at], &read[at..]) => {}
                _ => self.add(letter, origin),
            }
        }
    }

    fn add_all(&mut self, text: &str, start: usize) {
        text.char_indices().for_each(|(at, letter)| self.add(letter, start + at));
    }

    fn add(&mut self, letter: char, origin: usize) {
        match letter {
            _ if letter.is_whitespace() => self.gap = self.gap.or(Some(' ')),
            _ if self.strictness == Strictness::Exact => self.push(letter, origin),
            _ if letter.is_ascii() => self.push(letter.to_ascii_lowercase(), origin),
            '‘' | '’' | 'ʼ' => self.push('\'', origin),
            '“' | '”' | '„' => self.push('"', origin),
            '‐'..='―' | '−' => self.push('-', origin),
            '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            // Kana and Hangul would fall into parts that are other letters.
            '\u{3040}'..='\u{d7ff}' => self.push(letter, origin),
            _ => decompose_compatible(letter, |part| {
                let unaccented = part.to_lowercase().filter(|it| !('\u{300}'..='\u{36f}').contains(it));
                unaccented.for_each(|it| self.push(if it == 'ς' { 'σ' } else { it }, origin));
            }),
        }
    }

    fn push(&mut self, letter: char, origin: usize) {
        if let Some(gap) = self.gap.take().filter(|_| !self.text.is_empty()) {
            let parts_numbers = letter.is_ascii_digit() && self.text.ends_with(|last: char| last.is_ascii_digit());
            if self.strictness != Strictness::Squeezed || gap != ' ' || parts_numbers {
                self.text.push(gap);
            }
        }
        self.text.push(letter);
        self.origins.resize(self.text.len(), origin);
    }
}

fn is_strike_mark(before: &str, rest: &str) -> bool {
    rest.starts_with("~~") || (rest.starts_with('~') && before.ends_with('~'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::line::samples::*, *};

    #[test]
    fn only_what_a_person_reads_is_left() {
        let states = [json!({ "mark": " value=" }), json!({ "quoted": "a\nb" }), json!({ "mark": r#" hint="q""# })];
        let terms = control(8, "link", "terms", &[json!({ "mark": " current" })]);
        let escaped = |written: &str, read: &str| json!({ "escaped": [written, read] });
        for (line, written, words) in [
            (
                line(json!([text("See the"), gap(), terms, text(". Or ("), control(9, "link", "not", &[]), text(")")])),
                r#"See the [el_8] link "terms" current. Or ([el_9] link "not")"#,
                "See the terms. Or (not)",
            ),
            (
                line(json!([control(5, "textbox", r#"Say "hi""#, &states), escaped(r" \required", " required")])),
                r#"[el_5] textbox "Say \"hi\"" value="a\nb" hint="q" \required"#,
                r#"Say "hi" a b required"#,
            ),
            (
                row(&[escaped(r"a \| b", "a | b"), control(7, "button", "x|[el_1]", &[])]),
                r#"| a \| b | [el_7] button "x|[el\u005f1]" |"#,
                "a | b/x|[el_1]",
            ),
            (line(json!([{ "mark": "## " }, text("Was ~~€80~~")])), "## Was ~~€80~~", "Was €80"),
        ] {
            assert_eq!(line.text, written);
            assert_eq!(Wording::of_line(&line, Parts::Words { between_cells: '/' }, Strictness::Exact).text, words);
        }
    }
}
