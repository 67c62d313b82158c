//! Takes a picture of a tab as it is. Pictures are in base64 until they are decoded.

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
        tab::{Tab, screen},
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

pub async fn viewport(tab: &Tab, format: Format, deadline: Deadline) -> Result<String> {
    take(tab, format, None, false, deadline).await
}

pub async fn take(
    tab: &Tab,
    format: Format,
    clip: Option<Clip>,
    beyond_viewport: bool,
    deadline: Deadline,
) -> Result<String> {
    let clip = screen::clip_for(tab, clip, deadline).await?;
    let capture = || CaptureScreenshot { format: format.into(), clip, capture_beyond_viewport: beyond_viewport };
    let taking = async {
        let _turn = screen::picture_turn(tab).await;
        loop {
            mask_secrets(tab, deadline).await;
            let picture = tab.channel.call(capture()).await;
            // A page that came meanwhile may have been drawn with a value in a field.
            if picture.is_err() || is_masked(tab) {
                return picture;
            }
        }
    };
    Ok(tab.finish(deadline, taking).await?.data)
}

pub fn decode(tab: &Tab, base64: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(base64).map_err(|cause| tab.explain(CdpError::Unreadable(cause.to_string())))
}
