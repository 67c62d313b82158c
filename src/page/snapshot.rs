//! Reads a tab's frames and joins them into one text with the session's ids.

use std::{
    collections::HashSet,
    fmt::Write,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use futures_util::future::{BoxFuture, join_all};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{
    Deadline, Tab,
    document::{Document, LocalId, stale},
    frames::{MAX_FRAMES, child_deadline},
};
use crate::contract::{Code, ElementId, Result};

const ID_START: &str = "[el_";
/// Frames stop being added past this size.
const MAX_BYTES: usize = 16 << 20;

/// Which part of the page a snapshot covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SnapshotScope {
    pub within: Option<ElementId>,
    pub interactive_only: bool,
}

/// An interactive element that the snapshot's text mentions.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Ref {
    #[serde(rename = "ref")]
    pub id: ElementId,
    pub role: String,
    pub name: String,
}

#[derive(Default)]
pub struct Capture {
    pub text: String,
    /// For each line, whether it is on screen. Known only when the text is over its budget.
    pub on_screen: Vec<bool>,
    /// Ids that name a part of the page, not something to use.
    containers: HashSet<ElementId>,
    pub element_count: usize,
    pub incomplete: bool,
    pub title: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Walk {
    text: String,
    frames: Vec<FrameSlot>,
    viewport: Vec<(usize, usize)>,
    element_count: usize,
    incomplete: bool,
    title: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameSlot {
    line: usize,
    frame_id: String,
    in_viewport: bool,
}

struct Order {
    interactive_only: bool,
    max_chars: usize,
    frames_read: AtomicUsize,
}

impl Tab {
    pub(super) async fn capture(&self, scope: SnapshotScope, max_chars: usize, deadline: Deadline) -> Result<Capture> {
        let order = Order { interactive_only: scope.interactive_only, max_chars, frames_read: AtomicUsize::new(0) };
        let deadline = deadline.for_answer();
        if let Some(id) = scope.within {
            let element = self.element(id)?;
            let capture = self.capture_frame(element.document, Some(element.local), &order, deadline).await?;
            let whole = SnapshotScope { within: None, interactive_only: true };
            let Capture { element_count, title, .. } = Box::pin(self.capture(whole, usize::MAX, deadline)).await?;
            return Ok(Capture { element_count, title, ..capture.ok_or_else(|| stale(id))? });
        }
        loop {
            self.finish_navigation(deadline).await?;
            if let Some(capture) = self.capture_frame(self.document(deadline).await?, None, &order, deadline).await? {
                self.state.send_if_modified(|state| {
                    state.title.clone_from(&capture.title);
                    false
                });
                return Ok(capture);
            }
            if deadline.has_passed() {
                return Err(
                    Code::Timeout.because("The page keeps navigating, so it cannot be read. Navigate elsewhere.")
                );
            }
        }
    }

    fn capture_frame<'a>(
        &'a self,
        document: Arc<Document>,
        scope: Option<LocalId>,
        order: &'a Order,
        deadline: Deadline,
    ) -> BoxFuture<'a, Result<Option<Capture>>> {
        Box::pin(async move {
            let request =
                json!({ "scope": scope, "interactiveOnly": order.interactive_only, "maxChars": order.max_chars });
            let Some(walk) = self.walk::<Walk>(&document, "snapshot", request, deadline).await? else {
                return Ok(None);
            };
            let mut children = Vec::new();
            for slot in &walk.frames {
                children.push(async {
                    let has_room = order.frames_read.fetch_add(1, Ordering::Relaxed) < MAX_FRAMES;
                    let child = self.answering_document(&slot.frame_id).filter(|_| has_room)?;
                    let capture = self.capture_frame(child.clone(), None, order, child_deadline(deadline)).await;
                    self.shun_if_hung(&child, &capture);
                    capture.ok().flatten()
                });
            }
            let children = join_all(children).await;
            self.check_usable()?;
            Ok(Some(Capture::join(&document, walk, children)))
        })
    }
}

impl Capture {
    fn join(document: &Document, walk: Walk, children: Vec<Option<Self>>) -> Self {
        let Walk { text, frames, viewport, element_count, incomplete, title } = walk;
        let mut joined =
            Self { text: String::with_capacity(text.len()), element_count, incomplete, title, ..Self::default() };
        let mut slots = frames.iter().zip(children).peekable();
        let mut ranges = viewport.iter().peekable();
        for (index, line) in text.lines().enumerate() {
            while ranges.next_if(|(_, last)| *last < index).is_some() {}
            joined.start_line(ranges.peek().is_some_and(|(first, _)| *first <= index));
            joined.push_renumbered(line, document);
            while let Some((slot, child)) = slots.next_if(|(slot, _)| slot.line == index) {
                let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
                match child.filter(|child| joined.text.len() + child.text.len() < MAX_BYTES) {
                    Some(child) => joined.push_frame(child, indent, slot.in_viewport),
                    None => joined.text.push_str(" (not loaded)"),
                }
            }
        }
        joined
    }

    fn start_line(&mut self, on_screen: bool) {
        if !self.on_screen.is_empty() {
            self.text.push('\n');
        }
        self.on_screen.push(on_screen);
    }

    /// The script escapes page text that looks like an id, so each one here is real.
    fn push_renumbered(&mut self, mut line: &str, document: &Document) {
        while let Some((before, (number, after))) =
            line.split_once(ID_START).and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
        {
            let id = document.global(number.trim_end_matches('!').parse().unwrap_or_default());
            if number.ends_with('!') {
                self.containers.insert(id);
            }
            let _ = write!(self.text, "{before}[{id}]");
            line = after;
        }
        self.text.push_str(line);
    }

    fn push_frame(&mut self, child: Self, indent: &str, frame_on_screen: bool) {
        let is_measured = child.on_screen.contains(&true);
        for (line, on_screen) in child.text.lines().zip(child.on_screen) {
            self.start_line(frame_on_screen && (on_screen || !is_measured));
            self.text.extend([indent, " ", line]);
        }
        self.containers.extend(child.containers);
        self.element_count += child.element_count;
        self.incomplete |= child.incomplete;
    }

    /// The interactive elements in `shown`, which is made of this capture's lines.
    pub fn refs_in(&self, shown: &str) -> Vec<Ref> {
        let parse = |rest: &str| {
            let (number, rest) = rest.split_once("] ")?;
            let id = Some(ElementId(number.parse().ok()?)).filter(|id| !self.containers.contains(id))?;
            let (role, rest) = rest.split_once(' ')?;
            let name = serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?;
            Some(Ref { id, role: role.to_owned(), name })
        };
        shown.split(ID_START).skip(1).filter_map(parse).collect()
    }
}
