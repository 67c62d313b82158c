//! Calls that prepare an element for real input, and tell afterwards what came of it.

use serde::{Deserialize, Serialize};

use super::{
    call::{AddressNumber, LocalId, calls, replies},
    verdict::Change,
};
use crate::page::geometry::Point;

calls! {
    ElementCall "traits" ReadTraits {} -> Traits;
    /// `realign` forces a scroll, for when a parent frame hides a point that looks fine from within.
    ElementCall "aim" Aim { intent: Intent, tolerant: bool, realign: Option<u32> } -> Readiness;
    DocumentCall "aimThroughFrame" AimThroughFrame<'a> { frame_id: &'a str, #[serde(flatten)] point: Point, press: bool } -> Readiness;
    ElementCall "reveal" Reveal {} -> ();
    ElementCall "isHovered" IsHovered {} -> bool;
    DocumentCall "confirmPress" ConfirmPress {} -> Confirmation;
    DocumentCall "wasClickLost" WasClickLost {} -> bool;
    DocumentCall "disarmGuard" DisarmGuard {} -> ();
    /// Clicks by script, as a screen reader does.
    ElementCall "activate" Activate {} -> (), IS_GESTURE;
    DocumentCall "scroll" Scroll { scope: Option<LocalId>, #[serde(flatten)] by: Point } -> Scrolled;
    /// Answers whether the page took the wheel for itself, or anything scrolled.
    DocumentCall "finishWheel" FinishWheel {} -> bool;

    DocumentCall "awaitLongPress" AwaitLongPress { since: i64 } -> ();
    ElementCall "dropPoint" FindDropPoint { from: Point } -> Point;
    /// Who took the latest event of that type.
    DocumentCall "takerOf" TakerOf { r#type: DragPhase } -> Taker;

    /// Answers whether the element took the focus.
    ElementCall "focus" Focus {} -> bool;
    ElementCall "blur" Blur {} -> ();
    /// Whether the field has the focus, and its text is a date or a time.
    ElementCall "isEditingMoment" IsEditingMoment {} -> bool;
    ElementCall "unlocksOnFocus" UnlocksOnFocus {} -> bool;
    /// The document's one field or editable body.
    DocumentCall "pageControl" PageControl {} -> LocalId;
    ElementCall "beginTyping" BeginTyping<'a> { text: &'a str, clear: bool } -> TypingBegun;
    /// Answers whether the next key would still go to a field.
    DocumentCall "afterKey" AfterKey {} -> bool;
    /// Answers whether the page prevented the default of the latest key, and forgets that key.
    DocumentCall "takeKeyOutcome" TakeKeyOutcome {} -> bool;
    /// Answers how many characters it typed, or none if the next key would go to no field.
    DocumentCall "typeUnheard" TypeUnheard<'a> { text: &'a str } -> Option<usize>;
    DocumentCall "insertLines" InsertLines<'a> { text: &'a str } -> ();
    /// Answers whether the field has added to the text, with the addition selected.
    DocumentCall "hasCompletion" HasCompletion {} -> bool;
    /// Answers whether the editor took the paste. If not, nothing has changed.
    DocumentCall "pasteText" PasteText<'a> { text: &'a str } -> bool;
    /// The editor's whole text must be selected.
    DocumentCall "copyEditorText" CopyEditorText {} -> ();

    ElementCall "beginCell" BeginCell {} -> ();
    DocumentCall "focusedEditor" FocusedEditor {} -> Option<LocalId>;

    ElementCall "beginFormatted" BeginFormatted<'a> { text: &'a str } -> FormattedBegun;
    DocumentCall "finishFormatted" FinishFormatted {} -> ();
    ElementCall "planSegments" PlanSegments<'a> { text: &'a str } -> SegmentPlan;
    /// With `moved_from`, the slider is given a moment to leave that value.
    ElementCall "readScale" ReadScale { moved_from: Option<f64>, since: i64 } -> Scale;
    /// Puts a native slider one key press away from the value.
    ElementCall "approachValue" ApproachValue { value: f64 } -> Approach;
    /// The ends of the line along which the thumb moves, the least value first.
    ElementCall "trackOf" TrackOf {} -> Option<(Point, Point)>;

    ElementCall "beginChoice" BeginChoice<'a> { values: &'a [String], chosen_before: Option<&'a str> } -> Choice;
    ElementCall "beginOption" BeginOption {} -> Choice;
    DocumentCall "finishChoice" FinishChoice {} -> ();
    ElementCall "findOption" FindOption<'a> { value: &'a str, chosen_before: Option<&'a str>, scan_ms: u128 } -> Choice;
    /// The options of a multiple list that are chosen and should not be, or the other way round.
    ElementCall "strayOptions" StrayOptions<'a> { values: &'a [String], chosen_before: Option<&'a str> } -> Vec<StrayOption>;
    /// What removes a chip that is no part of the choice being made.
    DocumentCall "strayChip" StrayChip {} -> Option<LocalId>;
    ElementCall "suggestionsOf" SuggestionsOf<'a> { text: &'a str } -> Suggestions;
    /// What to click to open a widget.
    ElementCall "openerOf" OpenerOf {} -> LocalId;
    ElementCall "searchBoxOf" SearchBoxOf {} -> Option<LocalId>;
    ElementCall "popupOf" PopupOf {} -> Popup;
    ElementCall "findSuggestion" FindSuggestion<'a> { value: &'a str, chosen_before: Option<&'a str> } -> Choice;

    ElementCall "inspectLink" InspectLink { seen_address: AddressNumber } -> LinkInspection;
    /// Only a gesture lets a frame take the whole tab elsewhere.
    ElementCall "followLink" FollowLink<'a> { url: &'a str } -> (), IS_GESTURE;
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
        /// The date or time that it is a part of.
        whole: Option<LocalId>,
        /// A plain click on it is meant to change whether it is checked.
        toggles: bool,
        /// It may be a select that says nothing of that.
        may_pop_up: bool,
        /// The select that it is an option of.
        select: Option<LocalId>,
        /// It offers options, now or when opened.
        pops_up: bool,
        file_input: bool,
        multiple: bool,
        disabled: bool,
        /// No pointer reaches it, and a screen reader activates it directly.
        for_screen_readers: bool,
        /// It has a `datalist`.
        has_suggestions: bool,
        /// The frame that it holds.
        frame: Option<String>,
        /// A field that listens for the click which a person gives it before typing.
        wants_click: bool,
        /// It, or the box around it, opens a dialog, as a date field opens its calendar.
        has_picker: bool,
    }
    Confirmation {
        hit: bool,
        /// A copy took the element's place while the button was down, and gets no click.
        #[serde(default)] #[cfg_attr(test, ts(as = "Option<bool>"))] redrawn: bool,
        moved_to: Option<Point>,
        /// The press has left a field, which lost its value by that.
        lost: Option<Change>,
    }
    Suggestions {
        count: usize,
        /// The one whose label is the text.
        same: Option<LocalId>,
    }
    StrayOption { id: LocalId, needs_control: bool }
    Segment { id: LocalId, keys: String }
    Scale { now: Option<f64>, min: Option<f64>, max: Option<f64>, text: String }
    LinkInspection { url: String, changed: Option<LinkChange>, refusal: Option<String> }
    LinkChange { from: Option<String> }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Text,
    /// An input such as a date, whose value is set whole.
    Formatted,
    /// A slider, or a spin button that takes no text.
    Stepped,
    /// A date or time in several spin buttons.
    Segmented,
    /// It reads keys itself and draws what it makes of them, as a remote screen does.
    Screen,
    Select,
    /// A scripted combobox or listbox.
    Widget,
    /// A grid's cell, which may open an editor.
    Cell,
    Readonly,
    Other,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Also arms the guards that check where the press arrives.
    Press,
    Point,
    Focus,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Readiness {
    Ready(Point),
    Stale,
    Hidden,
    Disabled,
    Moving,
    /// `hover_at` is on what contains it, and may bring it within reach.
    Offscreen {
        hover_at: Option<Point>,
    },
    Untouchable {
        hover_at: Option<Point>,
    },
    Covered {
        by: String,
    },
}

