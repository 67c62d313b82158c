//! Takes a picture of a tab as it is.

use base64::prelude::*;
use serde::Deserialize;
use utoipa::ToSchema;

use super::masks::{is_masked, mask_secrets};
use crate::{
    cdp::{
        CdpError,
        commands::{CaptureScreenshot, Clip},
    },
    contract::Result,
    page::{
        deadline::Deadline,
        tab::{Screen, Tab},
    },
};

#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = ImageFormat)]
pub enum Format {
    #[default]
    Png,
    #[serde(alias = "jpg")]
    Jpeg,
    Webp,
}

/// Its pictures are in base64.
#[derive(Clone, Copy)]
pub struct Camera<'a>(pub &'a Tab);

impl Camera<'_> {
    pub async fn viewport(self, format: Format, deadline: Deadline) -> Result<String> {
        self.take(format, None, false, deadline).await
    }

    pub async fn take(
        self,
        format: Format,
        clip: Option<Clip>,
        beyond_viewport: bool,
        deadline: Deadline,
    ) -> Result<String> {
        let screen = Screen(self.0);
        let clip = screen.clip_for(clip, deadline).await?;
        let capture = || CaptureScreenshot { format: format.into(), clip, capture_beyond_viewport: beyond_viewport };
        let taking = async {
            let _turn = screen.picture_turn().await;
            loop {
                mask_secrets(self.0, deadline).await;
                let picture = self.0.channel.call(capture()).await;
                // A page that came meanwhile may have been drawn with a value in a field.
                if picture.is_err() || is_masked(self.0) {
                    return picture;
                }
            }
        };
        Ok(self.0.finish(deadline, taking).await?.data)
    }

    pub fn decode(self, base64: &str) -> Result<Vec<u8>> {
        BASE64_STANDARD.decode(base64).map_err(|cause| self.0.explain(CdpError::Unreadable(cause.to_string())))
    }
}
