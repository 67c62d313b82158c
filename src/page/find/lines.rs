//! The lines of a page and its frames, and the matches in them.

use std::{collections::HashMap, sync::Arc};

use super::{
    context::Headings,
    line::Line,
    passage::{Passage, passages},
    query::Query,
};
use crate::{
    contract::{ElementId, Match, Result},
    page::{
        deadline::Deadline,
        read::MAX_TEXT_BYTES,
        script::{AddressNumber, read::DocumentLines},
        tab::Document,
    },
};

/// Longer heads than this are given only for the column of the match.
const MAX_HEADS_BYTES: usize = 120;

#[derive(Default)]
pub struct PageLines {
    lines: Vec<Line>,
    /// The column names over each line that is a table's row.
    heads: HashMap<usize, Arc<[String]>>,
    bytes: usize,
    /// The links that have left their first address.
    pub moved_links: HashMap<ElementId, AddressNumber>,
    pub incomplete: bool,
}

pub struct Hit {
    pub line: usize,
    pub passage: Passage,
}

impl PageLines {
    /// The first document is the outermost.
    pub fn join(parts: Vec<(Arc<Document>, DocumentLines)>) -> Self {
        let (mut joined, mut parts) = (Self::default(), parts.into_iter());
        if let Some((document, own)) = parts.next() {
            joined.add(&document, own, 0, &mut parts.map(|part| (part.0.frame_id.clone(), part)).collect());
        }
        joined
    }

    fn add(
        &mut self,
        document: &Document,
        own: DocumentLines,
        outer_indent: usize,
        frames: &mut HashMap<String, (Arc<Document>, DocumentLines)>,
    ) {
        self.incomplete |= own.incomplete;
        self.moved_links.extend(own.moved_links.into_iter().map(|(link, address)| (document.global(link), address)));
        let escaped = |names: Vec<String>| names.iter().map(|name| name.replace("[el_", r"[el\_")).collect();
        let heads: Vec<Arc<[String]>> = own.heads.into_iter().map(escaped).collect();
        let mut slots = own.slots.iter().peekable();
        for (index, line) in own.lines.into_iter().enumerate() {
            if self.bytes > MAX_TEXT_BYTES {
                self.incomplete = true;
                return;
            }
            self.heads.extend(line.heads.and_then(|at| Some((self.lines.len(), heads.get(at)?.clone()))));
            let line = Line::new(line, outer_indent, &|local| document.global(local));
            let indent = line.indent;
            self.bytes += line.text.len();
            self.lines.push(line);
            while let Some(slot) = slots.next_if(|slot| slot.line == index) {
                if let Some((inner, part)) = frames.remove(&slot.frame_id) {
                    self.add(&inner, part, indent + 1, frames);
                }
            }
        }
    }

    /// The first `limit` matches, and how many there are.
    pub fn search(&self, query: &Query, limit: usize, deadline: Deadline) -> Result<(Vec<Hit>, usize)> {
        let (mut hits, mut total) = (Vec::new(), 0);
        for way in &query.ways {
            for (index, line) in self.lines.iter().enumerate() {
                let found = passages(line, &way.matches_in(line, deadline)?);
                total += found.len();
                hits.extend(found.into_iter().take(limit - hits.len()).map(|passage| Hit { line: index, passage }));
            }
            if total > 0 {
                break;
            }
        }
        Ok((hits, total))
    }

    pub fn describe(&self, hits: &[Hit]) -> Vec<Match> {
        let (mut headings, mut hits, mut matches) = (Headings::default(), hits.iter().peekable(), Vec::new());
        for (index, line) in self.lines.iter().enumerate() {
            headings.advance(line);
            while let Some(Hit { passage, .. }) = hits.next_if(|hit| hit.line == index) {
                matches.push(Match {
                    text: passage.text(&line.text),
                    context: headings.describe(self.columns(index, passage)),
                });
            }
        }
        matches
    }

    fn columns(&self, line: usize, passage: &Passage) -> Option<String> {
        let heads = self.heads.get(&line).filter(|heads| heads.iter().any(|head| !head.is_empty()))?;
        let all = heads.join(" | ");
        if all.len() <= MAX_HEADS_BYTES && passage.is_whole(&self.lines[line].text) {
            return Some(format!("| {all} |"));
        }
        heads.get(passage.cell?).map(|head| format!("column {head}"))
    }
}
