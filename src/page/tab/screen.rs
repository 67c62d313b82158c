//! A tab's size and density. Pictures and points are in CSS pixels, whatever those are.

use serde::Deserialize;

use super::{core::Tab, emulation::Emulation, state::Metrics};
use crate::{
    cdp::commands::{Clip, GetLayoutMetrics, SetDeviceMetrics},
    contract::Result,
    page::deadline::Deadline,
};

/// The part of a DevTools client's `Emulation.setDeviceMetricsOverride` that matters here. 0 leaves a value alone.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resizing {
    width: u32,
    height: u32,
    device_scale_factor: f64,
    mobile: bool,
}

#[derive(Clone, Copy)]
pub struct Screen<'a>(pub &'a Tab);

impl Screen<'_> {
    /// Gives the tab its session's.
    pub fn reset(self) {
        let Emulation { width, height, device_scale_factor, is_mobile, .. } = *self.0.environment.emulation.lock();
        self.note(Resizing { width, height, device_scale_factor, mobile: is_mobile });
        let (screen_width, screen_height, mobile) = (width, height, is_mobile);
        self.0.channel.send(SetDeviceMetrics {
            width,
            height,
            screen_width,
            screen_height,
            device_scale_factor,
            mobile,
        });
    }

    pub fn note(self, Resizing { width, height, device_scale_factor, mobile }: Resizing) {
        self.0.update_if(|state| {
            let unless_zero = |given, known| if given == 0 { known } else { given };
            state.metrics = Metrics {
                size: (unless_zero(width, state.metrics.size.0), unless_zero(height, state.metrics.size.1)),
                density: Some(device_scale_factor).filter(|it| *it > 0.0 && *it != 1.0),
                is_mobile: mobile,
            };
            false
        });
    }

    /// The viewport's width and height. A phone shows more CSS pixels of a page that was not made for it.
    pub async fn size(self, deadline: Deadline) -> Result<(u32, u32)> {
        let Metrics { size, is_mobile, .. } = self.0.read(|state| state.metrics);
        if !is_mobile {
            return Ok(size);
        }
        self.visible_area(deadline).await.map(|area| (area.width as u32, area.height as u32))
    }

    /// The same for a page that is too busy to be asked.
    pub fn nominal_size(self) -> (u32, u32) {
        self.0.read(|state| state.metrics.size)
    }

    /// What to ask of the browser for a picture in CSS pixels of this area or, without one, of the viewport.
    pub(in crate::page) async fn clip_for(self, area: Option<Clip>, deadline: Deadline) -> Result<Option<Clip>> {
        let Metrics { density, is_mobile, .. } = self.0.read(|state| state.metrics);
        let area = match area {
            None if density.is_some() || is_mobile => Some(self.visible_area(deadline).await?),
            area => area,
        };
        Ok(area.map(|area| Clip { scale: 1.0 / density.unwrap_or(1.0), ..area }))
    }

    async fn visible_area(self, deadline: Deadline) -> Result<Clip> {
        let shown = self.0.finish(deadline, self.0.channel.call(GetLayoutMetrics {})).await?.css_visual_viewport;
        let (width, height) = (shown.client_width.round(), shown.client_height.round());
        Ok(Clip { x: shown.page_x, y: shown.page_y, width, height, scale: 1.0 })
    }

    /// Held while a picture is taken: Chromium garbles one that overlaps another.
    pub async fn picture_turn(&self) -> impl Drop + use<'_> {
        self.0.picture_turn.lock().await
    }
}
