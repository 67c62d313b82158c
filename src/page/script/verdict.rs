//! Calls that say what an action intends a control to hold, and judge that later. The calls that begin a choice in a
//! native select or set a date say so themselves.

use serde::{Deserialize, Serialize};

use super::call::{calls, replies};

calls! {
    /// Of the field that the latest typing went to.
    DocumentCall "intendText" IntendText<'a> { text: &'a str, is_private: bool } -> ();
    DocumentCall "intendCell" IntendCell<'a> { text: &'a str } -> ();
    /// Of the input that was last offered files.
    DocumentCall "intendFiles" IntendFiles { names: Vec<String> } -> ();
    /// None for any state but the present one.
    ElementCall "intendChecked" IntendChecked { checked: Option<bool> } -> ();
    /// Answers which of the values are still to be chosen.
    ElementCall "intendChoice" IntendChoice<'a> { values: &'a [String] } -> Vec<String>;
    /// Judges the latest intention.
    DocumentCall "judge" Judge {} -> Judgement;
    /// Looks again at each intention that was met.
    DocumentCall "reviewEntries" ReviewEntries { review: Review } -> Reviewed;
}

replies! {
    Judgement {
        outcome: Outcome,
        /// What the control holds. None for a password, and for what cannot be read.
        value: Option<String>,
    }
    Reviewed { changes: Vec<Change>, is_watching: bool }
    /// The page has altered what was entered.
    #[derive(Clone)]
    Change {
        field: String,
        value: Option<String>,
        /// It did so when the field lost the focus.
        was_left: bool,
    }
}

/// What a control holds, beside what was intended.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Exact,
    /// Provably the same value.
    Reformatted,
    /// It has the value, which breaks its own rules, such as a `max` or a `pattern`.
    Invalid,

    Other,
    /// The input left no trace in it.
    Untouched,
    /// Earlier values are still there, as chips.
    Stayed,

    Unreadable,
    /// It has left the page, or the page has.
    Gone,
    /// It shows no choice at all, as a menu does not.
    Unshown,
    /// The page has opened a dialog of its own instead.
    Asking,
}

/// Which changes to what was entered are news after an action.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Review {
    /// None, since the action may be meant to change them, as Save or Reset is.
    #[default]
    Silent,
    /// Those that left another value. Enter empties a chat box, but may also pick the wrong option.
    Refilled,
    All,
}