/// How a field takes text.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Line,
    Lines,
    Rich,
    /// An editor that keeps its selection to itself, and indents and completes what is typed.
    Code,
    Terminal,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum TypingBegun {
    Ready {
        shape: Shape,
        empty: bool,
        /// Its value is drawn over it, and is not what it holds.
        only_searches: bool,
    },
    /// The field disabled itself as it took the focus.
    Disabled,
    Refused {
        reason: String,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum FormattedBegun {
    Ready { takes_keys: bool },
    Refused { format: String },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum SegmentPlan {
    Ready { parts: Vec<Segment> },
    Refused { format: String },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum Approach {
    Ready {
        key: String,
    },
    OffScale {
        nearest: f64,
    },
    /// It is no native slider.
    Scripted,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum DragPhase {
    DragOver,
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Taker {
    /// The event did not come to this document.
    Unseen,
    Nobody,
    /// Only the page as a whole, which may do so just to keep the browser from opening a file.
    Page,
    Element,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Popup {
    Closed,
    /// Open, where it would take a click that is meant for its widget.
    Over,
    Apart,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Choice {
    /// A native select, which this key moves to the option.
    Ready {
        #[cfg_attr(test, ts(optional))]
        key: Option<String>,
    },
    /// A widget's option, which a click would deselect if `keep` is set.
    Found {
        id: LocalId,
        keep: bool,
        label: String,
    },
    /// What to type for one of a field's suggestions.
    Suggested {
        value: String,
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Scrolled {
    Moved,
    AtEnd,
    /// What is there may scroll by script, so the wheel must be turned.
    WheelAt(Point),
}
