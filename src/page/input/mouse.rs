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

#[derive(Clone, Copy)]
pub struct Mouse<'a>(pub Driver<'a>);

impl Mouse<'_> {
    pub(super) async fn move_to(self, point: Point, deadline: Deadline) -> Result<()> {
        self.send(event_at(point, "mouseMoved"), deadline).await
    }

    pub(super) async fn move_held(self, point: Point, press: &Press, deadline: Deadline) -> Result<()> {
        self.send(press.event("mouseMoved", point, 0), deadline).await
    }

    /// Keeps still for the press's `hold`, unless a dialog opens or the tab ends.
    pub(super) async fn hold(self, press: &Press) -> Result<()> {
        self.0.tab.keep_still(press.hold).await
    }

    /// Moves there and presses. `count` says which click of a series this is.
    pub(super) async fn down(self, point: Point, press: &Press, count: u8, deadline: Deadline) -> Result<()> {
        // A move alone would wait for the next frame. The press behind it flushes it.
        self.0
            .tab
            .channel
            .send(MouseEvent { modifiers: Modifier::mask(&press.modifiers), ..event_at(point, "mouseMoved") });
        self.send(press.event("mousePressed", point, count), deadline).await
    }

    pub(super) async fn up(self, point: Point, press: &Press, count: u8, deadline: Deadline) -> Result<()> {
        self.send(press.event("mouseReleased", point, count), deadline).await
    }

    /// Lets go outside the viewport, where the release clicks nothing.
    pub(super) async fn up_outside(self, press: &Press, deadline: Deadline) -> Result<()> {
        self.up(Point { x: -1.0, y: -1.0 }, press, 0, deadline).await
    }

    pub async fn hover(self, at: Point) -> Result<()> {
        self.0.progress.touch()?;
        self.move_to(at, self.0.progress.element_deadline()).await
    }

    pub async fn wheel(self, at: Point, by: Point) -> Result<()> {
        self.wheel_with(at, by, &[]).await
    }

    pub(super) async fn wheel_with(self, at: Point, by: Point, modifiers: &[Modifier]) -> Result<()> {
        let progress = self.0.progress;
        progress.touch()?;
        self.send(
            MouseEvent {
                delta_x: by.x,
                delta_y: by.y,
                modifiers: Modifier::mask(modifiers),
                ..event_at(at, "mouseWheel")
            },
            progress.element_deadline(),
        )
        .await
    }

    async fn send(self, event: MouseEvent, deadline: Deadline) -> Result<()> {
        self.0.tab.finish(deadline, self.0.tab.channel.call(event)).await.map(drop)
    }
}
