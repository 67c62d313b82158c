//! Calls that find the element which a caller means.

use serde::{Deserialize, Serialize};

use super::call::{LocalId, calls, replies};
use crate::{contract::ElementId, page::geometry::Rectangle};

calls! {
    /// None if the query is a selector that is not valid.
    DocumentCall "resolve" Resolve<'a> { query: Query<'a>, purpose: Purpose } -> Option<Matches>;
    /// The rows, cards, sections or dialogs that `within` picks equally well, each with its matches of the target.
    DocumentCall "findWithin" FindWithin<'a> { within: Query<'a>, target: Query<'a>, purpose: Purpose } -> Vec<Place>;
    /// `named` is the `within` by which the caller named its row.
    ElementCall "describeTarget" DescribeTarget<'a> { named: Option<&'a str> } -> Description;
    DocumentCall "holdingOf" HoldingOf<'a> { fields: Vec<AskedField<'a>> } -> Vec<Holding>;
    /// `since` is in milliseconds since 1970.
    DocumentCall "editedFields" EditedFields { since: i64 } -> Vec<EditedField>;
    DocumentCall "otherChangedFields" OtherChangedFields { known: Vec<LocalId> } -> Vec<Description>;
    /// What the page's own dialog around the focus asks.
    DocumentCall "questionAtFocus" QuestionAtFocus { may_be_unmarked: bool } -> Option<String>;
    DocumentCall "firstInvalidSelector" FirstInvalidSelector<'a> { selectors: &'a [&'a str] } -> Option<String>;
    /// Whether both had the same address when they were last read, or neither is a link. `old` may have gone.
    DocumentCall "leadAlike" LeadAlike { old: LocalId, now: LocalId } -> bool;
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
        /// Why the match of an exact target is not what was expected.
        differs: Option<Difference>,
    }
    Difference { reason: String, is_outside_login: bool }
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
        /// What a radio button shares with those that choosing it takes back.
        group: Option<String>,
        /// Those that a field stands under, outside a dialog.
        headings: Vec<String>,
        /// Its id in its document, and the highest that has been given out there. Later elements have higher ones.
        id: u64,
        ids_issued: u64,
    }
    #[derive(Clone)]
    EditedField { field: Description, content: Content }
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Seen>,
}

impl ExactTarget {
    /// Whether both name one element, whatever state they expect it in.
    pub fn names_same_as(&self, other: &Self) -> bool {
        let column = |it: &Self| it.expect.as_ref().and_then(|seen| seen.column.clone());
        (&self.element, &self.selector, &self.within, self.position, column(self))
            == (&other.element, &other.selector, &other.within, other.position, column(other))
    }
}

/// What a run saw around its target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Seen {
    /// The name of its column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// For each text of its `within`, the name of that text's column or its label. Empty for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
    /// Its row's number, which may only count the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    /// For a target with a `position`: the texts before and after it, and what it holds if those do not tell it apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside: Option<Vec<String>>,
    /// Where it leads, for a link that every row has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// What the page's own dialog around it asks. Without this, it must be in none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    /// Headings that it must stand under. They tell which record a form is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headings: Option<Vec<String>>,
    /// The state of a toggle button, before it is pressed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed: Option<bool>,
    /// The labels that were chosen in it. No other is taken by its value, or by a part of its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<String>,
    /// It is in a form for signing in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<bool>,
}

impl Seen {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A field, with the text or the state that it was given.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HeldValue {
    #[serde(skip)]
    pub element: Option<ElementId>,
    /// To look for, if the element has gone.
    pub target: Option<ExactTarget>,
    /// It ends in `…` if it was cut.
    pub text: Option<String>,
    pub checked: Option<bool>,
    pub is_choice: bool,
}

/// The same, as one document is told it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AskedField<'a> {
    pub id: Option<LocalId>,
    pub value: &'a HeldValue,
}

/// What has become of an entered value. Where frames answer differently, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Holding {
    Held,
    /// Its field is out of sight, or does not show its value.
    Unsure,
    /// A part of it is left.
    Edited,
    Replaced,
    Emptied,
    Missing,
}

/// What a field holds.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Text(String),
    Options(Vec<String>),
    Checked(bool),
    Password,
    /// More than a command could enter again, as in an editor.
    Unknown,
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
    /// A field or, if there is none, a drop-down that has no role.
    Choice,
    Check,
    /// A file input, which is often hidden, or whatever opens a chooser.
    Upload,
    Any,
}
