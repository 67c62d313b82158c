//! Drags, both the browser's own kind and those that a page makes of pointer events.

use serde_json::{Value, json};

use super::{
    Deadline, Mark, Point, Press, Progress, Purpose, Tab, Target,
    aim::{Intent, Shot, or_retry},
    locate::Attempt,
};
use crate::{
    cdp::commands::{DragEvent, SetInterceptDrags},
    contract::Result,
};

/// Pages tell a drag from a click by its first few pixels, and follow it move by move.
const FIRST_MOVE_PX: f64 = 8.0;
const MOVES: u32 = 8;

#[derive(Clone, Copy)]
pub enum DropPoint<'a> {
    On(&'a Target),
    By(Point),
}

impl Tab {
    /// Returns a remark when nothing took the drop.
    pub async fn drag(&self, source: &Target, drop: DropPoint<'_>, progress: &Progress) -> Result<Option<String>> {
        let deadline = progress.element_deadline();
        if let DropPoint::On(target) = drop {
            // A target that is missing must be an error before the button goes down.
            self.point_on(target, deadline).await?;
        }
        let pressed = self.retry(source, Purpose::Any, deadline, |element, number| async move {
            let shot = Shot { target: source, element, number, deadline };
            let since = Mark::now().epoch_ms;
            let point = or_retry!(self.press_on(&shot, &Press::default(), progress).await?).point;
            self.ask::<()>(&shot.element.document, "letHoldCount", json!(since), deadline.for_answer()).await?;
            Ok(Attempt::Done(point))
        });
        let from = pressed.await?;
        let deadline = progress.element_deadline();
        self.carry(from, drop, deadline).await?;
        let is_refused = self.read(|state| state.drag.is_some()) && !self.saw_drop(deadline).await?;
        Ok(is_refused.then(|| "The place where it was let go did not accept the drop.".into()))
    }

    async fn saw_drop(&self, deadline: Deadline) -> Result<bool> {
        let mut saw = false;
        for document in self.shown_documents(deadline).await? {
            // A document that has gone did so because of the drop.
            saw |= self.ask(&document, "takeDrop", json!(null), deadline.for_answer()).await?.unwrap_or(true);
        }
        Ok(saw)
    }

    async fn point_on(&self, target: &Target, deadline: Deadline) -> Result<Point> {
        self.retry(target, Purpose::Any, deadline, |element, number| async move {
            self.aim(&Shot { target, element, number, deadline }, Intent::Point).await
        })
        .await
    }

    /// Moves the held mouse to the drop point and lets go, also after a failure on the way.
    pub(super) async fn carry(&self, from: Point, drop: DropPoint<'_>, deadline: Deadline) -> Result<()> {
        self.state.send_modify(|state| state.drag = None);
        self.channel.send(SetInterceptDrags { enabled: true });
        let mut hand = Hand { tab: self, at: from, load: None, deadline };
        let outcome = hand.travel(drop).await;
        let ending = hand.load.map(|data| {
            let r#type = if outcome.is_ok() { "drop" } else { "dragCancel" };
            self.channel.call(DragEvent { r#type, x: hand.at.x, y: hand.at.y, data })
        });
        self.channel.send(SetInterceptDrags { enabled: false });
        let released = match ending {
            Some(ending) => self.finish(deadline, ending).await.map(|_| ()),
            None => self.mouse(Press::default().event("mouseReleased", hand.at, 1), deadline).await,
        };
        outcome.and(released)
    }
}

struct Hand<'a> {
    tab: &'a Tab,
    at: Point,
    /// What the page put into a drag of the browser's own kind. From then on it gets drag events, not mouse events.
    load: Option<Value>,
    deadline: Deadline,
}

impl Hand<'_> {
    async fn travel(&mut self, drop: DropPoint<'_>) -> Result<()> {
        let from = self.at;
        let mut to = match drop {
            DropPoint::By(offset) => Point { x: from.x + offset.x, y: from.y + offset.y },
            DropPoint::On(_) => Point { x: from.x + FIRST_MOVE_PX, y: from.y + FIRST_MOVE_PX },
        };
        let part = (FIRST_MOVE_PX / (to.x - from.x).hypot(to.y - from.y)).min(1.0);
        self.move_to(between(from, to, part)).await?;
        if let DropPoint::On(target) = drop {
            // Only now, because reaching the target may scroll, and a page may make room once a drag begins.
            let tab = self.tab;
            let deadline = self.deadline;
            to = tab
                .retry(target, Purpose::Any, deadline, |element, _| async move {
                    let centre = tab.ask_about(&element, "dropPoint", json!({}), deadline).await?;
                    tab.lift(&element.document, centre, deadline).await.map(Attempt::Done)
                })
                .await?;
        }
        let from = self.at;
        for step in 1..=MOVES {
            self.move_to(between(from, to, f64::from(step) / f64::from(MOVES))).await?;
        }
        // A target accepts a drop in its answer to a move within it.
        self.move_to(to).await
    }

    async fn move_to(&mut self, point: Point) -> Result<()> {
        let (tab, Point { x, y }) = (self.tab, point);
        self.at = point;
        if self.load.is_none() {
            tab.mouse(Press::default().event("mouseMoved", point, 0), self.deadline).await?;
            self.load = tab.read(|state| state.drag.clone());
            if let Some(data) = self.load.clone() {
                tab.channel.send(DragEvent { r#type: "dragEnter", x, y, data });
            }
        }
        if let Some(data) = self.load.clone() {
            tab.finish(self.deadline, tab.channel.call(DragEvent { r#type: "dragOver", x, y, data })).await?;
        }
        let document = tab.document(self.deadline).await?;
        tab.ask::<()>(&document, "nextFrame", json!(null), self.deadline.for_answer()).await.map(drop)
    }
}

fn between(from: Point, to: Point, part: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part }
}
