//! A line of the snapshot as the text that a query is compared with.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use unicode_normalization::char::decompose_compatible;

use super::notation::{cell_bars, fixed_regex, heading, seen_strings, tokens};

/// Their numbers would be matched by a search for a number.
static COUNTERS: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"\[el_[0-9]+!?\] | rows=[-0-9/~?]+"));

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

    pub fn of_line(line: &str, parts: Parts, strictness: Strictness) -> Self {
        let mut wording = Self::new(strictness);
        match parts {
            Parts::Words { between_cells } => wording.add_words(line, between_cells),
            Parts::Notation => {
                let mut from = 0;
                for counter in COUNTERS.find_iter(line) {
                    wording.add_all(&line[from..counter.start()], from);
                    from = counter.end();
                }
                wording.add_all(&line[from..], from);
            }
            Parts::All => wording.add_all(line, 0),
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

    fn add_words(&mut self, line: &str, between_cells: char) {
        let content = heading(line).map(|(_, text)| text).or(line.strip_prefix("- ")).unwrap_or(line);
        let (mut from, bars) = (line.len() - content.len(), cell_bars(line));
        for token in tokens(line).chain(std::iter::once(line.len()..line.len())) {
            let text = &line[from..token.start];
            for (at, letter) in text.char_indices() {
                let (before, rest) = text.split_at(at);
                let is_escape = letter == '\\'
                    && (before.trim_start().is_empty() || rest.starts_with(r"\|") || before.ends_with("[el"));
                match letter {
                    '|' if bars.binary_search(&(from + at)).is_ok() => self.gap = Some(between_cells),
                    _ if is_escape || is_strike_mark(before, rest) => {}
                    _ => self.add(letter, from + at),
                }
            }
            for string in seen_strings(&line[token.clone()]) {
                let start = token.start + string.start;
                self.add_json(&line[start..token.start + string.end], start, between_cells);
            }
            from = token.end;
        }
    }

    fn add_json(&mut self, string: &str, start: usize, between_lines: char) {
        // The name of a control in brackets follows the bracket at once.
        if !self.text.ends_with('(') {
            self.add(' ', start);
        }
        let mut letters = string.char_indices();
        while let Some((at, letter)) = letters.next() {
            let letter = match letter {
                '\\' => match letters.next().map_or(' ', |(_, escaped)| escaped) {
                    'u' => {
                        let digits: String = letters.by_ref().take(4).map(|(_, digit)| digit).collect();
                        u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or(' ')
                    }
                    'n' if between_lines == '\n' => {
                        self.gap = Some('\n');
                        continue;
                    }
                    'n' | 't' | 'r' => ' ',
                    escaped => escaped,
                },
                '~' if is_strike_mark(&string[..at], &string[at..]) => continue,
                _ => letter,
            };
            self.add(letter, start + at);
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
    use super::*;

    #[test]
    fn only_what_a_person_reads_is_left() {
        for (line, words) in [
            (r#"See the [el_8] link "terms" current. Or ([el_9] link "not")"#, "See the terms. Or (not)"),
            (
                r#"[el_5] textbox "Say \"hi\"" value="a\nb" hint="q" required \required now"#,
                r#"Say "hi" a b required now"#,
            ),
            (r#"| a \| b | | [el_7] button "x|y" disabled |"#, "a | b/x|y"),
            (r#"## Was ~~€80~~ img "Logo" [el\_1]"#, "Was €80 Logo [el_1]"),
            (r#"[el_2!] grid "Orders" scrollable rows=1-20/?"#, "Orders"),
            (r"\# C:\dir", r"# C:\dir"),
        ] {
            assert_eq!(Wording::of_line(line, Parts::Words { between_cells: '/' }, Strictness::Exact).text, words);
        }
    }
}
