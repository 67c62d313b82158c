//! What the service and the process that reads a document tell each other, as JSON.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Wanted {
    /// The text from the start, of which this many characters are enough.
    Chars(usize),
    /// One page of a PDF, counted from 1, as text and as a picture.
    Page(usize),
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Page {
        number: usize,
        text: String,
        is_scan: bool,
    },
    /// All the Markdown of a document that has no pages.
    Whole {
        text: String,
        left_out: Vec<String>,
    },
    /// A PNG, in Base64.
    Picture(String),
    Refused(Refusal),
}

#[derive(Serialize, Deserialize)]
pub enum Refusal {
    NeedsPassword,
    Damaged,
    TooLarge,
    NoDocument,
    NoSuchPage { count: usize },
}
