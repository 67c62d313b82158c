//! Calls that find the element which a caller means.

use serde::{Deserialize, Serialize};

use super::call::{LocalId, calls, replies};
use crate::page::geometry::Rectangle;

calls! {
    DocumentCall "findText" FindText<'a> { text: &'a str, purpose: Purpose } -> Matches;
    /// None if the selector is not valid. With `hidden`, what is not shown matches as a last resort.
    DocumentCall "findSelector" FindSelector<'a> { selector: &'a str, hidden: bool } -> Option<Matches>;
    /// The rows, cards, sections or dialogs that `within` picks equally well, each with its matches of the target.
    DocumentCall "findWithin" FindWithin<'a> { within: Naming<'a>, target: Naming<'a>, purpose: Purpose, hidden: bool } -> Vec<Place>;
    DocumentCall "findExactly" FindExactly<'a> { #[serde(flatten)] target: &'a ExactTarget } -> Matches;
    ElementCall "describeTarget" DescribeTarget {} -> Description;
    DocumentCall "firstInvalidSelector" FirstInvalidSelector<'a> { selectors: &'a [&'a str] } -> Option<String>;
    ElementCall "isShown" IsShown {} -> bool;
}

replies! {
    /// A lower grade is better, also across frames.
    Matches { grade: u8, ids: Vec<LocalId>, candidates: Vec<Described> }
    /// An element that is being acted on.
    #[derive(Clone)]
    Description {
        role: String,
        name: String,
        r#box: Rectangle,
        is_control: bool,
        /// It takes a password or a code.
        is_password: bool,
        /// The label, if it is an option. `lasting` then names its select.
        option: Option<String>,
        lasting: Option<ExactTarget>,
    }
    Described { id: LocalId, role: String, name: String, context: String }
    Place {
        /// Of the text that picked it. Lower is better.
        rank: u8,
        kind: String,
        itself: Described,
        matches: Matches,
        /// The child frames in it.
        frames: Vec<String>,
    }
}

/// A target that matches whole names and texts only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExactTarget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// Which of how many matches, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[u32; 2]>,
}

/// A target, as one document is told it.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Naming<'a> {
    Text(&'a str),
    Selector(&'a str),
    Id(LocalId),
    /// An id of another document.
    Elsewhere,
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
