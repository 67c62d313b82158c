//! Screenshots.

use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use super::{Deadline, Point, Progress, Purpose, SnapshotScope, Tab, Target, document::Document, locate::Attempt};
use crate::{
    cdp::{
        CdpError,
        commands::{CaptureScreenshot, Clip, GetLayoutMetrics},
    },
    contract::{Code, Result},
};

const MAX_SIDE_PX: f64 = 8_000.0;
const MAX_LABELS: usize = 1_000;

#[derive(Clone, Copy, Debug, Default, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = ImageFormat)]
pub enum Format {
    #[default]
    Png,
    #[serde(alias = "jpg", alias = "JPG")]
    Jpeg,
    Webp,
}

pub enum Area {
    Viewport,
    FullPage,
    Element(Target),
}

pub struct Picture {
    pub bytes: Vec<u8>,
    pub width: u32,
    pub height: u32,
    /// The area was larger than a picture may be.
    pub cut: bool,
}

#[derive(Deserialize)]
struct Rectangle {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Tab {
    pub async fn screenshot(
        &self,
        area: &Area,
        format: Format,
        annotate: bool,
        progress: &Progress,
    ) -> Result<Picture> {
        let (width, height) = {
            let emulation = self.shared.emulation.lock();
            (f64::from(emulation.width), f64::from(emulation.height))
        };
        let deadline = progress.navigation_deadline();
        let (wanted, beyond_viewport) = match area {
            Area::Viewport => (None, false),
            Area::FullPage => {
                let size = self.finish(deadline, self.channel.call(GetLayoutMetrics {})).await?.css_content_size;
                let whole = Rectangle { x: 0.0, y: 0.0, width: size.width.max(width), height: size.height.max(height) };
                (Some(whole), size.width > width || size.height > height)
            }
            Area::Element(target) => {
                let seen = self.bounds_of(target, progress.element_deadline()).await?;
                let scroll = self.finish(deadline, self.channel.call(GetLayoutMetrics {})).await?.css_visual_viewport;
                let fits =
                    seen.x >= 0.0 && seen.y >= 0.0 && seen.x + seen.width <= width && seen.y + seen.height <= height;
                (Some(Rectangle { x: seen.x + scroll.page_x, y: seen.y + scroll.page_y, ..seen }), !fits)
            }
        };
        let side = |length: f64| length.round().clamp(1.0, MAX_SIDE_PX);
        let clip = wanted.as_ref().map(|it| Clip {
            x: it.x,
            y: it.y,
            width: side(it.width),
            height: side(it.height),
            scale: 1.0,
        });

        let labelled = if annotate { self.draw_labels(deadline).await? } else { Vec::new() };
        let capture = CaptureScreenshot { format: format.into(), clip, capture_beyond_viewport: beyond_viewport };
        let taken = self.finish(deadline, self.take_picture(capture)).await;
        labelled.iter().for_each(|document| self.tell(document, "clearLabels"));

        let (width, height) = clip.map_or((width, height), |clip| (clip.width, clip.height));
        let cut = wanted.is_some_and(|wanted| wanted.width.max(wanted.height).round() > MAX_SIDE_PX);
        Ok(Picture { bytes: self.decode(&taken?.data)?, width: width as u32, height: height as u32, cut })
    }

    pub(super) fn decode(&self, base64: &str) -> Result<Vec<u8>> {
        BASE64_STANDARD.decode(base64).map_err(|cause| self.explain(CdpError::Unreadable(cause.to_string())))
    }

    /// Scrolls to an element, and gives its box in the tab's viewport.
    async fn bounds_of(&self, target: &Target, deadline: Deadline) -> Result<Rectangle> {
        self.retry(target, Purpose::Any, deadline, |element, _| async move {
            self.ask_about::<bool>(&element, "reveal", json!({}), deadline).await?;
            let own: Rectangle = self.ask_about(&element, "bounds", json!({}), deadline).await?;
            if own.width < 1.0 || own.height < 1.0 {
                return Ok(Attempt::NotYet(Code::ElementNotFound.because(format!("{target} has nothing to show."))));
            }
            let near = self.lift(&element.document, Point { x: own.x, y: own.y }, deadline).await?;
            let far =
                self.lift(&element.document, Point { x: own.x + own.width, y: own.y + own.height }, deadline).await?;
            let (width, height) = ((far.x - near.x).abs(), (far.y - near.y).abs());
            Ok(Attempt::Done(Rectangle { x: near.x.min(far.x), y: near.y.min(far.y), width, height }))
        })
        .await
    }

    /// Returns the documents that now show labels.
    async fn draw_labels(&self, deadline: Deadline) -> Result<Vec<std::sync::Arc<Document>>> {
        let capture = self.capture(SnapshotScope { within: None, interactive_only: true }, 0, deadline).await?;
        // Those on screen come first, in case there are too many.
        let mut lines: Vec<_> = capture.text.lines().zip(&capture.on_screen).collect();
        lines.sort_by_key(|(_, on_screen)| !**on_screen);
        let refs: Vec<_> = lines.iter().flat_map(|(line, _)| capture.refs_in(line)).take(MAX_LABELS).collect();
        let mut labelled = Vec::new();
        for document in self.read(|state| state.documents().cloned().collect::<Vec<_>>()) {
            let labels: Vec<_> = refs.iter().filter_map(|it| Some((document.local(it.id)?, it.id))).collect();
            if !labels.is_empty() {
                // A failure still leaves the document in the list, so that its labels are cleared.
                let _ = self.ask::<()>(&document, "drawLabels", json!(labels), deadline.for_answer()).await;
                labelled.push(document);
            }
        }
        Ok(labelled)
    }
}
