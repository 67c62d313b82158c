//! The picture that `include_screenshot` adds to a reply.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Transcript};
use crate::{
    contract::{PageState, Result},
    page::Format,
    session::{Call, files},
    store::FileKind,
};

const REMINDER: &str = "The picture shows only the viewport. Prefer the snapshot's ids; act takes coordinates as at.";

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct ViewportPicture {
    /// The URL path of a PNG of the viewport.
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot_reminder: Option<String>,
}

impl ViewportPicture {
    /// There is none while a dialog holds the tab.
    pub async fn take(call: &Call, page: &PageState, is_wanted: Option<bool>) -> Result<Self> {
        if is_wanted != Some(true) || page.dialog.is_some() {
            return Ok(Self::default());
        }
        let tab = call.tab_with_id(page.tab_id)?;
        let _room = files::make_room(call, true).await?;
        let picture = call.reader(&tab).viewport_screenshot(Format::Png, false).await?;
        let id = files::store(call, FileKind::Screenshot, "screenshot.png", picture.bytes).await?;
        Ok(Self { screenshot_path: Some(FileKind::Screenshot.path(id)), screenshot_reminder: Some(REMINDER.into()) })
    }
}

impl ModelText for ViewportPicture {
    fn write(&self, text: &mut Transcript) {
        text.screenshot(self.screenshot_path.as_deref());
    }
}
