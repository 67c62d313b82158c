//! Finds where the element ids go on a screenshot.

use crate::{
    contract::Result,
    page::{
        deadline::Deadline,
        geometry::Rectangle,
        read::{PageText, SnapshotScope},
        script::{
            Answer,
            capture::{Label, LabelBoxes},
        },
        tab::{Script, Tab, child_deadline, frames},
    },
};

const MAX_LABELS: usize = 2_000;

/// The interactive elements that show in `area`, which is measured from the viewport. Their boxes are measured
/// from `area`.
pub async fn labels(tab: &Tab, area: Rectangle, beyond_viewport: bool, deadline: Deadline) -> Result<Vec<Label>> {
    let scope = SnapshotScope { interactive_only: true, ..SnapshotScope::default() };
    let page = PageText::read(tab, scope, 0, deadline).await?;
    let refs = page.refs_in(&page.text);
    let mut labels = Vec::new();
    for document in frames::shown_documents(tab, deadline).await? {
        let ids: Vec<_> = refs.iter().filter_map(|it| document.local(it.id)).collect();
        if ids.is_empty() {
            continue;
        }
        let is_main = document.frame_id == tab.target_id;
        let request = LabelBoxes { ids, beyond_viewport: beyond_viewport && is_main };
        let patience = if is_main { deadline.for_answer() } else { child_deadline(&document, deadline) };
        let boxes = match Script(tab).ask(&document, request, patience).await {
            Err(error) if is_main => return Err(error),
            answer => answer.ok().and_then(Answer::unless_gone).unwrap_or_default(),
        };
        for (id, own) in boxes {
            labels.extend(
                frames::lift_box(tab, &document, own, deadline).await?.within(area).map(|it| (document.global(id), it)),
            );
        }
    }
    labels.sort_by_key(|(id, _)| id.0);
    labels.truncate(MAX_LABELS);
    Ok(labels)
}
