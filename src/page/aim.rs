//! Checks that an element can be acted on, through every frame around it, and finds where.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Deadline, Point, Tab, Target,
    document::{Document, Element, stale},
    locate::Attempt,
};
use crate::contract::{Code, Result};

/// After this long, an element that only drifts or pulses counts as still.
const STRICT_STILLNESS: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Also arms the guards that check where the press arrives.
    Press,
    Point,
    Focus,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum Verdict {
    Ready(Point),
    Stale,
    Hidden,
    Disabled,
    Moving,
    Offscreen,
    Untouchable,
    Covered { by: String },
}

/// One try at reaching an element.
pub struct Shot<'a> {
    pub target: &'a Target,
    pub element: Element,
    pub number: u32,
    pub deadline: Deadline,
}

impl Tab {
    /// The point of the tab's viewport at which input reaches the element.
    pub(super) async fn aim(&self, shot: &Shot<'_>, intent: Intent) -> Result<Attempt<Point>> {
        let Shot { element, deadline, .. } = shot;
        let ancestors = self.ancestors_of(&element.document);
        let realign = shot.number.checked_sub(1).filter(|_| !ancestors.is_empty());
        let request =
            json!({ "purpose": intent, "tolerant": deadline.elapsed() > STRICT_STILLNESS, "realign": realign });
        let mut verdict = self.ask_about(element, "aim", request, *deadline).await?;
        let mut frame_id = &element.document.frame_id;
        for parent in &ancestors {
            let Verdict::Ready(Point { x, y }) = verdict else { break };
            let request = json!({ "frameId": frame_id, "x": x, "y": y, "press": intent == Intent::Press });
            self.adopt_frames(parent, deadline.for_answer()).await?;
            verdict =
                self.ask(parent, "aimThroughFrame", request, deadline.for_answer()).await?.unwrap_or(Verdict::Stale);
            frame_id = &parent.frame_id;
        }
        let target = shot.target;
        let obstacle = match verdict {
            Verdict::Ready(point) => {
                element.document.acted_in.store(true, Ordering::Relaxed);
                return Ok(Attempt::Done(point));
            }
            Verdict::Stale => stale(element.id()),
            Verdict::Hidden => Code::ElementNotFound
                .because(format!("{target} is hidden now. Open what contains it, or close what is in front of it.")),
            Verdict::Disabled => {
                Code::ElementDisabled.because(format!("{target} is disabled. Do what the page asks for first."))
            }
            Verdict::Untouchable => Code::ElementDisabled.because(format!(
                "{target} takes no clicks now. Hover over what contains it, or do what the page asks for first."
            )),
            Verdict::Moving => Code::Timeout.because(format!("{target} did not stop moving. Try again.")),
            Verdict::Offscreen => Code::ElementCovered
                .because(format!("{target} lies outside the viewport, and no scrolling reaches it.")),
            Verdict::Covered { by } => {
                Code::ElementCovered.because(format!("{target} is covered by {by}. Close or answer that first."))
            }
        };
        if intent == Intent::Press {
            self.disarm(&element.document);
        }
        if obstacle.code == Code::StaleRef { Err(obstacle) } else { Ok(Attempt::NotYet(obstacle)) }
    }

    /// From the parent outwards.
    pub(super) fn ancestors_of(&self, document: &Document) -> Vec<Arc<Document>> {
        std::iter::successors(self.parent_of(document), |inner| self.parent_of(inner)).collect()
    }

    pub(super) fn disarm(&self, document: &Document) {
        self.tell(document, "disarmGuard");
        self.disarm_ancestors(document);
    }

    pub(super) fn disarm_ancestors(&self, document: &Document) {
        self.ancestors_of(document).iter().for_each(|parent| self.tell(parent, "disarmGuard"));
    }
}

/// Takes the value out of an attempt, or returns the attempt from the enclosing function.
macro_rules! or_retry {
    ($attempt:expr) => {
        match $attempt {
            Attempt::Done(value) => value,
            Attempt::NotYet(obstacle) => return Ok(Attempt::NotYet(obstacle)),
        }
    };
}
pub(super) use or_retry;
