//! Makes a picture fit what model hosts accept. One that does not fails every later turn of its conversation.

use std::{io::Cursor, sync::LazyLock, time::Duration};

use image::{DynamicImage, ImageFormat, ImageReader, ImageResult, codecs::jpeg::JpegEncoder};

use crate::budget::{Budget, BudgetLimits};

const MAX_SIDE_PX: u32 = 2_000;
/// Under 5 MB also in base64.
const MAX_BYTES: usize = 3_700_000;
const JPEG_QUALITIES: [u8; 3] = [85, 60, 30];

/// The largest picture takes 256 MB while it is decoded.
static DECODED_BYTES: LazyLock<Budget> = LazyLock::new(|| {
    Budget::new(BudgetLimits {
        what: "memory for scaling pictures",
        tenant: 256 << 20,
        node: 320 << 20,
        reserve: 64 << 20,
        light: 64 << 20,
    })
});
const ROOM_PATIENCE: Duration = Duration::from_secs(60);

pub struct FittedPicture {
    pub bytes: Vec<u8>,
    pub content_type: &'static str,
    /// Says by how much it was scaled, if it was.
    pub scale: Option<String>,
}

/// None if it is no picture that can be read.
pub async fn fit(tenant: &str, bytes: Vec<u8>) -> Option<FittedPicture> {
    let format = image::guess_format(&bytes).ok()?;
    let (width, height) = ImageReader::with_format(Cursor::new(&bytes), format).into_dimensions().ok()?;
    if width.max(height) <= MAX_SIDE_PX && bytes.len() <= MAX_BYTES {
        return Some(FittedPicture { bytes, content_type: format.to_mime_type(), scale: None });
    }
    let turn = DECODED_BYTES.of(tenant).take_within(4 * width as usize * height as usize, ROOM_PATIENCE).await.ok()?;
    let shrinking = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        shrink(&bytes, format)
    });
    shrinking.await.ok()?.ok()
}

fn shrink(bytes: &[u8], format: ImageFormat) -> ImageResult<FittedPicture> {
    let mut picture = image::load_from_memory_with_format(bytes, format)?;
    let longest = picture.width().max(picture.height());
    let mut scale = None;
    if longest > MAX_SIDE_PX {
        picture = picture.thumbnail(MAX_SIDE_PX, MAX_SIDE_PX);
        let factor = (f64::from(MAX_SIDE_PX) / f64::from(longest) * 10_000.0).round() / 10_000.0;
        let (width, height) = (picture.width(), picture.height());
        scale = Some(format!("{factor}. The image was scaled to {width} by {height}; divide its coordinates by this."));
    }
    let picture = DynamicImage::from(picture.into_rgb8());
    let (mut bytes, mut encoding) = (Vec::new(), ImageFormat::Png);
    if format == ImageFormat::Png {
        picture.write_to(Cursor::new(&mut bytes), encoding)?;
    }
    for quality in JPEG_QUALITIES {
        if bytes.is_empty() || bytes.len() > MAX_BYTES {
            (bytes, encoding) = (Vec::new(), ImageFormat::Jpeg);
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))?;
        }
    }
    Ok(FittedPicture { bytes, content_type: encoding.to_mime_type(), scale })
}
