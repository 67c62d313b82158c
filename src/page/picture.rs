//! Screenshots.

use std::sync::Arc;

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{Deadline, Point, Progress, Purpose, Tab, Target, document::Document, locate::Attempt};
use crate::{
    cdp::{
        CdpError,
        commands::{CaptureScreenshot, Clip, GetLayoutMetrics},
    },
    contract::{Code, Error, Result},
};

const MAX_SIDE_PX: f64 = 8_000.0;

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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rectangle {
    pub(super) fn holds(self, inner: Self) -> bool {
        let (right, bottom) = (inner.x + inner.width, inner.y + inner.height);
        inner.x >= self.x && inner.y >= self.y && right <= self.x + self.width && bottom <= self.y + self.height
    }

    /// In whole pixels.
    pub(super) fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x).round(), self.y.max(other.y).round());
        let width = (self.x + self.width).min(other.x + other.width).round() - x;
        let height = (self.y + self.height).min(other.y + other.height).round() - y;
        (width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }

    /// Measured from the corner of `area`, in whole pixels. None if it lies outside.
    pub(super) fn within(self, area: Self) -> Option<Self> {
        let (x, y) = ((self.x - area.x).round(), (self.y - area.y).round());
        let (width, height) = (self.width.round(), self.height.round());
        (x < area.width && y < area.height && x + width > 0.0 && y + height > 0.0).then_some(Self {
            x,
            y,
            width,
            height,
        })
    }
}

fn changed_while_pictured() -> Error {
    Code::UrlChanged.because("The tab went to another page while its picture was being taken. Try again.")
}

impl Tab {
    pub async fn screenshot(
        &self,
        area: &Area,
        format: Format,
        annotate: bool,
        progress: &Progress,
    ) -> Result<Picture> {
        let viewport = {
            let emulation = self.shared.emulation.lock();
            Rectangle { x: 0.0, y: 0.0, width: emulation.width.into(), height: emulation.height.into() }
        };
        let deadline = progress.navigation_deadline();
        let (wanted, scroll) = self.measure(area, viewport, progress).await?;
        let side = |length: f64| length.round().clamp(1.0, MAX_SIDE_PX);
        let (width, height) = (side(wanted.width), side(wanted.height));
        let shown = Rectangle { width, height, ..wanted };
        let fits = viewport.holds(shown);
        let clip = scroll.map(|by| Clip {
            x: (wanted.x + by.x).round(),
            y: (wanted.y + by.y).round(),
            width,
            height,
            scale: 1.0,
        });

        let labels = if annotate { self.labels(shown, !fits, deadline).await? } else { Vec::new() };
        let capture = CaptureScreenshot { format: format.into(), clip, capture_beyond_viewport: !fits };
        let mut picture = self.finish(deadline, self.take_picture(capture)).await?.data;
        let patches = if fits { Vec::new() } else { self.picture_far_frames(shown, viewport, deadline).await? };
        if !labels.is_empty() || !patches.is_empty() {
            let request =
                json!({ "picture": picture, "format": <&str>::from(format), "patches": patches, "labels": labels });
            let document = self.document(deadline).await?;
            picture = self
                .ask(&document, "paint", request, deadline.for_answer())
                .await?
                .ok_or_else(changed_while_pictured)?;
        }
        let cut = wanted.width.max(wanted.height).round() > MAX_SIDE_PX;
        Ok(Picture { bytes: self.decode(&picture)?, width: width as u32, height: height as u32, cut })
    }

    /// The area as measured from the viewport and, unless it is the viewport, how far the page is scrolled.
    async fn measure(
        &self,
        area: &Area,
        viewport: Rectangle,
        progress: &Progress,
    ) -> Result<(Rectangle, Option<Point>)> {
        let element = match area {
            Area::Viewport => return Ok((viewport, None)),
            Area::FullPage => None,
            Area::Element(target) => Some(self.bounds_of(target, progress.element_deadline()).await?),
        };
        let deadline = progress.navigation_deadline();
        let layout = self.finish(deadline, self.channel.call(GetLayoutMetrics {})).await?;
        let (size, mut x, y) =
            (layout.css_content_size, layout.css_visual_viewport.page_x, layout.css_visual_viewport.page_y);
        if size.width > viewport.width {
            let document = self.document(deadline).await?;
            if self.ask(&document, "startsAtRight", json!(null), deadline.for_answer()).await? == Some(true) {
                x += size.width - viewport.width;
            }
        }
        let page =
            Rectangle { x: -x, y: -y, width: size.width.max(viewport.width), height: size.height.max(viewport.height) };
        Ok((element.unwrap_or(page), Some(Point { x, y })))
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
            self.lift_box(&element.document, own, deadline).await.map(Attempt::Done)
        })
        .await
    }

    /// Where a box of a frame's viewport lies in the tab's.
    pub(super) async fn lift_box(
        &self,
        document: &Arc<Document>,
        own: Rectangle,
        deadline: Deadline,
    ) -> Result<Rectangle> {
        let near = self.lift(document, Point { x: own.x, y: own.y }, deadline).await?;
        let far = self.lift(document, Point { x: own.x + own.width, y: own.y + own.height }, deadline).await?;
        let (width, height) = ((far.x - near.x).abs(), (far.y - near.y).abs());
        Ok(Rectangle { x: near.x.min(far.x), y: near.y.min(far.y), width, height })
    }
}
