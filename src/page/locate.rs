//! Finds the element that a caller means.

use std::{
    fmt,
    sync::{Arc, atomic::Ordering},
};

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Deadline, Progress, Tab,
    document::{Document, Element, LocalId, stale},
    frames::child_deadline,
};
use crate::contract::{Candidate, Code, ElementId, Error, Result, quote};

const MAX_TARGET_CHARS: usize = 2_000;

#[derive(Clone, Debug)]
pub enum Target {
    Id(ElementId),
    Selector(String),
    Text(String),
}

/// What kind of element a text should name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Click,
    Link,
    Action,
    Field,
    Check,
    /// A file input, which is often hidden, or whatever opens a chooser.
    #[serde(rename = "click")]
    Upload,
    Any,
}

#[derive(Deserialize)]
struct Matches {
    grade: u8,
    ids: Vec<LocalId>,
    candidates: Vec<Described>,
}

#[derive(Deserialize)]
struct Described {
    id: LocalId,
    role: String,
    name: String,
    context: String,
}

/// What decides how an element is acted on.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Traits {
    pub shown: bool,
    pub role: String,
    /// The control behind a label or a wrapper, else the element itself.
    pub control: LocalId,
    pub field: FieldKind,
    pub checked: Option<bool>,
    pub mixed: bool,
    /// The select that it is an option of.
    pub select: Option<LocalId>,
    /// It offers options, now or when opened.
    pub pops_up: bool,
    pub file_input: bool,
    pub multiple: bool,
    pub disabled: bool,
    /// The frame that it holds.
    pub frame: Option<String>,
    /// A field that listens for the click which a person gives it before typing.
    pub wants_click: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Text,
    /// An input such as a date, whose value is set whole.
    Formatted,
    Select,
    /// A scripted combobox or listbox.
    Widget,
    Readonly,
    Other,
}

/// The outcome of one attempt at something that the page may soon allow.
pub enum Attempt<T> {
    Done(T),
    /// The error stands if the deadline comes first.
    NotYet(Error),
}

impl Target {
    /// An id, also as the snapshot prints it with a role and a name after it, or else a text.
    pub fn id_or_text(field: &str, input: &str) -> Result<Self> {
        let leading_id = input.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        match leading_id.map_or(input, |(id, _)| id).parse() {
            Ok(id) => Ok(Self::Id(id)),
            Err(_) => Self::text(field, input),
        }
    }

    pub fn text(field: &str, input: &str) -> Result<Self> {
        checked(field, input).map(Self::Text)
    }

    pub fn selector(field: &str, input: &str) -> Result<Self> {
        checked(field, input).map(Self::Selector)
    }
}

fn checked(field: &str, input: &str) -> Result<String> {
    match input.trim() {
        "" => Err(Error::invalid(format!("{field} is empty. Name an element."))),
        long if long.chars().count() > MAX_TARGET_CHARS => {
            Err(Error::invalid(format!("{field} is longer than {MAX_TARGET_CHARS} characters.")))
        }
        text => Ok(text.to_owned()),
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Selector(text) | Self::Text(text) => f.write_str(&quote(text)),
        }
    }
}

impl Tab {
    pub(super) fn element(&self, id: ElementId) -> Result<Element> {
        let owned_by =
            |document: &Arc<Document>| Some(Element { local: document.local(id)?, document: document.clone() });
        self.read(|state| state.documents().find_map(owned_by)).ok_or_else(|| {
            if (1..self.shared.next_element_id.load(Ordering::Relaxed)).contains(&id.0) {
                return stale(id);
            }
            Code::ElementNotFound.because(format!("No element has had the id {id}. Use one from the snapshot."))
        })
    }

