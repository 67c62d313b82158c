//! What stands over a line of the snapshot: containers and headings.

use super::{
    notation::{heading, tokens},
    wording::{Parts, Strictness, Wording},
};
use crate::contract::clip;

const MAX_PART_CHARS: usize = 60;
const MAX_PARTS: usize = 4;
/// The page's headings say nothing about what is in these.
const APART_FROM_HEADINGS: [&str; 6] =
    ["alertdialog", "banner", "complementary", "contentinfo", "dialog", "navigation"];

struct Over<'a> {
    line: &'a str,
    indent: usize,
    /// None for a container.
    level: Option<usize>,
}

/// Is given a page's lines in order.
#[derive(Default)]
pub struct Trail<'a> {
    over: Vec<Over<'a>>,
    latest: Option<(usize, &'a str)>,
}

impl<'a> Trail<'a> {
    pub fn advance(&mut self, indent: usize, line: &'a str) {
        match self.latest.replace((indent, line)) {
            Some((outer, before)) if let Some((level, _)) = heading(before) => {
                self.over.push(Over { line: before, indent: outer, level: Some(level) });
            }
            Some((outer, before)) if outer < indent => {
                self.over.push(Over { line: before, indent: outer, level: None })
            }
            _ => {}
        }
        let own_level = heading(line).map(|(level, _)| level);
        let is_over = |over: &mut Over| match over.level {
            Some(level) if over.indent == indent => own_level.is_none_or(|own| level < own),
            _ => over.indent < indent,
        };
        while self.over.pop_if(|over| !is_over(over)).is_some() {}
    }

    /// For the latest line, from the outside in.
    pub fn describe(&self, columns: Option<String>) -> String {
        let mut parts = Vec::new();
        for over in &self.over {
            if over.level.is_some() {
                let words = Wording::of_line(over.line, Parts::Words { between_cells: ' ' }, Strictness::Exact).text;
                parts.push(clip(&words.replace("[el_", r"[el\_"), MAX_PART_CHARS));
            } else if let Some(token) = tokens(over.line).last().map(|token| &over.line[token]) {
                let role = token.split(' ').nth(1).unwrap_or_default();
                if APART_FROM_HEADINGS.contains(&role) {
                    parts.clear();
                }
                parts.extend((role != "pane" || token.contains(" rows=")).then(|| clip(token, MAX_PART_CHARS)));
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
