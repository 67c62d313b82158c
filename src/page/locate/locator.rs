//! Looks for a target in every frame, again and again until it can be used.

use std::sync::Arc;

use futures_util::future::join_all;

use super::target::Target;
use crate::{
    contract::{Candidate, Code, Error, Result},
    page::{
        deadline::Deadline,
        script::{
            Answer, LocalId,
            locate::{Described, FindSelector, FindText, FirstInvalidSelector, IsShown, Matches, Purpose},
        },
        tab::{Document, Driver, Element, Frames, Script, Settler, child_deadline},
    },
};

/// The outcome of one attempt at something that the page may soon allow.
pub enum Attempt<T> {
    Done(T),
    /// The error stands if the deadline comes first.
    NotYet(Error),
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
pub(in crate::page) use or_retry;

/// A target, and the element that it names on this attempt.
#[derive(Clone)]
pub struct Resolved<'a> {
    pub target: &'a Target,
    pub element: Element,
    /// How many attempts came before this one.
    pub retries: u32,
    pub deadline: Deadline,
}

impl Resolved<'_> {
    /// The same, with another element of its document standing for the target.
    pub fn through(&self, other: LocalId) -> Self {
        Self { element: self.element.sibling(other), ..*self }
    }
}

#[derive(Clone, Copy)]
pub struct Locator<'a>(pub Driver<'a>);

impl Locator<'_> {
    /// Finds the target and tries `attempt` on it, again and again until it is done or the deadline passes.
    pub(in crate::page) async fn retry<'t, T, F>(
        self,
        target: &'t Target,
        purpose: Purpose,
        deadline: Deadline,
        attempt: impl Fn(Resolved<'t>) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<Attempt<T>>>,
    {
        let mut obstacle = None;
        for retries in 0.. {
            let outcome = match self.locate(target, purpose, deadline).await {
                Ok(Some(element)) => attempt(Resolved { target, element, retries, deadline }).await,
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
            Settler(self.0).pause(deadline).await?;
        }
        Err(obstacle.unwrap_or_else(|| not_found(target, purpose)))
    }

    async fn locate(self, target: &Target, purpose: Purpose, deadline: Deadline) -> Result<Option<Element>> {
        let mut best = match target {
            Target::Id(id) => return self.0.tab.element(*id).map(Some),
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
        self,
        target: &Target,
        purpose: Purpose,
        deadline: Deadline,
    ) -> Result<Vec<(Arc<Document>, Matches)>> {
        let documents = Frames(self.0.tab).shown_documents(deadline).await?;
        let mut searches = Vec::new();
        for (index, document) in documents.iter().enumerate() {
            let deadline = if index == 0 { deadline.for_answer() } else { child_deadline(deadline) };
            searches.push(self.search_in(document, target, purpose, deadline));
        }
        let mut found = Vec::new();
        for (index, outcome) in join_all(searches).await.into_iter().enumerate() {
            match outcome {
                Ok(Some(matches)) if !matches.ids.is_empty() => found.push((documents[index].clone(), matches)),
                Err(error) if index == 0 => return Err(error),
                _ => {}
            }
        }
        let best = found.iter().map(|(_, matches)| matches.grade).min();
        found.retain(|(_, matches)| Some(matches.grade) == best);
        Ok(found)
    }

    /// None if the document has gone.
    async fn search_in(
        self,
        document: &Document,
        target: &Target,
        purpose: Purpose,
        deadline: Deadline,
    ) -> Result<Option<Matches>> {
        let script = Script(self.0.tab);
        match target {
            Target::Selector(selector) => {
                let search = FindSelector { selector, hidden: purpose == Purpose::Upload };
                let found = script.walk(document, &search, deadline).await?.unless_gone();
                found.map(|matches| matches.ok_or_else(|| invalid_selector(target))).transpose()
            }
            Target::Text(text) => Ok(script.walk(document, &FindText { text, purpose }, deadline).await?.unless_gone()),
            Target::Id(_) => Ok(None),
        }
    }

    /// Fails for the first selector that the browser cannot parse.
    pub async fn check_selectors(self, selectors: &[&str]) -> Result<()> {
        if selectors.is_empty() {
            return Ok(());
        }
        let Driver { tab, progress } = self.0;
        let deadline = progress.element_deadline().for_answer();
        match Script(tab).ask(&*tab.document(deadline).await?, FirstInvalidSelector { selectors }, deadline).await? {
            Answer::Given(Some(invalid)) => Err(invalid_selector(&Target::Selector(invalid))),
            _ => Ok(()),
        }
    }

    /// Waits until something that matches the target is shown, or until nothing is.
    pub async fn wait_for(self, target: &Target, shown: bool) -> Result<()> {
        let deadline = self.0.progress.element_deadline();
        while self.is_shown(target, shown, deadline).await? != shown {
            if deadline.has_passed() {
                let (state, waited) = (if shown { "did not appear" } else { "did not go" }, deadline.span.as_millis());
                return Err(Code::Timeout.because(format!("{target} {state} within {waited} ms.")));
            }
            Settler(self.0).pause(deadline).await?;
        }
        Ok(())
    }

    async fn is_shown(self, target: &Target, must_exist: bool, deadline: Deadline) -> Result<bool> {
        let Target::Id(id) = target else {
            return Ok(!self.search(target, Purpose::Any, deadline).await?.is_empty());
        };
        match async { Script(self.0.tab).ask_about(&self.0.tab.element(*id)?, IsShown {}, deadline).await }.await {
            Err(error) if error.code == Code::StaleRef && !must_exist => Ok(false),
            shown => shown,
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
