//! Real mouse input: clicking, hovering and scrolling.

use serde::Deserialize;
use serde_json::json;
use utoipa::ToSchema;

use super::{
    Deadline, Modifier, Progress, Purpose, Tab, Target,
    aim::{Intent, Shot, or_retry},
    locate::Attempt,
};
use crate::{
    cdp::commands::MouseEvent,
    contract::{Code, Error, Result},
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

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
}

impl Default for Press {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Vec::new() }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Confirmation {
    hit: bool,
    /// A copy took the element's place while the button was down, and gets no click.
    #[serde(default)]
    redrawn: bool,
    #[serde(default)]
    doubtful: bool,
    moved_to: Option<Point>,
}

/// A button that is down on its element.
pub(super) struct Hold {
    /// Where to let go.
    pub point: Point,
    /// The page has covered the element, or may yet move or replace it.
    doubtful: bool,
}

impl Point {
    pub(super) fn event(self, r#type: &'static str) -> MouseEvent {
        MouseEvent { r#type, x: self.x, y: self.y, button: "none", ..MouseEvent::default() }
    }
}

impl Press {
    pub(super) fn event(&self, r#type: &'static str, at: Point, click_count: u8) -> MouseEvent {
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
            ..at.event(r#type)
        }
    }
}

impl Tab {
    pub(super) async fn mouse(&self, event: MouseEvent, deadline: Deadline) -> Result<()> {
        self.finish(deadline, self.channel.call(event)).await.map(drop)
    }

    pub async fn click(&self, target: &Target, purpose: Purpose, press: &Press, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        self.retry(target, purpose, deadline, |element, number| async move {
            let shot = Shot { target, element, number, deadline };
            let traits = self.traits(&shot.element, deadline).await?;
            let is_link = traits.role == "link";
            if matches!(
                (target, purpose, is_link),
                (Target::Id(_), Purpose::Link, false) | (Target::Id(_), Purpose::Action, true)
            ) {
                return Err(Error::invalid(format!("{target} has the role {}, which is not that kind.", traits.role)));
            }
            match traits.select {
                Some(select) => self.pick_option(&shot, select, traits.disabled, progress).await,
                None => self.click_once(&shot, press, progress).await,
            }
        })
        .await
    }

    pub(super) async fn click_once(&self, shot: &Shot<'_>, press: &Press, progress: &Progress) -> Result<Attempt<()>> {
        let Hold { point, doubtful } = or_retry!(self.press_on(shot, press, progress).await?);
        self.mouse(press.event("mouseReleased", point, 1), shot.deadline).await?;
        let (document, deadline) = (&shot.element.document, shot.deadline.for_answer());
        if doubtful && self.ask(document, "wasReleaseLost", json!(null), deadline).await? == Some(true) {
            return Err(lost_click(shot.target));
        }
        for count in 2..=press.count {
            self.channel.send(press.event("mousePressed", point, count));
            self.mouse(press.event("mouseReleased", point, count), shot.deadline).await?;
        }
        Ok(Attempt::Done(()))
    }

    /// Puts the button down on the element, and makes sure that it arrived there.
    pub(super) async fn press_on(&self, shot: &Shot<'_>, press: &Press, progress: &Progress) -> Result<Attempt<Hold>> {
        let (document, deadline) = (&shot.element.document, shot.deadline);
        if self.parent_of(document).is_some() {
            // Input finds a frame by where it was last drawn, and a sibling frame has no guard. Moves are harmless.
            or_retry!(self.move_onto(shot).await?);
        }
        let point = or_retry!(self.aim(shot, Intent::Press).await?);
        let effect = progress.effect();
        progress.touch()?;
        // A move alone would wait for the next frame. The press behind it flushes it.
        self.channel.send(MouseEvent { modifiers: Modifier::mask(&press.modifiers), ..point.event("mouseMoved") });
        let pressed = self.mouse(press.event("mousePressed", point, 1), deadline).await;
        let confirmation = match pressed {
            Ok(()) => self.ask(document, "confirmPress", json!(null), deadline.for_answer()).await,
            Err(error) => Err(error),
        };
        if let Ok(Some(Confirmation { hit: false, .. })) = confirmation {
            self.mouse(press.event("mouseReleased", point, 1), deadline).await?;
            self.disarm(document);
            progress.rewind(effect);
            let detail =
                format!("Something else took the place of {} each time it was pressed. Try again.", shot.target);
            return Ok(Attempt::NotYet(Code::ElementCovered.because(detail)));
        }
        self.disarm_ancestors(document);
        if let Ok(Some(Confirmation { redrawn: true, .. })) = confirmation {
            self.mouse(press.event("mouseReleased", point, 1), deadline).await?;
            return Err(lost_click(shot.target));
        }
        let (doubtful, moved_to) = confirmation?.map_or((false, None), |it| (it.doubtful, it.moved_to));
        let point = match moved_to {
            Some(moved) => self.lift(document, moved, deadline).await?,
            None => point,
        };
        Ok(Attempt::Done(Hold { point, doubtful }))
    }

    async fn move_onto(&self, shot: &Shot<'_>) -> Result<Attempt<()>> {
        let point = or_retry!(self.aim(shot, Intent::Point).await?);
        self.mouse(point.event("mouseMoved"), shot.deadline).await?;
        let is_framed = self.parent_of(&shot.element.document).is_some();
        if !is_framed || self.ask_about(&shot.element, "isHovered", json!({}), shot.deadline).await? {
            return Ok(Attempt::Done(()));
        }
        Ok(Attempt::NotYet(Code::ElementCovered.because(format!("The mouse does not reach {}.", shot.target))))
    }

