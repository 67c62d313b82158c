//! Calls that find the element which a caller means.

use serde::Serialize;

use super::call::{LocalId, calls, replies};

calls! {
    DocumentCall "findText" FindText<'a> { text: &'a str, purpose: Purpose } -> Matches;
    /// None if the selector is not valid. With `hidden`, what is not shown matches as a last resort.
    DocumentCall "findSelector" FindSelector<'a> { selector: &'a str, hidden: bool } -> Option<Matches>;
    DocumentCall "firstInvalidSelector" FirstInvalidSelector<'a> { selectors: &'a [&'a str] } -> Option<String>;
    ElementCall "isShown" IsShown {} -> bool;
}

replies! {
    /// A lower grade is better, also across frames.
    Matches { grade: u8, ids: Vec<LocalId>, candidates: Vec<Described> }
    Described { id: LocalId, role: String, name: String, context: String }
}

/// What kind of element a text should name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Click,
    Link,
    Action,
    Field,
    Check,
    /// A file input, which is often hidden, or whatever opens a chooser.
    #[serde(rename = "click")]
    Upload,
    Any,
}
