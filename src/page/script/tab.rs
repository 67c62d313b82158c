//! Calls that wait on a document, and that relate it to its frames.

use super::call::{calls, replies};
use crate::page::geometry::{Matrix, Point};

calls! {
    DocumentCall "title" Title {} -> String, IS_IN_BOOT;
    DocumentCall "nextFrame" NextFrame {} -> (), IS_IN_BOOT;
    /// Answers a frame after the page has changed, or at the limit.
    DocumentCall "nextChange" NextChange { limit_ms: u128 } -> (), IS_IN_BOOT;
    /// Answers whether the whole of the HTML has been read.
    DocumentCall "whenParsed" WhenParsed { limit_ms: u128 } -> bool, IS_IN_BOOT;
    /// With `paint`, a frame passes even if no work is owed.
    DocumentCall "settle" Settle { since: i64, limit_ms: u128, paint: bool } -> Settled, IS_IN_BOOT;
    /// Remembers the work that a wait has given up on.
    DocumentCall "noteOverdue" NoteOverdue { since: i64 } -> (), IS_IN_BOOT;
    /// Names what is left of that work.
    DocumentCall "pending" Pending {} -> Vec<String>, IS_IN_BOOT;
    /// Tells the page that it is being left. Answers when what it then began is over, or at the limit.
    DocumentCall "leave" Leave { limit_ms: u128 } -> (), IS_IN_BOOT;
    DocumentCall "comeBack" ComeBack {} -> (), IS_IN_BOOT;
    /// Readies a document for being hidden.
    DocumentCall "rest" Rest {} -> (), IS_IN_BOOT;
    /// Answers when what was waiting for a frame has run, or at the limit.
    DocumentCall "wake" Wake { limit_ms: u128 } -> (), IS_IN_BOOT;
    /// How many milliseconds it is until an animation with an end needs a frame.
    DocumentCall "animationTimeLeft" AnimationTimeLeft {} -> Option<f64>, IS_IN_BOOT;
    DocumentCall "shownFrames" ShownFrames<'a> { frame_ids: &'a [String] } -> Vec<String>;
    /// Where a point of a child frame's viewport lies in this one's. None if the frame's element has gone.
    DocumentCall "liftPoint" LiftPoint<'a> { frame_id: &'a str, #[serde(flatten)] point: Point } -> Option<Point>;
    /// The same for all points at once. None if the frame's element has gone or is flat.
    DocumentCall "placeFrame" PlaceFrame<'a> { frame_id: &'a str } -> Option<Matrix>;
    /// The document's origin, if that keeps files in its private file system.
    DocumentCall "originWithFiles" OriginWithFiles {} -> Option<String>;
    DocumentCall "fillStorage" FillStorage<'a> {
        origin: &'a str, local: Vec<(&'a String, &'a String)>, session: Vec<(&'a String, &'a String)>,
    } -> ();
}

replies! {
    Settled {
        quiet: bool,
        waited: bool,
        /// A link with a `download` attribute was clicked, of which the browser says nothing until the file comes.
        download: bool,
    }
}
