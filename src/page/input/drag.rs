//! Drags, both the browser's own kind and those that a page makes of pointer events.

use std::time::Duration;

use serde_json::Value;

use super::{
    aim,
    keys::Modifier,
    mouse::{self, Press},
    press,
    spot::Reached,
};
use crate::{
    cdp::commands::{DragEvent, SetInterceptDrags},
    contract::Result,
    page::{
        deadline::{Deadline, Mark},
        geometry::Point,
        locate::{Attempt, Target, locator, or_retry},
        script::{
            Answer, Purpose,
            input::{AwaitLongPress, DragPhase, FindDropPoint, Intent, Taker, TakerOf},
            tab::NextFrame,
        },
        tab::{Driver, Script, frames},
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

/// Returns a remark when nothing took the drop.
pub async fn from_element(
    driver: Driver<'_>,
    source: &Target,
    drop: DropPoint<'_>,
    press: &Press,
) -> Result<Option<String>> {
    let Driver { tab, progress } = driver;
    let deadline = progress.element_deadline();
    check_drop_target(driver, drop, deadline).await?;
    let pressed = locator::retry(driver, source, Purpose::Any, deadline, |resolved| async move {
        let since = Mark::now().epoch_ms;
        let point = or_retry!(press::down_on(driver, &resolved, press).await?);
        Script(tab).ask(&resolved.element.document, AwaitLongPress { since }, deadline.for_answer()).await?;
        Ok(Attempt::Done(point))
    });
    finish(driver, pressed.await?, drop, press).await
}

/// Like [`from_element`], but from a spot, whatever is there.
pub async fn from_spot(
    driver: Driver<'_>,
    source: &Reached,
    drop: DropPoint<'_>,
    press: &Press,
) -> Result<Option<String>> {
    let Driver { tab, progress } = driver;
    let (deadline, since) = (progress.element_deadline(), Mark::now().epoch_ms);
    if let DropPoint::On(target) = drop {
        // Unlike `check_drop_target`, this scrolls nothing away from under the mouse.
        locator::retry(driver, target, Purpose::Any, deadline, |_| async { Ok(Attempt::Done(())) }).await?;
    }
    progress.touch()?;
    mouse::down(driver, source.point, press, 1, deadline).await?;
    if let Some((document, _)) = source.layers.last() {
        Script(tab).ask(document, AwaitLongPress { since }, deadline.for_answer()).await?;
    }
    finish(driver, source.point, drop, press).await
}

/// A target that is missing must be an error before the button goes down.
async fn check_drop_target(driver: Driver<'_>, drop: DropPoint<'_>, deadline: Deadline) -> Result<()> {
    let DropPoint::On(target) = drop else { return Ok(()) };
    let aimed = locator::retry(driver, target, Purpose::Any, deadline, |resolved| async move {
        aim::find_point(driver, &resolved, Intent::Point).await
    });
    aimed.await.map(|_| ())
}

async fn finish(driver: Driver<'_>, from: Point, drop: DropPoint<'_>, press: &Press) -> Result<Option<String>> {
    let (tab, deadline) = (driver.tab, driver.progress.element_deadline());
    carry(driver, from, drop, press, deadline).await?;
    let is_refused =
        tab.read(|state| state.latest_action().drag_data().is_some()) && !saw_drop(driver, deadline).await?;
    Ok(is_refused.then(|| "The place where it was let go did not accept the drop.".into()))
}

/// Presses at one point and lets go at another, whatever is there, as a person does on a picture of the tab.
pub async fn between_points(driver: Driver<'_>, from: Point, to: Point, press: &Press) -> Result<()> {
    let deadline = driver.progress.element_deadline();
    driver.progress.touch()?;
    mouse::down(driver, from, press, press.count, deadline).await?;
    mouse::hold(driver, press).await?;
    if from == to {
        return mouse::up(driver, to, press, press.count, deadline).await;
    }
    carry(driver, from, DropPoint::By(Point { x: to.x - from.x, y: to.y - from.y }), press, deadline).await
}

async fn saw_drop(driver: Driver<'_>, deadline: Deadline) -> Result<bool> {
    let mut saw = false;
    for document in frames::shown_documents(driver.tab, deadline).await? {
        // A document that has gone did so because of the drop.
        let taker =
            Script(driver.tab).ask(&document, TakerOf { r#type: DragPhase::Drop }, deadline.for_answer()).await?;
        saw |= taker != Answer::Given(Taker::Unseen);
    }
    Ok(saw)
}

/// Moves the held mouse to the drop point and lets go, also after a failure on the way.
async fn carry(driver: Driver<'_>, from: Point, drop: DropPoint<'_>, press: &Press, deadline: Deadline) -> Result<()> {
    let tab = driver.tab;
    tab.update(|state| state.latest_action_mut().forget_drag());
    tab.channel.send(SetInterceptDrags { enabled: true });
    let mut gesture = Gesture { driver, press, at: from, payload: None, deadline };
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
        None => mouse::up(driver, gesture.at, press, 1, deadline).await,
    };
    outcome.and(released)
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
            to = locator::retry(self.driver, target, Purpose::Any, deadline, |resolved| async move {
                let corner = frames::lift(tab, &resolved.element.document, Point { x: 0.0, y: 0.0 }, deadline).await?;
                let from = Point { x: from.x - corner.x, y: from.y - corner.y };
                let centre = Script(tab).ask_about(&resolved.element, FindDropPoint { from }, deadline).await?;
                frames::lift(tab, &resolved.element.document, centre, deadline).await.map(Attempt::Done)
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
        mouse::hold(self.driver, &Press { hold: REST, ..Press::default() }).await?;
        self.move_to(self.at).await
    }

    async fn move_to(&mut self, point: Point) -> Result<()> {
        let (tab, Point { x, y }) = (self.driver.tab, point);
        let modifiers = Modifier::mask(&self.press.modifiers);
        self.at = point;
        if self.payload.is_none() {
            mouse::move_held(self.driver, point, self.press, self.deadline).await?;
            self.payload = tab.read(|state| state.latest_action().drag_data().cloned());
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
