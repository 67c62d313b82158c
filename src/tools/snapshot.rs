use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    registry::{ModelText, Reads, Takes, Tool, Transcript},
    viewport_picture::ViewportPicture,
};
use crate::{
    contract::{PageState, Result},
    page::{Occasion, Ref, SnapshotMode, SnapshotRequest, SnapshotScope},
    session::{Call, view},
};

/// Read the whole page as text with el_* ids. Actions already return it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// A next_offset, or 0 for the top.
    offset: Option<usize>,
    /// Leave out plain text.
    interactive_only: Option<bool>,
    include_screenshot: Option<bool>,
    /// Default true.
    include_refs: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PageSnapshot {
    #[serde(flatten)]
    page: PageState,
    /// The interactive elements in the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    refs: Option<Vec<Ref>>,
    #[serde(flatten)]
    screenshot: ViewportPicture,
}

impl ModelText for PageSnapshot {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.page).part(&self.screenshot);
    }
}

impl Tool for Snapshot {
    const NAME: &str = "snapshot";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"include_screenshot": true}"#;
    type Access = Reads;
    type Output = PageSnapshot;

    async fn run(&self, call: &Call) -> Result<PageSnapshot> {
        let tab = call.tab()?;
        if tab.dialog().is_none() && !tab.awaits_approval() {
            call.reader(&tab).wait_until_ready().await?;
        }
        let interactive_only = self.interactive_only.unwrap_or(false);
        let scope = SnapshotScope { interactive_only, ..call.options.snapshot.scope };
        let with_refs = self.include_refs.unwrap_or(true);
        let mode = if call.options.is_mode_open { SnapshotMode::Full } else { call.options.snapshot.mode };
        let request = SnapshotRequest {
            mode,
            scope,
            offset: self.offset,
            with_refs,
            occasion: Occasion::Look,
            ..call.options.snapshot.clone()
        };
        let (page, refs) = view::take_snapshot(call, &tab, &request, true).await?;
        let screenshot = ViewportPicture::take(call, &page, self.include_screenshot).await?;
        Ok(PageSnapshot { page, refs: with_refs.then_some(refs), screenshot })
    }
}