    pub async fn hover(&self, target: &Target, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        self.retry(target, Purpose::Any, deadline, |element, number| async move {
            let shot = Shot { target, element, number, deadline };
            or_retry!(self.aim(&shot, Intent::Point).await?);
            progress.touch()?;
            self.move_onto(&shot).await
        })
        .await
    }

    pub async fn set_checked(&self, target: &Target, wanted: bool, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        let clicked = self.retry(target, Purpose::Check, deadline, |element, number| async move {
            let traits = self.traits(&element, deadline).await?;
            let refuse = |why| Err(Code::ElementNotEditable.because(format!("{target} {why}.")));
            match traits.checked {
                None => refuse("is not a checkbox, a radio button or a switch. Click it instead"),
                Some(checked) if checked == wanted && !traits.mixed => Ok(Attempt::Done(None)),
                Some(true) if traits.role == "radio" => refuse("is a radio button. Check another of its group instead"),
                Some(_) => {
                    let shot = Shot { target, element, number, deadline };
                    or_retry!(self.click_once(&shot, &Press::default(), progress).await?);
                    Ok(Attempt::Done(Some((shot, traits.mixed))))
                }
            }
        });
        let Some((shot, mut was_mixed)) = clicked.await? else { return Ok(()) };
        // The page may take its time to agree, or draw the control anew.
        let patience = Deadline::after(progress.settle);
        loop {
            match self.traits(&shot.element, deadline).await {
                Ok(traits) if traits.checked == Some(wanted) && !traits.mixed => return Ok(()),
                // A click takes a mixed box to either state.
                Ok(traits) if was_mixed && !traits.mixed => {
                    was_mixed = false;
                    self.click_once(&shot, &Press::default(), progress).await?;
                }
                Ok(_) if patience.has_passed() => {
                    return Err(Code::ElementNotEditable.because(format!("{target} was clicked, but did not change.")));
                }
                Ok(_) => self.pause(patience).await?,
                Err(error) if error.code == Code::StaleRef => return Ok(()),
                Err(error) => return Err(error),
            }
        }
    }

    pub async fn scroll_to(&self, target: &Target, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        self.retry(target, Purpose::Any, deadline, |element, _| async move {
            if !self.traits(&element, deadline).await?.shown {
                return Ok(Attempt::NotYet(Code::ElementNotFound.because(format!("{target} is hidden now."))));
            }
            progress.touch()?;
            self.ask_about::<bool>(&element, "reveal", json!({}), deadline).await.map(|_| Attempt::Done(()))
        })
        .await
    }

    /// Returns a remark when nothing moved.
    pub async fn scroll(&self, target: Option<&Target>, by: Point, progress: &Progress) -> Result<Option<String>> {
        let deadline = progress.element_deadline();
        let (document, scope) = match target {
            None => (self.document(deadline).await?, None),
            Some(target) => {
                let found = self.retry(target, Purpose::Any, deadline, |element, _| async move {
                    let held = self.traits(&element, deadline).await?.frame.and_then(|id| self.document_of(&id));
                    Ok(Attempt::Done(held.map_or((element.document, Some(element.local)), |inner| (inner, None))))
                });
                found.await?
            }
        };
        progress.touch()?;
        let request = json!({ "scope": scope, "x": by.x, "y": by.y });
        match self.ask::<Scrolled>(&document, "scroll", request, deadline.for_answer()).await? {
            Some(Scrolled::AtEnd) => Ok(Some("Already at the end: nothing moved.".into())),
            // Maps and editors scroll by script, and listen to the wheel.
            Some(Scrolled::NoPane(middle)) => {
                self.wheel(self.lift(&document, middle, deadline).await?, by, progress).await?;
                Ok(Some("Nothing there has a scroll bar, so only the mouse wheel was turned.".into()))
            }
            Some(Scrolled::Moved) | None => Ok(None),
        }
    }

    pub async fn wheel(&self, at: Point, by: Point, progress: &Progress) -> Result<()> {
        progress.touch()?;
        self.mouse(MouseEvent { delta_x: by.x, delta_y: by.y, ..at.event("mouseWheel") }, progress.element_deadline())
            .await
    }

    /// Presses at one point and lets go at another, whatever is there, as a person does on a picture of the tab.
    pub async fn press_at(&self, from: Point, to: Point, press: &Press, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        progress.touch()?;
        self.channel.send(from.event("mouseMoved"));
        self.mouse(press.event("mousePressed", from, press.count), deadline).await?;
        if from == to {
            return self.mouse(press.event("mouseReleased", to, press.count), deadline).await;
        }
        self.carry(from, super::DropPoint::By(Point { x: to.x - from.x, y: to.y - from.y }), deadline).await
    }
}

/// It is not tried again, because a page may act on the press alone.
fn lost_click(target: &Target) -> Error {
    Code::ElementCovered.because(format!(
        "{target} moved, was covered or was drawn anew while it was pressed, so it got no click. \
         Take a snapshot, and try again if nothing happened."
    ))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Scrolled {
    Moved,
    AtEnd,
    NoPane(Point),
}
