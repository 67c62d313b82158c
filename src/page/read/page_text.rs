//! Reads a tab's frames and joins them into one text with the session's ids.

use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use futures_util::future::{BoxFuture, join_all};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::notation::{self, ID_START};
use crate::{
    contract::{Code, ElementId, PagePart, Result},
    page::{
        deadline::Deadline,
        script::{
            AddressNumber, Answer, LocalId,
            read::{DocumentText, ReadText},
        },
        tab::{Document, MAX_FRAMES, Script, Tab, child_deadline, frames, loads, stale},
    },
};

/// Frames stop being added past this size.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// Which part of the page a snapshot covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SnapshotScope {
    pub within: Option<PagePart>,
    pub interactive_only: bool,
    /// Also shapes, and where everything is.
    pub boxes: bool,
}

/// An interactive element that the snapshot's text mentions.
#[derive(Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ref {
    #[serde(rename = "ref")]
    pub id: ElementId,
    pub role: String,
    pub name: String,
}

/// The whole of a snapshot, before it is cut or compared.
#[derive(Default)]
pub struct PageText {
    pub text: String,
    /// For each line, whether it is on screen. Known only when the text is over its budget.
    pub on_screen: Vec<bool>,
    /// For each line, whether it is a message that comes and goes by itself.
    pub passing: Vec<bool>,
    /// Ids that name a part of the page, not something to use.
    containers: HashSet<ElementId>,
    /// The links that have left their first address.
    moved_links: HashMap<ElementId, AddressNumber>,
    pub element_count: usize,
    pub incomplete: bool,
    pub title: String,
}

/// One reading of a tab's frames.
struct Reading<'a> {
    tab: &'a Tab,
    interactive_only: bool,
    boxes: bool,
    max_chars: usize,
    frames_read: AtomicUsize,
}

impl Reading<'_> {
    /// None if the document or the scope has gone.
    fn read_frame(
        &self,
        document: Arc<Document>,
        scope: Option<LocalId>,
        deadline: Deadline,
    ) -> BoxFuture<'_, Result<Option<PageText>>> {
        Box::pin(async move {
            let Self { tab, interactive_only, max_chars, .. } = *self;
            let placement = if self.boxes { Some(frames::placement(tab, &document, deadline).await?) } else { None };
            let request = ReadText { scope, interactive_only, max_chars, placement };
            let Answer::Given(own) = Script(tab).walk(&document, &request, deadline).await? else { return Ok(None) };
            let mut children = Vec::new();
            for slot in &own.frames {
                children.push(async {
                    let has_room = self.frames_read.fetch_add(1, Ordering::Relaxed) < MAX_FRAMES;
                    let child = frames::answering_document(tab, &slot.frame_id).filter(|_| has_room)?;
                    let text = self.read_frame(child.clone(), None, child_deadline(&child, deadline)).await;
                    frames::skip_later_if_hung(tab, &child, &text);
                    text.ok().flatten()
                });
            }
            let children = join_all(children).await;
            tab.check_usable()?;
            Ok(Some(PageText::join(&document, own, children)))
        })
    }
}

impl PageText {
    /// Waits for a load that is under way, and leaves one that outlasts the deadline alone. Only a scope that is an id
    /// narrows it.
    pub async fn read(tab: &Tab, scope: SnapshotScope, max_chars: usize, deadline: Deadline) -> Result<Self> {
        let reading = Reading {
            tab,
            interactive_only: scope.interactive_only,
            boxes: scope.boxes,
            max_chars,
            frames_read: AtomicUsize::new(0),
        };
        let deadline = deadline.for_answer();
        if let Some(PagePart::Element(id)) = scope.within {
            let element = tab.element(id)?;
            let part = reading.read_frame(element.document, Some(element.local), deadline).await?;
            let whole = SnapshotScope { interactive_only: true, ..SnapshotScope::default() };
            let Self { element_count, title, .. } = Box::pin(Self::read(tab, whole, usize::MAX, deadline)).await?;
            return Ok(Self { element_count, title, ..part.ok_or_else(|| stale(id))? });
        }
        loop {
            loads::wait(tab, deadline).await?;
            if let Some(page) = reading.read_frame(tab.document(deadline).await?, None, deadline).await? {
                tab.update(|state| state.note_title(&page.title));
                return Ok(page);
            }
            if deadline.has_passed() {
                return Err(
                    Code::Timeout.because("The page keeps navigating, so it cannot be read. Navigate elsewhere.")
                );
            }
        }
    }

