//! Screenshots of the viewport, the whole page or one element.

use super::{
    camera::{self, Format},
    far_frames::picture_far_frames,
    labels::labels,
    unrolled::{Medium, Unrolled},
};
use crate::{
    cdp::commands::{Clip, GetLayoutMetrics},
    contract::{Code, Error, Result},
    page::{
        deadline::Deadline,
        geometry::{Point, Rectangle},
        locate::{Attempt, Resolved, Target, locator},
        script::{
            Answer, Purpose,
            capture::{Paint, StartsAtRight, UnclippedBox},
            input::Reveal,
        },
        tab::{Driver, Script, frames, screen},
    },
};

const MAX_SIDE_PX: f64 = 8_000.0;
const MAX_ZOOM: f64 = 8.0;

pub enum Area {
    Viewport,
    FullPage,
    Element(Target),
    /// Its left, top, right and bottom in the viewport. It is enlarged to fit the viewport.
    Region([f64; 4]),
}

pub struct Picture {
    pub bytes: Vec<u8>,
    pub width: u32,
    pub height: u32,
    /// The area was larger than a picture may be.
    pub cut: bool,
    /// Sentences on what it leaves out.
    pub omissions: Vec<String>,
}

fn changed_while_pictured() -> Error {
    Code::UrlChanged.because("The tab went to another page while its picture was being taken. Try again.")
}

pub async fn take(driver: Driver<'_>, area: &Area, format: Format, annotate: bool) -> Result<Picture> {
    let Driver { tab, progress } = driver;
    let deadline = progress.navigation_deadline();
    let (width, height) = screen::size(tab, deadline).await?;
    let viewport = Rectangle { x: 0.0, y: 0.0, width: width.into(), height: height.into() };
    let unrolled = match area {
        Area::FullPage => Some(Unrolled::begin(driver, Medium::Picture(MAX_SIDE_PX), deadline).await?),
        _ => None,
    };
    let (wanted, scroll) = measure(driver, area, viewport).await?;
    let side = |length: f64| length.round().clamp(1.0, MAX_SIDE_PX);
    let (width, height) = (side(wanted.width), side(wanted.height));
    let shown = Rectangle { width, height, ..wanted };
    let fits = viewport.holds(shown);
    let scale = if matches!(area, Area::Region(_)) {
        (viewport.width / width).min(viewport.height / height).min(MAX_ZOOM)
    } else {
        1.0
    };
    let clip =
        scroll.map(|by| Clip { x: (wanted.x + by.x).round(), y: (wanted.y + by.y).round(), width, height, scale });

    let labels = if annotate { labels(tab, shown, !fits, deadline).await? } else { Vec::new() };
    let mut picture = camera::take(tab, format, clip, !fits, deadline).await?;
    let patches = if fits { Vec::new() } else { picture_far_frames(driver, shown, viewport, deadline).await? };
    if !labels.is_empty() || !patches.is_empty() {
        let (document, paint) =
            (tab.document(deadline).await?, Paint { picture, format: format.into(), patches, labels });
        let painted = Script(tab).ask(&document, paint, deadline.for_answer()).await?;
        picture = painted.unless_gone().ok_or_else(changed_while_pictured)?;
    }
    let cut = wanted.width.max(wanted.height).round() > MAX_SIDE_PX;
    let mut omissions = Vec::from_iter(cut.then(|| "The picture was cut at 8,000 px a side.".to_owned()));
    omissions.extend(unrolled.iter().flat_map(Unrolled::omissions));
    let [width, height] = [width, height].map(|side| (side * scale).round() as u32);
    Ok(Picture { bytes: camera::decode(tab, &picture)?, width, height, cut, omissions })
}

/// The area as measured from the viewport and, unless it is the viewport, how far the page is scrolled.
async fn measure(driver: Driver<'_>, area: &Area, viewport: Rectangle) -> Result<(Rectangle, Option<Point>)> {
    let Driver { tab, progress } = driver;
    let element = match area {
        Area::Viewport => return Ok((viewport, None)),
        Area::FullPage => None,
        Area::Region([left, top, right, bottom]) => {
            let region = Rectangle { x: *left, y: *top, width: right - left, height: bottom - top };
            if region.width < 1.0 || region.height < 1.0 || !viewport.holds(region) {
                let Rectangle { width, height, .. } = viewport;
                return Err(Error::invalid(format!(
                    "region must be [left, top, right, bottom] within {width} by {height}."
                )));
            }
            Some(region)
        }
        Area::Element(target) => Some(bounds_of(driver, target, progress.element_deadline()).await?),
    };
    let deadline = progress.navigation_deadline();
    let layout = tab.finish(deadline, tab.channel.call(GetLayoutMetrics {})).await?;
    let (size, mut x, y) =
        (layout.css_content_size, layout.css_visual_viewport.page_x, layout.css_visual_viewport.page_y);
    if size.width > viewport.width {
        let document = tab.document(deadline).await?;
        if Script(tab).ask(&document, StartsAtRight {}, deadline.for_answer()).await? == Answer::Given(true) {
            x += size.width - viewport.width;
        }
    }
    let page =
        Rectangle { x: -x, y: -y, width: size.width.max(viewport.width), height: size.height.max(viewport.height) };
    Ok((element.unwrap_or(page), Some(Point { x, y })))
}

/// Scrolls to an element, and gives its box in the tab's viewport.
async fn bounds_of(driver: Driver<'_>, target: &Target, deadline: Deadline) -> Result<Rectangle> {
    let tab = driver.tab;
    let measured = locator::retry(driver, target, Purpose::Any, deadline, |Resolved { element, .. }| async move {
        Script(tab).ask_about(&element, Reveal {}, deadline).await?;
        let own = Script(tab).ask_about(&element, UnclippedBox {}, deadline).await?;
        if own.width < 1.0 || own.height < 1.0 {
            return Ok(Attempt::NotYet(Code::ElementNotFound.because(format!("{target} has nothing to show."))));
        }
        frames::lift_box(tab, &element.document, own, deadline).await.map(Attempt::Done)
    });
    measured.await
}
