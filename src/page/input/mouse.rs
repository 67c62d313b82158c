//! The mouse itself: events at points of the viewport, whatever is there.

use std::time::Duration;

use serde::Deserialize;
use utoipa::ToSchema;

use super::keys::Modifier;
use crate::{
    cdp::commands::MouseEvent,
    contract::Result,
    page::{deadline::Deadline, geometry::Point, tab::Driver},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Clone, Debug)]
pub struct Press {
    pub button: Button,
    pub count: u8,
    pub modifiers: Vec<Modifier>,
    /// How long the button stays down.
    pub hold: Duration,
}

impl Default for Press {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Vec::new(), hold: Duration::ZERO }
    }
}

impl Press {
    fn event(&self, r#type: &'static str, at: Point, click_count: u8) -> MouseEvent {
        let is_held = r#type != "mouseReleased";
        let bit = match self.button {
            Button::Left => 1,
            Button::Right => 2,
            Button::Middle => 4,
        };
        MouseEvent {
            button: self.button.into(),
            buttons: if is_held { bit } else { 0 },
            force: if is_held { 0.5 } else { 0.0 },
            modifiers: Modifier::mask(&self.modifiers),
            click_count,
            ..event_at(at, r#type)
        }
    }
}

fn event_at(Point { x, y }: Point, r#type: &'static str) -> MouseEvent {
    MouseEvent { r#type, x, y, button: "none", ..MouseEvent::default() }
}

pub(super) async fn move_to(driver: Driver<'_>, point: Point, deadline: Deadline) -> Result<()> {
    send(driver, event_at(point, "mouseMoved"), deadline).await
}

pub(super) async fn move_held(driver: Driver<'_>, point: Point, press: &Press, deadline: Deadline) -> Result<()> {
    send(driver, press.event("mouseMoved", point, 0), deadline).await
}

/// Keeps still for the press's `hold`, unless a dialog opens or the tab ends.
pub(super) async fn hold(driver: Driver<'_>, press: &Press) -> Result<()> {
    driver.tab.keep_still(press.hold).await
}

/// Moves there and presses. `count` says which click of a series this is.
pub(super) async fn down(driver: Driver<'_>, point: Point, press: &Press, count: u8, deadline: Deadline) -> Result<()> {
    // A move alone would wait for the next frame. The press that follows makes the browser deliver it at once.
    driver
        .tab
        .channel
        .send(MouseEvent { modifiers: Modifier::mask(&press.modifiers), ..event_at(point, "mouseMoved") });
    send(driver, press.event("mousePressed", point, count), deadline).await
}

pub(super) async fn up(driver: Driver<'_>, point: Point, press: &Press, count: u8, deadline: Deadline) -> Result<()> {
    send(driver, press.event("mouseReleased", point, count), deadline).await
}

/// Lets go outside the viewport, where the release clicks nothing.
pub(super) async fn up_outside(driver: Driver<'_>, press: &Press, deadline: Deadline) -> Result<()> {
    up(driver, Point { x: -1.0, y: -1.0 }, press, 0, deadline).await
}

pub async fn hover(driver: Driver<'_>, at: Point) -> Result<()> {
    driver.progress.touch()?;
    move_to(driver, at, driver.progress.element_deadline()).await
}

pub async fn wheel(driver: Driver<'_>, at: Point, by: Point) -> Result<()> {
    wheel_with(driver, at, by, &[]).await
}

pub(super) async fn wheel_with(driver: Driver<'_>, at: Point, by: Point, modifiers: &[Modifier]) -> Result<()> {
    let progress = driver.progress;
    progress.touch()?;
    send(
        driver,
        MouseEvent { delta_x: by.x, delta_y: by.y, modifiers: Modifier::mask(modifiers), ..event_at(at, "mouseWheel") },
        progress.element_deadline(),
    )
    .await
}

async fn send(driver: Driver<'_>, event: MouseEvent, deadline: Deadline) -> Result<()> {
    driver.tab.finish(deadline, driver.tab.channel.call(event)).await.map(drop)
}