    fn join(document: &Document, own: DocumentText, children: Vec<Option<Self>>) -> Self {
        let DocumentText { text, frames, viewport, passing, moved_links, element_count, incomplete, title } = own;
        let moved_links = moved_links.into_iter().map(|(link, address)| (document.global(link), address)).collect();
        let mut joined = Self {
            text: String::with_capacity(text.len()),
            moved_links,
            element_count,
            incomplete,
            title,
            ..Self::default()
        };
        let mut slots = frames.iter().zip(children).peekable();
        let mut ranges = viewport.iter().peekable();
        for (index, line) in text.lines().enumerate() {
            while ranges.next_if(|(_, last)| *last < index).is_some() {}
            joined.start_line(
                ranges.peek().is_some_and(|(first, _)| *first <= index),
                passing.binary_search(&index).is_ok(),
            );
            renumber(line, document, &mut joined.text, |id| joined.containers.extend([id]));
            while let Some((slot, child)) = slots.next_if(|(slot, _)| slot.line == index) {
                let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
                match child.filter(|child| joined.text.len() + child.text.len() < MAX_TEXT_BYTES) {
                    Some(child) => joined.push_frame(child, indent, slot.in_viewport),
                    None => joined.text.push_str(" (not loaded)"),
                }
            }
        }
        joined
    }

    fn start_line(&mut self, on_screen: bool, is_passing: bool) {
        if !self.on_screen.is_empty() {
            self.text.push('\n');
        }
        self.on_screen.push(on_screen);
        self.passing.push(is_passing);
    }

    fn push_frame(&mut self, child: Self, indent: &str, frame_on_screen: bool) {
        let is_measured = child.on_screen.contains(&true);
        for ((line, on_screen), is_passing) in child.text.lines().zip(child.on_screen).zip(child.passing) {
            self.start_line(frame_on_screen && (on_screen || !is_measured), is_passing);
            self.text.extend([indent, " ", line]);
        }
        self.containers.extend(child.containers);
        self.moved_links.extend(child.moved_links);
        self.element_count += child.element_count;
        self.incomplete |= child.incomplete;
    }

    /// Each id in `shown`, with the number of the address that it has if it is a link.
    pub fn addresses_in(&self, shown: &str) -> Vec<(ElementId, AddressNumber)> {
        addresses_in(shown, &self.moved_links)
    }

    /// The interactive elements in `shown`, which is made of this text's lines.
    pub fn refs_in(&self, shown: &str) -> Vec<Ref> {
        let controls = notation::tokens(shown).into_iter();
        let controls = controls.filter(|it| !it.name.is_empty() && !self.containers.contains(&it.id));
        controls.map(|it| Ref { id: it.id, role: it.role.to_owned(), name: it.plain_name() }).collect()
    }
}

/// Adds a line with the session's ids. The script escapes page text that looks like an id, so each one here is real.
fn renumber(mut line: &str, document: &Document, text: &mut String, mut note_container: impl FnMut(ElementId)) {
    while let Some((before, (number, after))) =
        line.split_once(ID_START).and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
    {
        let id = document.global(number.trim_end_matches('!').parse().unwrap_or_default());
        if number.ends_with('!') {
            note_container(id);
        }
        let _ = write!(text, "{before}[{id}]");
        line = after;
    }
    text.push_str(line);
}

pub fn addresses_in(shown: &str, moved_links: &HashMap<ElementId, AddressNumber>) -> Vec<(ElementId, AddressNumber)> {
    notation::ids(shown).map(|id| (id, moved_links.get(&id).copied().unwrap_or_default())).collect()
}
