//! Calls that find the element which a caller means.

use serde::{Deserialize, Serialize};

use super::call::{LocalId, calls, replies};
use crate::page::geometry::Rectangle;

calls! {
    /// None if the query is a selector that is not valid.
    DocumentCall "resolve" Resolve<'a> { query: Query<'a>, purpose: Purpose } -> Option<Matches>;
    /// The rows, cards, sections or dialogs that `within` picks equally well, each with its matches of the target.
    DocumentCall "findWithin" FindWithin<'a> { within: Query<'a>, target: Query<'a>, purpose: Purpose } -> Vec<Place>;
    ElementCall "describeTarget" DescribeTarget {} -> Description;
    DocumentCall "firstInvalidSelector" FirstInvalidSelector<'a> { selectors: &'a [&'a str] } -> Option<String>;
    ElementCall "isShown" IsShown {} -> bool;
}

replies! {
    Matches {
        /// Lower is better, also across frames.
        grade: u8,
        ids: Vec<LocalId>,
        candidates: Vec<Described>,
        /// There is no whole match in the part of the document that was read, and the rest may have one.
        unsure: bool,
    }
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
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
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
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Query<'a> {
    Text(&'a str),
    Selector(&'a str),
    Id(LocalId),
    Exact(&'a ExactTarget),
    /// What the first means, if the second means it too.
    Both(Box<Query<'a>>, Box<Query<'a>>),
    /// An id of another document.
    Elsewhere,
}

/// What kind of element a text should name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Click,
    Link,
    Action,
    Field,
    Check,
    /// A file input, which is often hidden, or whatever opens a chooser.
    Upload,
    Any,
}
