//! Finds where the element ids go on a screenshot.

use serde_json::json;

use super::{Deadline, SnapshotScope, Tab, frames::child_deadline, picture::Rectangle};
use crate::contract::{ElementId, Result};

const MAX_LABELS: usize = 2_000;

type Label = (ElementId, Rectangle);

impl Tab {
    /// The interactive elements that show in `area`, which is measured from the viewport. Their boxes are measured
    /// from `area`.
    pub(super) async fn labels(
        &self,
        area: Rectangle,
        beyond_viewport: bool,
        deadline: Deadline,
    ) -> Result<Vec<Label>> {
        let scope = SnapshotScope { interactive_only: true, ..SnapshotScope::default() };
        let capture = self.capture(scope, 0, deadline).await?;
        let refs = capture.refs_in(&capture.text);
        let mut labels = Vec::new();
        for document in self.shown_documents(deadline).await? {
            let ids: Vec<_> = refs.iter().filter_map(|it| document.local(it.id)).collect();
            if ids.is_empty() {
                continue;
            }
            let is_main = document.frame_id == self.target_id;
            let request = json!({ "ids": ids, "beyondViewport": beyond_viewport && is_main });
            let patience = if is_main { deadline.for_answer() } else { child_deadline(deadline) };
            let boxes: Vec<(u64, Rectangle)> = match self.ask(&document, "labelBoxes", request, patience).await {
                Err(error) if is_main => return Err(error),
                answer => answer.ok().flatten().unwrap_or_default(),
            };
            for (id, own) in boxes {
                labels.extend(
                    self.lift_box(&document, own, deadline).await?.within(area).map(|it| (document.global(id), it)),
                );
            }
        }
        labels.sort_by_key(|(id, _)| id.0);
        labels.truncate(MAX_LABELS);
        Ok(labels)
    }
}
