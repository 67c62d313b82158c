//! Drags, both the browser's own kind and those that a page makes of pointer events.

use std::time::Duration;

use serde_json::Value;

use super::{
    aim::Aimer,
    keys::Modifier,
    mouse::{Mouse, Press},
    press::Presser,
    spot::Reached,
};
use crate::{
    cdp::commands::{DragEvent, SetInterceptDrags},
    contract::Result,
    page::{
        deadline::{Deadline, Mark},
        geometry::Point,
        locate::{Attempt, Locator, Target, or_retry},
        script::{
            Answer, Purpose,
            input::{AwaitLongPress, DragPhase, FindDropPoint, Intent, Taker, TakerOf},
            tab::NextFrame,
        },
        tab::{Driver, Frames, Script},
    },
};

/// Pages tell a drag from a click by its first few pixels, and follow it move by move.
const FIRST_MOVE_PX: f64 = 8.0;
const MOVES: u32 = 8;
/// Maps and lists fling what is let go while it moves, so that it would not end at the point.
const REST: Duration = Duration::from_millis(120);

#[derive(Clone, Copy)]
pub enum DropPoint<'a> {
    On(&'a Target),
    By(Point),
    /// The last of these points of the viewport, by way of the others.
    Through(&'a [Point]),
}

#[derive(Clone, Copy)]
pub struct Dragger<'a>(pub Driver<'a>);

impl Dragger<'_> {
    /// Returns a remark when nothing took the drop.
    pub async fn drag(self, source: &Target, drop: DropPoint<'_>, press: &Press) -> Result<Option<String>> {
        let Driver { tab, progress } = self.0;
        let (locator, deadline) = (Locator(self.0), progress.element_deadline());
        self.check(drop, deadline).await?;
        let pressed = locator.retry(source, Purpose::Any, deadline, |resolved| async move {
            let since = Mark::now().epoch_ms;
            let point = or_retry!(Presser(self.0).press(&resolved, press).await?);
            Script(tab).ask(&resolved.element.document, AwaitLongPress { since }, deadline.for_answer()).await?;
            Ok(Attempt::Done(point))
        });
        self.finish(pressed.await?, drop, press).await
    }

    /// The same from a spot, whatever is there.
    pub async fn drag_from(self, source: &Reached, drop: DropPoint<'_>, press: &Press) -> Result<Option<String>> {
        let Driver { tab, progress } = self.0;
        let (deadline, since) = (progress.element_deadline(), Mark::now().epoch_ms);
        if let DropPoint::On(target) = drop {
            // Unlike `check`, this scrolls nothing away from under the mouse.
            Locator(self.0).retry(target, Purpose::Any, deadline, |_| async { Ok(Attempt::Done(())) }).await?;
        }
        progress.touch()?;
        Mouse(self.0).down(source.point, press, 1, deadline).await?;
        if let Some((document, _)) = source.layers.last() {
            Script(tab).ask(document, AwaitLongPress { since }, deadline.for_answer()).await?;
        }
        self.finish(source.point, drop, press).await
    }

    /// A target that is missing must be an error before the button goes down.
    async fn check(self, drop: DropPoint<'_>, deadline: Deadline) -> Result<()> {
        let DropPoint::On(target) = drop else { return Ok(()) };
        let aimed = Locator(self.0).retry(target, Purpose::Any, deadline, |resolved| async move {
            Aimer(self.0).aim(&resolved, Intent::Point).await
        });
        aimed.await.map(|_| ())
    }

    async fn finish(self, from: Point, drop: DropPoint<'_>, press: &Press) -> Result<Option<String>> {
        let (tab, deadline) = (self.0.tab, self.0.progress.element_deadline());
        self.carry(from, drop, press, deadline).await?;
        let is_refused = tab.read(|state| state.drag.is_some()) && !self.saw_drop(deadline).await?;
        Ok(is_refused.then(|| "The place where it was let go did not accept the drop.".into()))
    }

    /// Presses at one point and lets go at another, whatever is there, as a person does on a picture of the tab.
    pub async fn press_at(self, from: Point, to: Point, press: &Press) -> Result<()> {
        let deadline = self.0.progress.element_deadline();
        self.0.progress.touch()?;
        Mouse(self.0).down(from, press, press.count, deadline).await?;
        if from == to {
            return Mouse(self.0).up(to, press, press.count, deadline).await;
        }
        self.carry(from, DropPoint::By(Point { x: to.x - from.x, y: to.y - from.y }), press, deadline).await
    }

    async fn saw_drop(self, deadline: Deadline) -> Result<bool> {
        let mut saw = false;
        for document in Frames(self.0.tab).shown_documents(deadline).await? {
            // A document that has gone did so because of the drop.
            let taker =
                Script(self.0.tab).ask(&document, TakerOf { r#type: DragPhase::Drop }, deadline.for_answer()).await?;
            saw |= taker != Answer::Given(Taker::Unseen);
        }
        Ok(saw)
    }

    /// Moves the held mouse to the drop point and lets go, also after a failure on the way.
    async fn carry(self, from: Point, drop: DropPoint<'_>, press: &Press, deadline: Deadline) -> Result<()> {
        let tab = self.0.tab;
        tab.update(|state| state.drag = None);
        tab.channel.send(SetInterceptDrags { enabled: true });
        let mut gesture = Gesture { driver: self.0, press, at: from, payload: None, deadline };
        let outcome = gesture.travel(drop).await;
        let ending = gesture.payload.map(|data| {
            let r#type = if outcome.is_ok() { "drop" } else { "dragCancel" };
            tab.channel.call(DragEvent {
                r#type,
                x: gesture.at.x,
                y: gesture.at.y,
                data,
                modifiers: Modifier::mask(&press.modifiers),
            })
        });
        tab.channel.send(SetInterceptDrags { enabled: false });
        let released = match ending {
            Some(ending) => tab.finish(deadline, ending).await.map(|_| ()),
            None => Mouse(self.0).up(gesture.at, press, 1, deadline).await,
        };
        outcome.and(released)
    }
}

/// A drag that is under way.
struct Gesture<'a> {
    driver: Driver<'a>,
    press: &'a Press,
    at: Point,
    /// What the page put into a drag of the browser's own kind. From then on it gets drag events, not mouse events.
    payload: Option<Value>,
    deadline: Deadline,
}

