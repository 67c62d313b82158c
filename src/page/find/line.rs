//! One line of the snapshot, with what each part of it is. The script sends it in pieces, so nothing is parsed here.

use std::{fmt::Write, ops::Range};

use crate::{
    contract::ElementId,
    page::script::{
        LocalId,
        read::{Piece, SearchLine},
    },
};

#[derive(Default)]
pub struct Line {
    /// As a reply shows it.
    pub text: String,
    pub indent: usize,
    /// Its level, if it is a heading.
    pub heading: Option<usize>,
    /// They cover the text, in order.
    pub spans: Vec<Span>,
    pub tokens: Vec<Token>,
}

pub struct Span {
    pub range: Range<usize>,
    pub kind: SpanKind,
}

pub enum SpanKind {
    /// Page text, written as it is read.
    Text,
    /// Page text that is written with escapes, as it is read.
    Escaped(String),
    /// A name or a value, as it is read.
    Quoted(String),
    /// Notation that sets two things apart.
    Gap,
    /// Notation within a token, such as a role or a state.
    Mark,
    /// An id or a count of rows, which a search for a number must not match.
    Number,
    /// The mark before or after a cell.
    Bar,
}

/// A control, container or picture, with its name and states.
pub struct Token {
    pub range: Range<usize>,
    pub role: String,
    /// Where its id and its role end.
    pub role_end: usize,
    /// It says how many of its rows are drawn.
    pub counts_rows: bool,
}

impl Line {
    pub fn new(line: SearchLine, outer_indent: usize, id_of: &impl Fn(LocalId) -> ElementId) -> Self {
        let heading = Some(line.heading).filter(|level| *level > 0);
        let mut joined = Self { indent: outer_indent + line.indent, heading, ..Self::default() };
        for piece in line.pieces {
            match piece {
                Piece::Mark(gap) => joined.push(&gap, SpanKind::Gap),
                other => joined.add(other, id_of),
            }
        }
        joined
    }

    /// Where the bars of a table's row are. There are none in any other line.
    pub fn bars(&self) -> Vec<usize> {
        self.spans.iter().filter(|span| matches!(span.kind, SpanKind::Bar)).map(|span| span.range.start).collect()
    }

    fn add(&mut self, piece: Piece, id_of: &impl Fn(LocalId) -> ElementId) {
        match piece {
            Piece::Text(text) => self.push(&text, SpanKind::Text),
            Piece::Escaped(written, read) => self.push(&written, SpanKind::Escaped(read)),
            // As in the snapshot, page text cannot spell an id.
            Piece::Quoted(text) => {
                self.push(&serde_json::json!(text).to_string().replace("[el_", r"[el\u005f"), SpanKind::Quoted(text))
            }
            Piece::Mark(mark) => self.push(&mark, SpanKind::Mark),
            Piece::Count(count) => self.push(&count, SpanKind::Number),
            Piece::Bar => self.push("|", SpanKind::Bar),
            Piece::Token { id, role, pieces } => {
                let start = self.text.len();
                if let Some(local) = id {
                    let _ = write!(self.text, "[{}] ", id_of(local));
                    self.spans.push(Span { range: start..self.text.len(), kind: SpanKind::Number });
                }
                self.push(&role, SpanKind::Mark);
                let (role_end, counts_rows) = (self.text.len(), pieces.iter().any(|it| matches!(it, Piece::Count(_))));
                pieces.into_iter().for_each(|piece| self.add(piece, id_of));
                self.tokens.push(Token { range: start..self.text.len(), role, role_end, counts_rows });
            }
        }
    }

    fn push(&mut self, written: &str, kind: SpanKind) {
        self.spans.push(Span { range: self.text.len()..self.text.len() + written.len(), kind });
        self.text.push_str(written);
    }
}

#[cfg(test)]
pub mod samples {
    use serde_json::{Value, json};

    use super::*;

    /// A line of these pieces, as the script writes them.
    pub fn line(pieces: Value) -> Line {
        let line = json!({ "indent": 0, "heading": 0, "heads": null, "pieces": pieces });
        Line::new(serde_json::from_value(line).unwrap(), 0, &ElementId)
    }

    pub fn text(words: &str) -> Value {
        json!({ "text": words })
    }

    pub fn gap() -> Value {
        json!({ "mark": " " })
    }

    pub fn control(id: u64, role: &str, name: &str, states: &[Value]) -> Value {
        let pieces: Vec<_> = [gap(), json!({ "quoted": name })].into_iter().chain(states.iter().cloned()).collect();
        json!({ "token": { "id": id, "role": role, "pieces": pieces } })
    }

    pub fn row(cells: &[Value]) -> Line {
        let cells = cells.iter().flat_map(|cell| [gap(), cell.clone(), gap(), json!("bar")]);
        line([json!("bar")].into_iter().chain(cells).collect())
    }
}
