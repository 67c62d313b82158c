use base64::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Takes, Tool, Transcript};
use crate::{
    contract::{Error, Result},
    page::{Area, Format, Target},
    session::{Call, files, handover},
    store::FileKind,
};

/// Take a picture of the page.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Screenshot {
    full_page: Option<bool>,
    /// An id or visible text.
    element: Option<String>,
    /// [left, top, right, bottom] of the viewport, to enlarge.
    #[schema(value_type = Option<Vec<f64>>, min_items = 4, max_items = 4)]
    region: Option<[f64; 4]>,
    /// Draw the el_* ids on it.
    annotate: Option<bool>,
    format: Option<Format>,
    /// Also return it as base64.
    inline: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Picture {
    /// The URL path that serves it.
    pub screenshot_path: String,
    width: u32,
    height: u32,
    /// Whether it was cut at 8,000 pixels a side.
    truncated: bool,
    /// What the picture leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// With `inline`: the picture in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<String>,
}

impl ModelText for Picture {
    fn write(&self, text: &mut Transcript) {
        text.screenshot(Some(&self.screenshot_path)).line("width", self.width).line("height", self.height);
        text.flag("truncated", self.truncated).line("note", &self.note);
    }
}

impl Screenshot {
    pub fn of_whole_page() -> Self {
        Self { full_page: Some(true), ..Self::default() }
    }
}

impl Tool for Screenshot {
    const NAME: &str = "screenshot";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"annotate": true}"#;
    type Access = Reads;
    type Output = Picture;

    async fn run(&self, call: &Call) -> Result<Picture> {
        let area = match (&self.element, self.full_page.unwrap_or(false)) {
            (None, false) if let Some(region) = self.region.filter(|_| self.annotate != Some(true)) => {
                Area::Region(region)
            }
            _ if self.region.is_some() => {
                return Err(Error::invalid("region goes without element, full_page and annotate."));
            }
            (Some(_), true) => return Err(Error::invalid("Give either element or full_page.")),
            (Some(element), false) => Area::Element(Target::id_or_text("element", element)?),
            (None, true) => Area::FullPage,
            (None, false) => Area::Viewport,
        };
        let is_viewport = matches!(area, Area::Viewport);
        let permit = if is_viewport { None } else { Some(handover::permit_scrolling(call).await?) };
        let (tab, format) = (call.ready_tab().await?, self.format.unwrap_or_default());
        let _room = files::make_room(call, is_viewport).await?;
        let annotate = self.annotate.unwrap_or(false);
        let taken = match permit {
            Some(permit) => call.timed("picture", permit.reader(&tab).screenshot(&area, format, annotate)).await?,
            None => call.timed("picture", call.reader(&tab).viewport_screenshot(format, annotate)).await?,
        };
        let data = (self.inline == Some(true)).then(|| BASE64_STANDARD.encode(&taken.bytes));
        let id = files::store(call, FileKind::Screenshot, &format!("screenshot.{}", <&str>::from(format)), taken.bytes)
            .await?;
        Ok(Picture {
            screenshot_path: FileKind::Screenshot.path(id),
            width: taken.width,
            height: taken.height,
            truncated: taken.cut,
            note: Some(taken.omissions.join(" ")).filter(|note| !note.is_empty()),
            data,
        })
    }
}
