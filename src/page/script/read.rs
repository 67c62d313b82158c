//! Calls that read a document. They change nothing in it.

use super::call::{AddressNumber, LocalId, calls, replies};
use crate::{contract::Bounds, page::geometry::Matrix};

calls! {
    /// With a `placement`, each id gets its box in the tab's viewport.
    DocumentCall "snapshot" ReadText {
        scope: Option<LocalId>, interactive_only: bool, max_chars: usize, placement: Option<Vec<Matrix>>,
    } -> DocumentText, GIVES_PAGE_TEXT;
    DocumentCall "readPage" ReadPage { scope: Option<LocalId>, include_content: bool, main_content: bool } -> WithFrames<DocumentData>, GIVES_PAGE_TEXT;
    /// Answers none for markup that is too long.
    DocumentCall "readHtml" ReadHtml {} -> Option<String>, GIVES_PAGE_TEXT;
    DocumentCall "readRegions" ReadRegions { scope: Option<LocalId>, max_chars: usize } -> WithFrames<DocumentRegions>, GIVES_PAGE_TEXT;
    DocumentCall "readLines" ReadLines { scope: Option<LocalId> } -> WithFrames<DocumentLines>, GIVES_PAGE_TEXT;
    /// Reads a sample in a blank page, so that the first real page does not pay for compiling the script.
    DocumentCall "rehearse" Rehearse {} -> ();
}

replies! {
    DocumentText {
        text: String,
        frames: Vec<FrameSlot>,
        /// The first and last line of each run that is on screen.
        viewport: Vec<(usize, usize)>,
        /// The lines of messages that come and go by themselves, in order.
        passing: Vec<usize>,
        /// The links that have left their first address.
        moved_links: Vec<(LocalId, AddressNumber)>,
        element_count: usize,
        incomplete: bool,
        title: String,
    }
    FrameSlot { line: usize, frame_id: String, in_viewport: bool }

    /// A snapshot whose paragraphs are not wrapped.
    DocumentLines {
        lines: Vec<SearchLine>,
        /// The column names of each table that has them.
        heads: Vec<Vec<String>>,
        slots: Vec<FrameSlot>,
        moved_links: Vec<(LocalId, AddressNumber)>,
        has_undrawn_rows: bool,
        incomplete: bool,
    }

    SearchLine {
        indent: usize,
        /// Its level, or 0 if it is no heading.
        heading: usize,
        /// For a table's row, which of the document's heads are over it.
        heads: Option<usize>,
        pieces: Vec<Piece>,
    }

    DocumentData { content: String, links: Vec<Link>, actions: Vec<Action>, forms: Vec<Form>, has_main_part: bool, incomplete: bool }
    Link { id: LocalId, text: String, url: String, address: AddressNumber }
    Action { id: LocalId, role: String, text: String, enabled: bool }
    Form { id: LocalId, label: String, fields: Vec<FormField> }
    FormField {
        id: LocalId, label: String, r#type: String, required: bool, disabled: bool, value: Option<String>,
        options: Vec<String>,
    }

    DocumentRegions { regions: Vec<Region>, incomplete: bool }
    Region { id: LocalId, role: String, name: String, text: String, truncated: bool, r#box: Bounds }
}

/// A part of a line to search.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Piece {
    Text(String),
    /// Page text as it is written, and as it is read.
    Escaped(String, String),
    /// A name or a value, which is written as a JSON string.
    Quoted(String),
    /// Notation.
    Mark(String),
    /// Notation that counts rows.
    Count(String),
    /// The mark before or after a cell.
    Bar,
    /// A control, container or picture. Its pieces follow its role.
    Token {
        id: Option<LocalId>,
        role: String,
        pieces: Vec<Piece>,
    },
}

/// What a document gave, and the frames that it shows.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WithFrames<T> {
    pub frames: Vec<String>,
    #[serde(flatten)]
    pub own: T,
}
