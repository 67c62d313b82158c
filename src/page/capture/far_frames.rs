//! Chromium does not draw a cross-site frame that is outside the viewport, so a larger picture gets those by scrolling.

use std::sync::Arc;

use super::camera::{self, Format};
use crate::{
    contract::Result,
    page::{
        deadline::Deadline,
        geometry::{Point, Rectangle},
        script::{
            Answer,
            capture::{Patch, ShiftPage, ViewportBox},
            tab::NextFrame,
        },
        tab::{Document, Driver, Script, Tab, child_deadline, frames},
    },
};

const MAX_PATCHES: usize = 12;

/// `area` is measured from the viewport. The page ends up scrolled as it was.
pub async fn picture_far_frames(
    Driver { tab, .. }: Driver<'_>,
    area: Rectangle,
    viewport: Rectangle,
    deadline: Deadline,
) -> Result<Vec<Patch>> {
    let parts = far_parts(tab, area, viewport, deadline).await?;
    let (mut patches, mut moved) = (Vec::new(), Point { x: 0.0, y: 0.0 });
    if parts.is_empty() {
        return Ok(patches);
    }
    let main = tab.document(deadline).await?;
    let shift = async |x: f64, y: f64| Script(tab).ask(&main, ShiftPage { x, y }, deadline.for_answer()).await;
    let pictured: Result<()> = async {
        for (frame, part) in parts {
            // The middle of the viewport is the least likely to be under a sticky bar.
            let (x, y) = (part.x - (viewport.width - part.width) / 2.0, part.y - (viewport.height - part.height) / 2.0);
            let Answer::Given(went) = shift((x - moved.x).round(), (y - moved.y).round()).await? else { break };
            moved = Point { x: moved.x + went.x, y: moved.y + went.y };
            // The frame learns that it shows from its parent's next frame, and draws in its own next one.
            for document in [&main, &frame, &frame] {
                let _ = Script(tab).ask(document, NextFrame {}, child_deadline(document, deadline)).await;
            }
            let picture = camera::viewport(tab, Format::Png, deadline).await?;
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
    tab: &Tab,
    area: Rectangle,
    viewport: Rectangle,
    deadline: Deadline,
) -> Result<Vec<(Arc<Document>, Rectangle)>> {
    let mut parts = Vec::new();
    for frame in frames::shown_documents(tab, deadline).await?.into_iter().filter(|it| it.channel != tab.channel) {
        let Ok(Answer::Given(own)) = Script(tab).ask(&frame, ViewportBox {}, child_deadline(&frame, deadline)).await
        else {
            continue;
        };
        let place = frames::lift_box(tab, &frame, own, deadline).await?.overlap(area);
        let Some(place) = place.filter(|place| !viewport.holds(*place)) else { continue };
        let tops = (0..MAX_PATCHES).map(|row| place.y + row as f64 * viewport.height);
        let pieces = tops.map_while(|y| Rectangle { x: place.x, y, ..viewport }.overlap(place));
        parts.extend(pieces.map(|piece| (frame.clone(), piece)));
    }
    parts.truncate(MAX_PATCHES);
    Ok(parts)
}
