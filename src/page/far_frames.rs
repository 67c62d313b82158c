//! Chromium does not draw a cross-site frame that is outside the viewport, so a larger picture gets those by scrolling.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Deadline, Format, Point, Tab, document::Document, frames::child_deadline, picture::Rectangle};
use crate::{cdp::commands::CaptureScreenshot, contract::Result};

const MAX_PATCHES: usize = 12;

/// A picture of the viewport, of which one part belongs in a larger picture.
#[derive(Serialize)]
pub(super) struct Patch {
    picture: String,
    from: Rectangle,
    to: Rectangle,
}

impl Tab {
    /// `area` is measured from the viewport. The page ends up scrolled as it was.
    pub(super) async fn picture_far_frames(
        &self,
        area: Rectangle,
        viewport: Rectangle,
        deadline: Deadline,
    ) -> Result<Vec<Patch>> {
        let parts = self.far_parts(area, viewport, deadline).await?;
        let (mut patches, mut moved) = (Vec::new(), Point { x: 0.0, y: 0.0 });
        if parts.is_empty() {
            return Ok(patches);
        }
        let main = self.document(deadline).await?;
        let shift = async |x: f64, y: f64| {
            self.ask::<Point>(&main, "shiftPage", json!({ "x": x, "y": y }), deadline.for_answer()).await
        };
        let pictured: Result<()> = async {
            for (frame, part) in parts {
                // The middle of the viewport is the least likely to be under a sticky bar.
                let (x, y) =
                    (part.x - (viewport.width - part.width) / 2.0, part.y - (viewport.height - part.height) / 2.0);
                let Some(went) = shift((x - moved.x).round(), (y - moved.y).round()).await? else { break };
                moved = Point { x: moved.x + went.x, y: moved.y + went.y };
                // The frame learns that it shows from its parent's next frame, and draws in its own next one.
                for document in [&main, &frame, &frame] {
                    let _ = self.ask::<()>(document, "nextFrame", Value::Null, child_deadline(deadline)).await;
                }
                let capture =
                    CaptureScreenshot { format: Format::Png.into(), clip: None, capture_beyond_viewport: false };
                let picture = self.finish(deadline, self.take_picture(capture)).await?.data;
                let from = Rectangle { x: part.x - moved.x, y: part.y - moved.y, ..part };
                patches.extend(part.within(area).map(|to| Patch { picture, from, to }));
            }
            Ok(())
        }
        .await;
        shift(-moved.x, -moved.y).await?;
        pictured.map(|()| patches)
    }

    /// What the viewport does not hold of the cross-site frames in `area`, in pieces that it could hold.
    async fn far_parts(
        &self,
        area: Rectangle,
        viewport: Rectangle,
        deadline: Deadline,
    ) -> Result<Vec<(Arc<Document>, Rectangle)>> {
        let mut parts = Vec::new();
        for frame in self.shown_documents(deadline).await?.into_iter().filter(|it| it.channel != self.channel) {
            let Ok(Some(own)) = self.ask(&frame, "viewportBox", Value::Null, child_deadline(deadline)).await else {
                continue;
            };
            let place = self.lift_box(&frame, own, deadline).await?.overlap(area);
            let Some(place) = place.filter(|place| !viewport.holds(*place)) else { continue };
            let tops = (0..MAX_PATCHES).map(|row| place.y + row as f64 * viewport.height);
            let pieces = tops.map_while(|y| Rectangle { x: place.x, y, ..viewport }.overlap(place));
            parts.extend(pieces.map(|piece| (frame.clone(), piece)));
        }
        parts.truncate(MAX_PATCHES);
        Ok(parts)
    }
}
