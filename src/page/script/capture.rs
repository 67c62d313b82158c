//! Calls that measure a document for a picture, and draw on the picture.

use serde::Serialize;

use super::call::{LocalId, calls};
use crate::{
    contract::ElementId,
    page::geometry::{Point, Rectangle},
};

calls! {
    /// The part of an element's box that the panes around it let show.
    ElementCall "unclippedBox" UnclippedBox {} -> Rectangle;
    DocumentCall "viewportBox" ViewportBox {} -> Rectangle;
    DocumentCall "startsAtRight" StartsAtRight {} -> bool;
    /// Scrolls the page, and answers how far it went.
    DocumentCall "shiftPage" ShiftPage { x: f64, y: f64 } -> Point;
    DocumentCall "labelBoxes" LabelBoxes { ids: Vec<LocalId>, beyond_viewport: bool } -> Vec<(LocalId, Rectangle)>;
    /// Pictures are in base64.
    DocumentCall "paint" Paint { picture: String, format: &'static str, patches: Vec<Patch>, labels: Vec<Label> } -> String;
    /// Makes scrolling panes, and the child frames that hide so much, as tall as their content. Answers how much of
    /// this document its own viewport hides.
    DocumentCall "unroll" Unroll<'a> { frames: &'a [(String, f64)], limit: f64, is_for_paper: bool } -> f64;
    /// Answers how many pictures within `reach` of the top have still not come.
    DocumentCall "loadPictures" LoadPictures { limit_ms: u128, reach: f64 } -> usize;
    DocumentCall "countCutPanes" CountCutPanes {} -> usize;
    /// Undoes `Unroll` and `LoadPictures`.
    DocumentCall "rollBack" RollBack {} -> ();
}

pub type Label = (ElementId, Rectangle);

/// A picture of the viewport, of which one part belongs in a larger picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Patch {
    pub picture: String,
    pub from: Rectangle,
    pub to: Rectangle,
}
