//! A page as data: its content, links, actions and forms, or its regions.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{
    contract::{Action, Bounds, Code, ElementId, Error, Form, FormField, Link, Region, Result},
    page::{
        deadline::Deadline,
        geometry::Point,
        script::{
            AddressNumber, Answer, DocumentCall, LocalId,
            read::{self, DocumentData, ReadHtml, ReadPage, ReadRegions, WithFrames},
            tab::Title,
        },
        tab::{Document, MAX_FRAMES, Script, Tab, child_deadline, frames, stale},
    },
};

/// On both sides of a frame's id, where that frame stands in the Markdown. A page's text has no control characters.
const FRAME_MARK: char = '\u{1}';

#[derive(Default)]
pub struct PageData {
    pub content: String,
    pub links: Vec<Link>,
    /// Which of its addresses each link has.
    pub addresses: HashMap<ElementId, AddressNumber>,
    pub actions: Vec<Action>,
    pub forms: Vec<Form>,
    pub has_main_part: bool,
    pub incomplete: bool,
}

#[derive(Default)]
pub struct PageRegions {
    pub regions: Vec<Region>,
    pub incomplete: bool,
}

/// What each document gave, parents first, and whether any frame was left out.
type Parts<T> = (Vec<(Arc<Document>, T)>, bool);

/// Which of a page is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    Within(ElementId),
    /// The whole, if it has no main part.
    MainPart,
}

pub async fn read(tab: &Tab, extent: Extent, include_content: bool, deadline: Deadline) -> Result<PageData> {
    let scope = if let Extent::Within(id) = extent { Some(id) } else { None };
    // Only the first call is for the page itself. A frame in its main part is read whole.
    let wants_main_part = AtomicBool::new(extent == Extent::MainPart);
    if extent == Extent::MainPart {
        tab.document(deadline).await?.load_readability();
    }
    let call_for =
        |scope| ReadPage { scope, include_content, main_content: wants_main_part.swap(false, Ordering::Relaxed) };
    let (parts, incomplete) = read_frames(tab, call_for, scope, deadline).await?;
    let has_main_part = parts.first().is_some_and(|(_, top)| top.has_main_part);
    let mut whole = PageData { content: nest_contents(&parts), has_main_part, incomplete, ..PageData::default() };
    for (document, part) in parts {
        for read::Link { id, text, url, address } in part.links {
            whole.addresses.insert(document.global(id), address);
            whole.links.push(Link { id: document.global(id), text, url });
        }
        for read::Action { id, role, text, enabled } in part.actions {
            whole.actions.push(Action { id: document.global(id), role, text, enabled });
        }
        whole.forms.extend(part.forms.into_iter().map(|form| form_in(&document, form)));
        whole.incomplete |= part.incomplete;
    }
    Ok(whole)
}

/// `max_chars` bounds the text of each region but the scope.
pub async fn regions(tab: &Tab, scope: Option<ElementId>, max_chars: usize, deadline: Deadline) -> Result<PageRegions> {
    let (parts, incomplete) = read_frames(tab, |scope| ReadRegions { scope, max_chars }, scope, deadline).await?;
    let mut whole = PageRegions { incomplete, ..PageRegions::default() };
    for (document, part) in parts {
        let origin = frames::lift(tab, &document, Point { x: 0.0, y: 0.0 }, deadline).await?;
        for read::Region { id, role, name, text, truncated, r#box: own } in part.regions {
            let bounds = Bounds { x: own.x + origin.x.round() as i64, y: own.y + origin.y.round() as i64, ..own };
            whole.regions.push(Region { id: document.global(id), role, name, text, truncated, bounds });
        }
        whole.incomplete |= part.incomplete;
    }
    Ok(whole)
}

/// The main document's markup as it is now, or none if that is too long.
pub async fn html(tab: &Tab, deadline: Deadline) -> Result<Option<String>> {
    let answer = Script(tab).ask(&*tab.document(deadline).await?, ReadHtml {}, deadline.for_answer()).await?;
    answer.unless_gone().ok_or_else(moved)
}

pub fn moved() -> Error {
    Code::UrlChanged.because("The tab went to another page while it was being read. Read again.")
}

/// The title as the page has it this moment.
pub async fn title(tab: &Tab, deadline: Deadline) -> Result<String> {
    let document = tab.document(deadline).await?;
    let title = Script(tab).ask(&document, Title {}, deadline.for_answer()).await?.unless_gone().unwrap_or_default();
    tab.update(|state| state.note_title(&title));
    Ok(title)
}

/// Makes a reading call in the scope's document or the main one, then in the frames that it shows.
pub(in crate::page) async fn read_frames<T, C: DocumentCall<Reply = WithFrames<T>>>(
    tab: &Tab,
    call_for: impl Fn(Option<LocalId>) -> C,
    scope: Option<ElementId>,
    deadline: Deadline,
) -> Result<Parts<T>> {
    let (top, local) = match scope.map(|id| tab.element(id)).transpose()? {
        Some(element) => (element.document, Some(element.local)),
        None => (tab.document(deadline).await?, None),
    };
    let Answer::Given(first) = Script(tab).walk(&top, &call_for(local), deadline.for_answer()).await? else {
        return Err(scope.map_or_else(moved, stale));
    };
    let mut waiting = VecDeque::from(first.frames);
    let mut parts = vec![(top, first.own)];
    let mut incomplete = false;
    while let Some(frame_id) = waiting.pop_front() {
        let Some(child) = frames::answering_document(tab, &frame_id) else {
            incomplete |= frames::document_of(tab, &frame_id).is_some();
            continue;
        };
        if parts.len() == MAX_FRAMES || deadline.has_passed() {
            return Ok((parts, true));
        }
        let walked = Script(tab).walk(&child, &call_for(None), child_deadline(&child, deadline)).await;
        frames::skip_later_if_hung(tab, &child, &walked);
        match walked {
            Ok(Answer::Given(part)) => {
                waiting.extend(part.frames);
                parts.push((child, part.own));
            }
            _ => incomplete = true,
        }
    }
    Ok((parts, incomplete))
}

fn form_in(document: &Document, form: read::Form) -> Form {
    let field = |read::FormField { id, label, r#type: kind, required, disabled, value, options }| FormField {
        id: document.global(id),
        label,
        kind,
        required,
        disabled,
        value,
        options,
    };
    Form { id: document.global(form.id), label: form.label, fields: form.fields.into_iter().map(field).collect() }
}

/// Puts each frame's Markdown at its mark, or at the end if it has none, as in a table's cell.
fn nest_contents(parts: &[(Arc<Document>, DocumentData)]) -> String {
    let mut nested = HashMap::new();
    for (document, part) in parts.iter().rev() {
        let mut content = String::new();
        for (index, piece) in part.content.split(FRAME_MARK).enumerate() {
            if index % 2 == 0 {
                content.push_str(piece);
            } else if let Some(inner) = nested.remove(piece).filter(|inner: &String| !inner.is_empty()) {
                content.push_str(&inner);
            } else {
                content.truncate(content.trim_end_matches('\n').len());
            }
        }
        nested.insert(document.frame_id.as_str(), content.trim_matches('\n').to_owned());
    }
    let unplaced = parts.iter().filter_map(|(document, _)| nested.remove(document.frame_id.as_str()));
    unplaced.filter(|content| !content.is_empty()).collect::<Vec<_>>().join("\n\n")
}
