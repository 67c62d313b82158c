//! A page as data: its content, links, actions and forms, or its regions.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{
    Deadline, Point, Tab,
    document::{Document, stale},
    frames::{MAX_FRAMES, child_deadline},
};
use crate::contract::{Code, ElementId, Result};

/// On both sides of a frame's id, where that frame stands in the Markdown. A page's text has no control characters.
const FRAME_MARK: char = '\u{1}';

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Link {
    #[serde(deserialize_with = "local_id")]
    pub id: ElementId,
    pub text: String,
    /// Absolute.
    pub url: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = PageAction)]
pub struct Action {
    #[serde(deserialize_with = "local_id")]
    pub id: ElementId,
    pub role: String,
    pub text: String,
    pub enabled: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Form {
    #[serde(deserialize_with = "local_id")]
    pub id: ElementId,
    pub label: String,
    pub fields: Vec<FormField>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct FormField {
    #[serde(deserialize_with = "local_id")]
    pub id: ElementId,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    /// Null for a password.
    pub value: Option<String>,
    pub options: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Region {
    #[serde(deserialize_with = "local_id")]
    pub id: ElementId,
    pub role: String,
    pub name: String,
    /// Without the text of the regions inside it, unless it is the `scope`.
    pub text: String,
    pub truncated: bool,
    #[serde(rename = "box")]
    pub bounds: Bounds,
}

/// CSS pixels from the top left of the viewport.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Bounds {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

#[derive(Default, Deserialize)]
pub struct PageRead {
    pub content: String,
    pub links: Vec<Link>,
    pub actions: Vec<Action>,
    pub forms: Vec<Form>,
    pub incomplete: bool,
}

#[derive(Default, Deserialize)]
pub struct RegionsRead {
    pub regions: Vec<Region>,
    pub incomplete: bool,
}

#[derive(Deserialize)]
struct WithFrames<T> {
    frames: Vec<String>,
    #[serde(flatten)]
    read: T,
}

/// What each document gave, parents first, and whether any frame was left out.
type Parts<T> = (Vec<(Arc<Document>, T)>, bool);

/// The script's own number, which is replaced by the session's before it leaves this file.
fn local_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ElementId, D::Error> {
    u64::deserialize(deserializer).map(ElementId)
}

impl Tab {
    pub async fn read_page(
        &self,
        scope: Option<ElementId>,
        with_content: bool,
        deadline: Deadline,
    ) -> Result<PageRead> {
        let request = json!({ "includeContent": with_content });
        let (parts, incomplete) = self.read_frames::<PageRead>("readPage", request, scope, deadline).await?;
        let mut whole = PageRead { content: nest_contents(&parts), incomplete, ..PageRead::default() };
        for (document, mut part) in parts {
            let forms = part.forms.iter_mut();
            let form_ids =
                forms.flat_map(|form| form.fields.iter_mut().map(|field| &mut field.id).chain([&mut form.id]));
            let ids =
                part.links.iter_mut().map(|link| &mut link.id).chain(part.actions.iter_mut().map(|it| &mut it.id));
            ids.chain(form_ids).for_each(|id| *id = document.global(id.0));
            whole.links.extend(part.links);
            whole.actions.extend(part.actions);
            whole.forms.extend(part.forms);
            whole.incomplete |= part.incomplete;
        }
        Ok(whole)
    }

    /// `max_chars` bounds the text of each region but the scope.
    pub async fn read_regions(
        &self,
        scope: Option<ElementId>,
        max_chars: usize,
        deadline: Deadline,
    ) -> Result<RegionsRead> {
        let request = json!({ "maxChars": max_chars });
        let (parts, incomplete) = self.read_frames::<RegionsRead>("readRegions", request, scope, deadline).await?;
        let mut whole = RegionsRead { incomplete, ..RegionsRead::default() };
        for (document, part) in parts {
            let origin = self.lift(&document, Point { x: 0.0, y: 0.0 }, deadline).await?;
            whole.regions.extend(part.regions.into_iter().map(|region| {
                let Bounds { x, y, .. } = region.bounds;
                let bounds = Bounds { x: x + origin.x.round() as i64, y: y + origin.y.round() as i64, ..region.bounds };
                Region { id: document.global(region.id.0), bounds, ..region }
            }));
            whole.incomplete |= part.incomplete;
        }
        Ok(whole)
    }

    /// Makes a reading call in the scope's document or the main one, then in the frames that it shows.
    async fn read_frames<T: DeserializeOwned>(
        &self,
        call: &str,
        mut request: Value,
        scope: Option<ElementId>,
        deadline: Deadline,
    ) -> Result<Parts<T>> {
        let element = scope.map(|id| self.element(id)).transpose()?;
        request["scope"] = json!(element.as_ref().map(|element| element.local));
        let top = match element {
            Some(element) => element.document,
            None => self.document(deadline).await?,
        };
        let Some(first) = self.walk::<WithFrames<T>>(&top, call, request.clone(), deadline.for_answer()).await? else {
            let moved =
                || Code::UrlChanged.because("The tab went to another page while it was being read. Read again.");
            return Err(scope.map_or_else(moved, stale));
        };
        request["scope"] = Value::Null;
        let mut waiting = VecDeque::from(first.frames);
        let mut parts = vec![(top, first.read)];
        let mut incomplete = false;
        while let Some(frame_id) = waiting.pop_front() {
            let Some(child) = self.answering_document(&frame_id) else {
                incomplete |= self.document_of(&frame_id).is_some();
                continue;
            };
            if parts.len() == MAX_FRAMES || deadline.has_passed() {
                return Ok((parts, true));
            }
            let walked = self.walk::<WithFrames<T>>(&child, call, request.clone(), child_deadline(deadline)).await;
            self.shun_if_hung(&child, &walked);
            match walked {
                Ok(Some(part)) => {
                    waiting.extend(part.frames);
                    parts.push((child, part.read));
                }
                _ => incomplete = true,
            }
        }
        Ok((parts, incomplete))
    }

    /// The title as the page has it this moment.
    pub async fn current_title(&self, deadline: Deadline) -> Result<String> {
        let document = self.document(deadline).await?;
        let title: String = self.ask(&document, "title", Value::Null, deadline.for_answer()).await?.unwrap_or_default();
        self.state.send_modify(|state| state.title.clone_from(&title));
        Ok(title)
    }
}

/// Puts each frame's Markdown at its mark, or at the end if it has none, as in a table's cell.
fn nest_contents(parts: &[(Arc<Document>, PageRead)]) -> String {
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