    /// Finds the target and tries `attempt` on it, again and again until it is done or the deadline passes.
    pub(super) async fn retry<T, F>(
        &self,
        target: &Target,
        purpose: Purpose,
        deadline: Deadline,
        attempt: impl Fn(Element, u32) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<Attempt<T>>>,
    {
        let mut obstacle = None;
        for number in 0.. {
            let outcome = match self.locate(target, purpose, deadline).await {
                Ok(Some(element)) => attempt(element, number).await,
                Ok(None) => Ok(Attempt::NotYet(not_found(target, purpose))),
                Err(error) => Err(error),
            };
            obstacle = match outcome {
                Ok(Attempt::Done(done)) => return Ok(done),
                Ok(Attempt::NotYet(error)) => Some(error),
                // A text or a selector means whatever matches it now.
                Err(error) if error.code == Code::StaleRef && !matches!(target, Target::Id(_)) => {
                    let detail = format!("{target} went, or was drawn anew, each time before it could be used.");
                    Some(Code::ElementNotFound.because(detail))
                }
                Err(error) => return Err(error),
            };
            if deadline.has_passed() {
                break;
            }
            self.pause(deadline).await?;
        }
        Err(obstacle.unwrap_or_else(|| not_found(target, purpose)))
    }

    async fn locate(&self, target: &Target, purpose: Purpose, deadline: Deadline) -> Result<Option<Element>> {
        let mut best = match target {
            Target::Id(id) => return self.element(*id).map(Some),
            _ => self.search(target, purpose, deadline).await?,
        };
        let count: usize = best.iter().map(|(_, matches)| matches.ids.len()).sum();
        if count > 1 {
            return Err(ambiguous(target, best));
        }
        Ok(best.pop().and_then(|(document, matches)| Some(Element { local: *matches.ids.first()?, document })))
    }

    /// The best matches in each frame that has any as good.
    async fn search(
        &self,
        target: &Target,
        purpose: Purpose,
        deadline: Deadline,
    ) -> Result<Vec<(Arc<Document>, Matches)>> {
        let (name, request) = match target {
            Target::Selector(css) => ("findSelector", json!({ "selector": css, "hidden": purpose == Purpose::Upload })),
            Target::Text(text) => ("findText", json!({ "text": text, "purpose": purpose })),
            Target::Id(_) => return Ok(Vec::new()),
        };
        let documents = self.shown_documents(deadline).await?;
        let mut searches = Vec::new();
        for (index, document) in documents.iter().enumerate() {
            let deadline = if index == 0 { deadline.for_answer() } else { child_deadline(deadline) };
            searches.push(self.walk::<Result<Matches, String>>(document, name, request.clone(), deadline));
        }
        let mut found = Vec::new();
        for (index, outcome) in join_all(searches).await.into_iter().enumerate() {
            match outcome {
                Ok(Some(Ok(matches))) if !matches.ids.is_empty() => found.push((documents[index].clone(), matches)),
                Ok(Some(Err(_))) => return Err(invalid_selector(target)),
                Err(error) if index == 0 => return Err(error),
                _ => {}
            }
        }
        let best = found.iter().map(|(_, matches)| matches.grade).min();
        found.retain(|(_, matches)| Some(matches.grade) == best);
        Ok(found)
    }

    /// Fails for the first selector that the browser cannot parse.
    pub async fn check_selectors(&self, selectors: &[&str], progress: &Progress) -> Result<()> {
        if selectors.is_empty() {
            return Ok(());
        }
        let deadline = progress.element_deadline().for_answer();
        let invalid = self.ask(&*self.document(deadline).await?, "invalidSelector", json!(selectors), deadline).await?;
        invalid.map_or(Ok(()), |css| Err(invalid_selector(&Target::Selector(css))))
    }

    pub(super) async fn traits(&self, element: &Element, deadline: Deadline) -> Result<Traits> {
        self.ask_about(element, "traits", json!({}), deadline).await
    }

    /// Waits until something that matches the target is shown, or until nothing is.
    pub async fn wait_for(&self, target: &Target, shown: bool, progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        while self.is_shown(target, shown, deadline).await? != shown {
            if deadline.has_passed() {
                let (state, waited) = (if shown { "did not appear" } else { "did not go" }, deadline.span.as_millis());
                return Err(Code::Timeout.because(format!("{target} {state} within {waited} ms.")));
            }
            self.pause(deadline).await?;
        }
        Ok(())
    }

    async fn is_shown(&self, target: &Target, must_exist: bool, deadline: Deadline) -> Result<bool> {
        let Target::Id(id) = target else {
            return Ok(!self.search(target, Purpose::Any, deadline).await?.is_empty());
        };
        match async { self.traits(&self.element(*id)?, deadline).await }.await {
            Err(error) if error.code == Code::StaleRef && !must_exist => Ok(false),
            traits => Ok(traits?.shown),
        }
    }
}

fn invalid_selector(target: &Target) -> Error {
    Error::invalid(format!("{target} is not a valid CSS selector."))
}

fn not_found(target: &Target, purpose: Purpose) -> Error {
    let kind = match purpose {
        Purpose::Link => "link",
        Purpose::Action => "button or control",
        Purpose::Field => "field",
        Purpose::Check => "checkbox, radio button or switch",
        Purpose::Click | Purpose::Upload | Purpose::Any => "element",
    };
    Code::ElementNotFound.because(format!("No visible {kind} matches {target}. Pick an id from the fresh snapshot."))
}

fn ambiguous(target: &Target, best: Vec<(Arc<Document>, Matches)>) -> Error {
    let mut candidates = Vec::new();
    for (document, matches) in best {
        for Described { id, role, name, context } in matches.candidates {
            candidates.push(Candidate { id: document.global(id), role, name, context });
        }
    }
    Code::AmbiguousElement
        .because(format!("Several elements match {target} equally well. Use the id of one of the candidates."))
        .with(|more| more.candidates = Some(candidates))
}
