//! Calls for input that has no element of its own: the mouse at a point, and keys to whatever has the focus.

use serde::Deserialize;

use super::call::{LocalId, calls, replies};
use crate::{
    contract::Picker,
    page::geometry::{Matrix, Point},
};

calls! {
    DocumentCall "frameAt" FrameAt { #[serde(flatten)] point: Point } -> Option<InFrame>;
    DocumentCall "touchedAt" TouchedAt { #[serde(flatten)] point: Point } -> Touched;
    /// Scrolls within the element's document if the point is out of reach.
    ElementCall "aimAtOffset" AimAtOffset { offset: Point, placement: Vec<Matrix>, tolerant: bool } -> OffsetAim;
    /// Scrolls to a point of a child frame's viewport, and answers where it is then in this one's.
    DocumentCall "revealInFrame" RevealInFrame<'a> { frame_id: &'a str, #[serde(flatten)] point: Point } -> Option<Point>;
    DocumentCall "watchWheel" WatchWheel { #[serde(flatten)] point: Point } -> ();
    /// Answers, once nothing moves, whether the page took the wheel for itself or anything scrolled.
    DocumentCall "awaitWheel" AwaitWheel {} -> bool;
    /// With `since`, the page first gets to deal with the key that was sent then.
    DocumentCall "lookAtFocus" LookAtFocus { since: Option<i64> } -> Focused;
    /// `meant` is the field that a person has been typing into.
    DocumentCall "lookAtCaret" LookAtCaret { meant: Option<LocalId> } -> FoundCaret;
    /// The list or calendar that the focused field has open.
    DocumentCall "lookAtPicker" LookAtPicker {} -> Option<FoundPicker>;
}

replies! {
    FoundPicker { id: LocalId, option_ids: Vec<LocalId>, shown: Picker }
    FoundCaret {
        /// None if what has the focus takes no text.
        field: Option<LocalId>,
        /// The field that was meant is full, and this one comes after it.
        is_handed_on: bool,
    }
    InFrame { frame_id: String, point: Point }
    Touched {
        id: LocalId,
        role: String,
        name: String,
        hovered: bool,
        /// The mouse is somewhere in its document.
        page_hovered: bool,
        /// The browser gives it no clicks.
        disabled: bool,
        /// It is a select, whose list the browser draws outside the page.
        opens_list: bool,
    }
    Focused {
        taker: KeyTaker,
        /// The latest key left its field as it was.
        refused: bool,
        /// What a field holds that the latest key opened.
        opened_with: Option<String>,
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum OffsetAim {
    /// `point` is in the tab's viewport, and `own` in that of the element's document.
    Ready {
        point: Point,
        own: Point,
    },
    /// The element is too small to have that point.
    Outside {
        width: f64,
        height: f64,
    },
    Covered {
        by: String,
    },
    Hidden,
    Moving,
    Offscreen,
}

/// What has the focus.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum KeyTaker {
    /// It takes text, and shows whether it took a key.
    Field,
    /// It takes text.
    Editor,
    /// A select, or a field for a date or the like, which takes text only key by key.
    Picker,
    /// An element whose keys the page listens for, as it does for a grid's.
    Keys,
    /// No element, but the page listens for keys.
    Page,
    Readonly,
    Nothing,
    Frame,
}

impl KeyTaker {
    pub fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Editor | Self::Picker)
    }
}
