//! The part of a line that is shown for a match.

use std::ops::Range;

use super::line::{Line, Token};

/// In bytes: a line that is shown whole, and how much of a longer one is shown on each side of the match.
const WHOLE_LINE: usize = 300;
const MARGIN: usize = 80;
/// A row's other cells say what the match is about.
const ROW_FACTOR: usize = 2;
const LONGEST_MATCH: usize = 200;
/// How far an edge moves outwards so as not to cut a word or a control.
const SLACK: usize = 40;

pub struct Passage {
    /// What says whose the passage is: a row's first cell, and the id and role of the control in which it begins.
    leads: Vec<Range<usize>>,
    part: Range<usize>,
    /// The cell of the match, in a row.
    pub cell: Option<usize>,
}

/// One for each match that the passage before does not show.
pub fn passages(line: &Line, matches: &[Range<usize>]) -> Vec<Passage> {
    if matches.is_empty() {
        return Vec::new();
    }
    let cutter = Cutter { line: &line.text, tokens: &line.tokens, bars: line.bars() };
    let mut passages: Vec<Passage> = Vec::new();
    for found in matches {
        let found = found.start..line.text.floor_char_boundary(found.end.min(found.start + LONGEST_MATCH));
        if passages.last().is_none_or(|last| found.end > last.part.end) {
            passages.push(cutter.around(found));
        }
    }
    passages
}

impl Passage {
    pub fn text(&self, line: &str) -> String {
        let (mut text, mut shown_to) = (String::new(), 0);
        for part in self.leads.iter().chain([&self.part]) {
            text.extend([if part.start > shown_to { "…" } else { "" }, &line[part.clone()]]);
            shown_to = part.end;
        }
        text + if shown_to < line.len() { "…" } else { "" }
    }

    pub fn is_whole(&self, line: &str) -> bool {
        self.part.len() == line.len()
    }
}

struct Cutter<'a> {
    line: &'a str,
    tokens: &'a [Token],
    bars: Vec<usize>,
}

impl Cutter<'_> {
    fn around(&self, found: Range<usize>) -> Passage {
        let Self { line, bars, .. } = self;
        let cell = bars.partition_point(|bar| *bar < found.start).checked_sub(1);
        let factor = if bars.is_empty() { 1 } else { ROW_FACTOR };
        if line.len() <= factor * WHOLE_LINE {
            return Passage { leads: Vec::new(), part: 0..line.len(), cell };
        }
        let start = self.start_near(line.floor_char_boundary(found.start.saturating_sub(factor * MARGIN)), found.start);
        let end = self.end_near(line.ceil_char_boundary(found.end + factor * MARGIN), found.end);
        let first_cell = bars.get(1).filter(|bar| **bar < start && **bar <= MARGIN + SLACK).map(|bar| 0..bar + 1);
        let control = self.token_around(start).map(|Token { range, role_end, .. }| {
            range.start..line.floor_char_boundary((role_end + SLACK / 2).min(start))
        });
        Passage { leads: first_cell.into_iter().chain(control).collect(), part: start..end, cell }
    }

    /// The one that a cut there would split.
    fn token_around(&self, at: usize) -> Option<&Token> {
        self.tokens.get(self.tokens.partition_point(|token| token.range.end <= at)).filter(|it| it.range.start < at)
    }

    fn token_at(&self, at: usize) -> Option<&Range<usize>> {
        self.token_around(at).map(|token| &token.range)
    }

    fn start_near(&self, at: usize, latest: usize) -> usize {
        match self.token_at(at) {
            Some(token) if at - token.start <= SLACK => token.start,
            Some(token) if token.end <= latest => token.end,
            Some(_) => at,
            None if at <= SLACK => 0,
            None => self.line[at..latest]
                .find(' ')
                .filter(|gap| *gap <= SLACK)
                .map_or(at, |gap| Some(at + gap + 1).filter(|word| self.token_at(*word).is_none()).unwrap_or(at)),
        }
    }

    fn end_near(&self, at: usize, earliest: usize) -> usize {
        match self.token_at(at) {
            Some(token) if token.end - at <= SLACK => token.end,
            Some(token) if token.start >= earliest => token.start,
            Some(_) => at,
            None if self.line.len() - at <= SLACK => self.line.len(),
            None => {
                let space = self.line[earliest..at].rfind(' ').map(|gap| earliest + gap);
                space.filter(|space| at - space <= SLACK && self.token_at(*space).is_none()).unwrap_or(at)
            }
        }
    }
}
