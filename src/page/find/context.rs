//! What stands over a line of the snapshot: containers and headings.

use super::{
    line::Line,
    wording::{Parts, Strictness, Wording},
};
use crate::contract::clip;

const MAX_PART_CHARS: usize = 60;
const MAX_PARTS: usize = 4;
/// The page's headings say nothing about what is in these.
const APART_FROM_HEADINGS: [&str; 6] =
    ["alertdialog", "banner", "complementary", "contentinfo", "dialog", "navigation"];

/// The containers and headings over the latest of a page's lines, which it is given in order.
#[derive(Default)]
pub struct Headings<'a> {
    over: Vec<&'a Line>,
    latest: Option<&'a Line>,
}

impl<'a> Headings<'a> {
    pub fn advance(&mut self, line: &'a Line) {
        let before = self.latest.replace(line);
        self.over.extend(before.filter(|before| before.heading.is_some() || before.indent < line.indent));
        let is_over = |over: &Line| match over.heading {
            Some(level) if over.indent == line.indent => line.heading.is_none_or(|own| level < own),
            _ => over.indent < line.indent,
        };
        while self.over.pop_if(|over| !is_over(over)).is_some() {}
    }

    /// For the latest line, from the outside in.
    pub fn describe(&self, columns: Option<String>) -> String {
        let mut parts = Vec::new();
        for over in &self.over {
            if over.heading.is_some() {
                let words = Wording::of_line(over, Parts::Words { between_cells: ' ' }, Strictness::Exact).text;
                parts.push(clip(&words.replace("[el_", r"[el\_"), MAX_PART_CHARS));
            } else if let Some(token) = over.tokens.last() {
                if APART_FROM_HEADINGS.contains(&token.role.as_str()) {
                    parts.clear();
                }
                let says_something = token.counts_rows || !matches!(token.role.as_str(), "pane" | "unseen:");
                parts.extend(says_something.then(|| clip(&over.text[token.range.clone()], MAX_PART_CHARS)));
            }
        }
        // The outermost says which part of the page it is.
        if parts.len() > MAX_PARTS {
            parts.drain(1..=parts.len() - MAX_PARTS);
        }
        parts.extend(columns);
        parts.join(" > ")
    }
}
