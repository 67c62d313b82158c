//! Calls that carry a document's unsent input and scroll positions over a parking.

use serde::{Deserialize, Serialize};

use super::call::{calls, replies};

calls! {
    DocumentCall "documentUrl" DocumentUrl {} -> String;
    DocumentCall "saveDocument" SaveDocument { max_chars: usize } -> Saving;
    /// One round, which changes values for at most that long. None if the document has another address.
    DocumentCall "putBack" PutBack<'a> { document: &'a SavedDocument, limit_ms: u128 } -> Option<Round>;
}

replies! {
    Saving { document: SavedDocument, left_out: Vec<LeftOut>, has_canvas: bool }
    LeftOut { label: String, reason: WhyLeftOut }
    Round {
        changed: bool,
        /// The labels of the fields that lacked their values at its start.
        missing: Vec<String>,
        is_scrolled: bool,
    }
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum WhyLeftOut {
    Password,
    File,
    Code,
    Size,
}

/// Part of the stored checkpoint, as are the types that it holds. `resume/save.js` explains their fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedDocument {
    pub url: String,
    fields: Vec<SavedField>,
    pub scrolls: Vec<SavedScroll>,
    focus: Option<SavedFocus>,
}

impl SavedDocument {
    pub fn is_untouched(&self) -> bool {
        self.fields.is_empty() && self.scrolls.is_empty() && self.focus.is_none()
    }

    pub fn edited_labels(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.label.clone()).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SavedField {
    identity: FieldIdentity,
    #[cfg_attr(test, ts(type = "'text' | 'check' | 'select' | 'rich' | 'password' | 'file' | 'code'"))]
    kind: String,
    label: String,
    value: String,
    html: String,
    before: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct FieldIdentity {
    key: String,
    row_texts: Vec<String>,
    position: usize,
    count: usize,
}

type ElementPath = Vec<(String, usize)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedScroll {
    path: ElementPath,
    left: f64,
    top: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SavedFocus {
    path: ElementPath,
    name: String,
}