impl Gesture<'_> {
    async fn travel(&mut self, drop: DropPoint<'_>) -> Result<()> {
        let from = self.at;
        let mut to = match drop {
            DropPoint::Through(path) => return self.follow(path).await,
            DropPoint::By(offset) => Point { x: from.x + offset.x, y: from.y + offset.y },
            DropPoint::On(_) => Point { x: from.x + FIRST_MOVE_PX, y: from.y + FIRST_MOVE_PX },
        };
        let part = (FIRST_MOVE_PX / (to.x - from.x).hypot(to.y - from.y)).min(1.0);
        self.move_to(from.towards(to, part)).await?;
        if let DropPoint::On(target) = drop {
            // Only now, because reaching the target may scroll, and a page may make room once a drag begins.
            let tab = self.driver.tab;
            let deadline = self.deadline;
            to = Locator(self.driver)
                .retry(target, Purpose::Any, deadline, |resolved| async move {
                    let corner =
                        Frames(tab).lift(&resolved.element.document, Point { x: 0.0, y: 0.0 }, deadline).await?;
                    let from = Point { x: from.x - corner.x, y: from.y - corner.y };
                    let centre = Script(tab).ask_about(&resolved.element, FindDropPoint { from }, deadline).await?;
                    Frames(tab).lift(&resolved.element.document, centre, deadline).await.map(Attempt::Done)
                })
                .await?;
        }
        let from = self.at;
        for step in 1..=MOVES {
            self.move_to(from.towards(to, f64::from(step) / f64::from(MOVES))).await?;
        }
        // A target accepts a drop in its answer to a move within it.
        self.move_to(to).await
    }

    async fn follow(&mut self, path: &[Point]) -> Result<()> {
        let moves = MOVES.div_ceil(u32::try_from(path.len()).unwrap_or(MOVES).max(1));
        for (index, &to) in path.iter().enumerate() {
            let length = (to.x - self.at.x).hypot(to.y - self.at.y);
            if index == 0 && length > FIRST_MOVE_PX {
                self.move_to(self.at.towards(to, FIRST_MOVE_PX / length)).await?;
            }
            let from = self.at;
            for step in 1..=moves {
                self.move_to(from.towards(to, f64::from(step) / f64::from(moves))).await?;
            }
        }
        Mouse(self.driver).hold(&Press { hold: REST, ..Press::default() }).await?;
        self.move_to(self.at).await
    }

    async fn move_to(&mut self, point: Point) -> Result<()> {
        let (tab, Point { x, y }) = (self.driver.tab, point);
        let modifiers = Modifier::mask(&self.press.modifiers);
        self.at = point;
        if self.payload.is_none() {
            Mouse(self.driver).move_held(point, self.press, self.deadline).await?;
            self.payload = tab.read(|state| state.drag.clone());
            if let Some(data) = self.payload.clone() {
                tab.channel.send(DragEvent { r#type: "dragEnter", x, y, data, modifiers });
            }
        }
        if let Some(data) = self.payload.clone() {
            tab.finish(self.deadline, tab.channel.call(DragEvent { r#type: "dragOver", x, y, data, modifiers }))
                .await?;
        }
        let document = tab.document(self.deadline).await?;
        Script(tab).ask(&document, NextFrame {}, self.deadline.for_answer()).await.map(drop)
    }
}
