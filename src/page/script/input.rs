//! Calls that prepare an element for real input, and tell afterwards what came of it.

use serde::{Deserialize, Serialize};

use super::call::{AddressNumber, LocalId, calls, replies};
use crate::page::geometry::Point;

calls! {
    ElementCall "traits" ReadTraits {} -> Traits;
    /// `realign` forces a scroll, for when a parent frame hides a point that looks fine from within.
    ElementCall "aim" Aim { intent: Intent, tolerant: bool, realign: Option<u32> } -> Verdict;
    DocumentCall "aimThroughFrame" AimThroughFrame<'a> { frame_id: &'a str, #[serde(flatten)] point: Point, press: bool } -> Verdict;
    ElementCall "reveal" Reveal {} -> ();
    ElementCall "isHovered" IsHovered {} -> bool;
    DocumentCall "confirmPress" ConfirmPress {} -> Confirmation;
    DocumentCall "wasReleaseLost" WasReleaseLost {} -> bool;
    DocumentCall "disarmGuard" DisarmGuard {} -> ();
    DocumentCall "scroll" Scroll { scope: Option<LocalId>, #[serde(flatten)] by: Point } -> Scrolled;

    DocumentCall "awaitLongPress" AwaitLongPress { since: i64 } -> ();
    ElementCall "dropPoint" FindDropPoint {} -> Point;
    /// Whether a drop arrived since this was last asked.
    DocumentCall "takeDrop" TakeDrop {} -> bool;

    /// Answers whether the element took the focus.
    ElementCall "focus" Focus {} -> bool;
    ElementCall "unlocksOnFocus" UnlocksOnFocus {} -> bool;
    /// The document's one field or editable body.
    DocumentCall "pageControl" PageControl {} -> LocalId;
    ElementCall "beginTyping" BeginTyping<'a> { text: &'a str, clear: bool } -> TypingBegun;
    /// Answers whether the next key would still go to a field.
    DocumentCall "afterKey" AfterKey {} -> bool;
    DocumentCall "insertLines" InsertLines<'a> { text: &'a str } -> ();
    /// None if no typing had begun in this document.
    DocumentCall "finishTyping" FinishTyping<'a> { text: &'a str, clear: bool } -> Option<TypingFinished>;
    ElementCall "setFormatted" SetFormatted<'a> { text: &'a str } -> FormattedValueSet;
    /// None for a password.
    ElementCall "shownValue" ShownValue {} -> Option<String>;

    ElementCall "beginChoice" BeginChoice<'a> { values: &'a [String] } -> Choice;
    ElementCall "beginOption" BeginOption {} -> Choice;
    /// Answers whether the page let the choice stand.
    DocumentCall "finishChoice" FinishChoice {} -> bool;
    ElementCall "findOption" FindOption<'a> { value: &'a str, scan_ms: u128 } -> Choice;
    /// The options of a multiple list that are chosen and should not be, or the other way round.
    ElementCall "strayOptions" StrayOptions<'a> { values: &'a [String] } -> Vec<LocalId>;
    /// What to click to open a widget.
    ElementCall "openerOf" OpenerOf {} -> LocalId;

    ElementCall "inspectLink" InspectLink { seen_address: AddressNumber } -> LinkInspection;
    /// Only a gesture lets a frame take the whole tab elsewhere.
    ElementCall "followLink" FollowLink<'a> { url: &'a str } -> (), gesture: true;
}

replies! {
    /// What decides how an element is acted on.
    Traits {
        shown: bool,
        role: String,
        /// The control behind a label or a wrapper, else the element itself.
        control: LocalId,
        field: FieldKind,
        checked: Option<bool>,
        mixed: bool,
        /// The select that it is an option of.
        select: Option<LocalId>,
        /// It offers options, now or when opened.
        pops_up: bool,
        file_input: bool,
        multiple: bool,
        disabled: bool,
        /// The frame that it holds.
        frame: Option<String>,
        /// A field that listens for the click which a person gives it before typing.
        wants_click: bool,
    }
    Confirmation {
        hit: bool,
        /// A copy took the element's place while the button was down, and gets no click.
        #[serde(default)] redrawn: bool,
        /// The page has covered the element, or may yet move or replace it.
        #[serde(default)] doubtful: bool,
        moved_to: Option<Point>,
    }
    TypingBegun {
        refusal: Option<String>,
        #[serde(default)] empty: bool,
        #[serde(default)] shape: Shape,
        /// An editor that keeps its selection to itself, and changes it only for keys.
        #[serde(default)] own_selection: bool,
    }
    TypingFinished { took: bool, partial: bool, value: Option<String> }
    FormattedValueSet {
        /// What the field wants, if the text is not that.
        format: Option<String>,
        #[serde(default)] undone: bool,
    }
    LinkInspection { url: String, changed: Option<LinkChange>, refusal: Option<String> }
    LinkChange { from: Option<String> }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Text,
    /// An input such as a date, whose value is set whole.
    Formatted,
    Select,
    /// A scripted combobox or listbox.
    Widget,
    Readonly,
    Other,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Also arms the guards that check where the press arrives.
    Press,
    Point,
    Focus,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Verdict {
    Ready(Point),
    Stale,
    Hidden,
    Disabled,
    Moving,
    Offscreen,
    Untouchable,
    Covered { by: String },
}

/// What a field makes of line breaks.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Line,
    #[default]
    Lines,
    Rich,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Choice {
    /// A native select, which this key moves to the option.
    Ready {
        key: Option<String>,
    },
    /// A widget's option, which a click would deselect if `keep` is set.
    Found {
        id: LocalId,
        keep: bool,
    },
    Missing {
        wanted: String,
        offered: Vec<String>,
    },
    Ambiguous {
        wanted: String,
        offered: Vec<String>,
    },
    Disabled {
        wanted: String,
    },
    Single,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scrolled {
    Moved,
    AtEnd,
    NoPane(Point),
}
