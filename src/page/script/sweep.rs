//! Calls that read tables, and that scroll through a list one step at a time.

use serde::{Deserialize, Serialize};

use super::{
    call::{LocalId, calls, replies},
    read::{DocumentLines, WithFrames},
};
use crate::page::geometry::Point;

calls! {
    /// Reads the rows that are drawn.
    DocumentCall "readTables" ReadTables { scope: Option<LocalId>, range: RowRange } -> WithFrames<DocumentTables>, GIVES_PAGE_TEXT;
    /// What may show more when it is scrolled, the likeliest first.
    DocumentCall "findLists" FindLists { scope: Option<LocalId> } -> WithFrames<Lists>;
    /// Its steps give the lines that the list draws.
    ElementCall "beginSearch" BeginSearch {} -> ();
    /// Goes on with the rows of an earlier call, unless they are from before `last_action`.
    ElementCall "beginGathering" BeginGathering { range: RowRange, last_action: i64 } -> ();
    /// Turns a search into bringing one of its latest lines into view.
    DocumentCall "beginShowing" BeginShowing { line: usize, cell: Option<usize> } -> ();
    DocumentCall "nextStep" NextStep {} -> SweepStep, GIVES_PAGE_TEXT;
    /// Scrolls back, unless a line was shown.
    DocumentCall "endSweep" EndSweep {} -> SweepEnd, GIVES_PAGE_TEXT;
}

replies! {
    Lists { lists: Vec<LocalId> }
    DocumentTables { tables: Vec<TableRows>, incomplete: bool }
    TableRows {
        id: LocalId,
        name: String,
        columns: Vec<String>,
        /// Those of the range.
        rows: Vec<Vec<String>>,
        /// How many rows have been read, in the range or not.
        known: usize,
        row_count: usize,
        extent: Extent,
    }
    SweepEnd {
        table: Option<TableRows>,
        /// Some rows never came.
        gave_up: bool,
    }
}

/// The rows that are wanted of each table.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RowRange {
    pub offset: usize,
    pub limit: Option<usize>,
    pub max_chars: usize,
}

/// How much of a table the known rows are.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Extent {
    Whole,
    /// All that it shows, but it may load more when its end comes into view.
    MayGrow,
    /// Only those that it draws now.
    Partial,
    /// Those up to where gathering has got.
    Open,
    /// All that could be had, which is not all.
    Missing,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum SweepStep {
    Waiting,
    Wheel { at: Point, by: f64 },
    Lines(DocumentLines),
    Done,
}
