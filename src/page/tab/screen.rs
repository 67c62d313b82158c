//! A tab's size and density. Pictures and points are in CSS pixels, whatever those are.

use serde::Deserialize;

use super::{
    core::Tab,
    emulation::Emulation,
    state::{Metrics, TabState},
};
use crate::{
    cdp::commands::{Clip, GetLayoutMetrics, SetDeviceMetrics},
    contract::Result,
    page::{deadline::Deadline, geometry::Point},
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

/// Gives the tab the size and density that its session was opened with.
pub fn reset(tab: &Tab) {
    let Emulation { width, height, device_scale_factor, is_mobile, .. } = *tab.environment.emulation.lock();
    note_resizing(tab, Resizing { width, height, device_scale_factor, mobile: is_mobile });
    let (screen_width, screen_height, mobile) = (width, height, is_mobile);
    tab.channel.send(SetDeviceMetrics { width, height, screen_width, screen_height, device_scale_factor, mobile });
}

pub fn note_resizing(tab: &Tab, Resizing { width, height, device_scale_factor, mobile }: Resizing) {
    let unless_zero = |given, known| if given == 0 { known } else { given };
    tab.update_quietly(|state| {
        let (known_width, known_height) = state.metrics().size;
        state.set_metrics(Metrics {
            size: (unless_zero(width, known_width), unless_zero(height, known_height)),
            density: Some(device_scale_factor).filter(|it| *it > 0.0 && *it != 1.0),
            is_mobile: mobile,
        });
    });
}

/// The viewport's width and height. A phone shows more CSS pixels of a page that was not made for it.
pub async fn size(tab: &Tab, deadline: Deadline) -> Result<(u32, u32)> {
    let Metrics { size, is_mobile, .. } = tab.read(TabState::metrics);
    if !is_mobile {
        return Ok(size);
    }
    visible_area(tab, deadline).await.map(|area| (area.width as u32, area.height as u32))
}

/// Where the viewport's corner is among the main document's own points. A phone lays a wide page out in a window that is
/// larger than its screen, and pans over that. Scripts measure from the window; pictures and the mouse, from the screen.
pub(in crate::page) async fn pan(tab: &Tab, deadline: Deadline) -> Result<Point> {
    if !tab.read(TabState::metrics).is_mobile {
        return Ok(Point { x: 0.0, y: 0.0 });
    }
    let shown = tab.finish(deadline, tab.channel.call(GetLayoutMetrics {})).await?.css_visual_viewport;
    Ok(Point { x: shown.offset_x, y: shown.offset_y })
}

/// The size that the tab was given, for when its page is too busy to be asked.
pub fn nominal_size(tab: &Tab) -> (u32, u32) {
    tab.read(TabState::metrics).size
}

/// What to ask of the browser for a picture in CSS pixels of this area or, without one, of the viewport.
pub(in crate::page) async fn clip_for(tab: &Tab, area: Option<Clip>, deadline: Deadline) -> Result<Option<Clip>> {
    let Metrics { density, is_mobile, .. } = tab.read(TabState::metrics);
    let area = match area {
        None if density.is_some() || is_mobile => Some(visible_area(tab, deadline).await?),
        area => area,
    };
    Ok(area.map(|area| Clip { scale: area.scale / density.unwrap_or(1.0), ..area }))
}

async fn visible_area(tab: &Tab, deadline: Deadline) -> Result<Clip> {
    let shown = tab.finish(deadline, tab.channel.call(GetLayoutMetrics {})).await?.css_visual_viewport;
    let (width, height) = (shown.client_width.round(), shown.client_height.round());
    Ok(Clip { x: shown.page_x, y: shown.page_y, width, height, scale: 1.0 })
}

/// Held while a picture is taken: Chromium garbles one that overlaps another.
pub async fn picture_turn(tab: &Tab) -> impl Drop + use<'_> {
    tab.picture_turn.lock().await
}
