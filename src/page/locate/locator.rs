//! Looks for a target in every frame, again and again until it can be used.

use std::sync::Arc;

use futures_util::future::join;

use super::{
    redraws,
    search::{Best, Search, candidates_of, invalid_selector, match_count},
    target::Target,
    within::{SearchedPlace, places_of},
};
use crate::{
    contract::{Candidate, Code, Error, Result},
    page::{
        deadline::Deadline,
        script::{
            Answer, LocalId,
            locate::{DescribeTarget, FirstInvalidSelector, IsShown, Purpose, QuestionAtFocus},
        },
        tab::{Document, Driver, Element, Script, frames, settling, stale},
    },
};

const MAX_CANDIDATES: usize = 10;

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
    /// With another element of the same document standing for the target, such as the field behind a label.
    pub fn through(&self, other: LocalId) -> Self {
        Self { element: self.element.sibling(other), ..*self }
    }
}

/// Finds the target and tries `attempt` on it, again and again until it is done or the deadline passes.
pub(in crate::page) async fn retry<'t, T, F>(
    driver: Driver<'_>,
    target: &'t Target,
    purpose: Purpose,
    deadline: Deadline,
    attempt: impl Fn(Resolved<'t>) -> F,
) -> Result<T>
where
    F: Future<Output = Result<Attempt<T>>>,
{
    let (mut obstacle, mut followed) = (None, None);
    for retries in 0.. {
        let located = match locate(driver, followed.as_ref().unwrap_or(target), purpose, deadline).await {
            // On a large page the deadline may fall in the middle of a look. The one before it has the answer.
            Err(error) if error.code == Code::Timeout => return Err(obstacle.unwrap_or(error)),
            located => located,
        };
        let mut found = None;
        let outcome = match located {
            Ok(Attempt::Done(element)) => {
                found = Some(element.id());
                // The description is asked for first, before input can change the page. The attempt does not wait for it.
                let noted = Box::pin(note_element(driver, target, element.clone()));
                join(noted, attempt(Resolved { target, element, retries, deadline })).await.1
            }
            Ok(Attempt::NotYet(missing)) => Ok(Attempt::NotYet(missing)),
            Err(error) => Err(error),
        };
        let is_by_id = |error: &Error| {
            let ids = followed.as_ref().unwrap_or(target).ids();
            error.more.gone.is_some_and(|gone| ids.contains(&gone))
                || matches!(target, Target::Id(_))
                || found.is_none()
        };
        obstacle = match outcome {
            Ok(Attempt::Done(done)) => {
                // A part that an action looks up on its way, such as an option, is not the caller's choice.
                if driver.progress.notes().has_target(target) {
                    let given = if let Target::Id(id) = target { Some(*id) } else { found };
                    given.into_iter().for_each(|id| driver.tab.looks.lock().note_touched(id));
                }
                return Ok(done);
            }
            Err(error) if error.code == Code::StaleRef && is_by_id(&error) => {
                // Each look starts from the caller's own ids, so that small differences cannot add up.
                let (from, error) = match (&followed, target) {
                    (Some(_), Target::Id(id)) => (target, stale(*id)),
                    _ => (followed.as_ref().unwrap_or(target), error),
                };
                let next = Box::pin(redraws::follow(driver, from, error.clone(), deadline)).await?;
                if followed.replace(next).is_none() {
                    continue;
                }
                Some(error)
            }
            // An element that shrinks under the mouse is covered at one attempt and missing at the next. That it is
            // covered is the more useful error.
            Ok(Attempt::NotYet(error)) if error.code == Code::ElementNotFound => {
                obstacle.filter(|earlier: &Error| earlier.code == Code::ElementCovered).or(Some(error))
            }
            Ok(Attempt::NotYet(error)) => Some(error),
            // A text or a selector means whatever matches it now.
            Err(error) if error.code == Code::StaleRef => {
                let detail = format!("{target} went, or was drawn anew, each time before it could be used.");
                Some(Code::ElementNotFound.because(detail))
            }
            Err(error) => return Err(error),
        };
        if deadline.has_passed() {
            break;
        }
        settling::pause(driver, deadline).await?;
    }
    Err(obstacle.unwrap_or_else(|| not_found(target, purpose)))
}

/// Puts the element that a target named in the call's notes, if the caller gave that target.
pub(in crate::page) async fn note_element(driver: Driver<'_>, target: &Target, element: Element) {
    let Driver { tab, progress } = driver;
    if !progress.notes().has_target(target) {
        return;
    }
    let deadline = progress.element_deadline();
    let described = Script(tab).ask_if_there(&element, DescribeTarget { named: target.row_text() }, deadline).await;
    let Ok(Answer::Given(mut description)) = described else { return };
    if let Ok(lifted) = frames::lift_box(tab, &element.document, description.r#box, deadline).await {
        description.r#box = lifted;
    }
    progress.notes().describe(target, element.id(), description);
}

async fn locate(driver: Driver<'_>, target: &Target, purpose: Purpose, deadline: Deadline) -> Result<Attempt<Element>> {
    let search = Search { tab: driver.tab, purpose, deadline };
    let mut best = match target {
        Target::Id(id) => return driver.tab.element(*id).map(Attempt::Done),
        Target::Within { target, place } => {
            let mut places = places_of(search, target, place).await?;
            if places.len() > 1 {
                let candidates = places.into_iter().flat_map(SearchedPlace::candidates);
                return Err(ambiguous(&format!("Several rows or sections match {place}"), candidates));
            }
            let Some(only) = places.pop() else { return Ok(Attempt::NotYet(no_place(target, place))) };
            only.best
        }
        _ => search.everywhere(target).await?,
    };
    if match_count(&best) > 1 {
        return Err(ambiguous(&format!("Several elements match {target}"), candidates_of(best)));
    }
    if best.iter().any(|(_, matches)| matches.unsure) {
        return Ok(Attempt::NotYet(unsure(target)));
    }
    if let Some(difference) = best.iter().find_map(|(_, matches)| matches.differs.as_ref()) {
        driver.progress.notes().is_outside_login = difference.is_outside_login;
        let detail = format!("{target} is there, but not as the run saw it: {}.", difference.reason);
        return Ok(Attempt::NotYet(Code::UnexpectedOutcome.because(detail)));
    }
    let element = best.pop().and_then(|(document, found)| Some(Element { local: *found.ids.first()?, document }));
    Ok(element.map_or_else(|| Attempt::NotYet(not_found(target, purpose)), Attempt::Done))
}

/// What the page's own dialog around the focus asks. With `may_be_unmarked`, a small box over the page counts as one.
pub async fn question_at_focus(driver: Driver<'_>, may_be_unmarked: bool) -> Result<Option<String>> {
    let (tab, deadline) = (driver.tab, driver.progress.element_deadline().for_answer());
    let search = Search { tab, purpose: Purpose::Any, deadline };
    let ask = async |document: Arc<Document>, deadline| {
        Ok(Script(tab).walk(&document, &QuestionAtFocus { may_be_unmarked }, deadline).await?.unless_gone())
    };
    let answers = search.ask_each(frames::shown_documents(tab, deadline).await?, ask).await?;
    Ok(answers.into_iter().rev().find_map(|(_, question)| question))
}

/// Fails for the first selector that the browser cannot parse.
pub async fn check_selectors(driver: Driver<'_>, selectors: &[&str]) -> Result<()> {
    if selectors.is_empty() {
        return Ok(());
    }
    let Driver { tab, progress } = driver;
    let deadline = progress.element_deadline().for_answer();
    match Script(tab).ask(&*tab.document(deadline).await?, FirstInvalidSelector { selectors }, deadline).await? {
        Answer::Given(Some(invalid)) => Err(invalid_selector(&Target::Selector(invalid))),
        _ => Ok(()),
    }
}

/// Waits until something that matches the target is shown, or until nothing is.
pub async fn wait_for(driver: Driver<'_>, target: &Target, shown: bool) -> Result<()> {
    let deadline = driver.progress.element_deadline();
    while is_shown(driver, target, shown, deadline).await? != shown {
        if deadline.has_passed() {
            let (state, waited) = (if shown { "did not appear" } else { "did not go" }, deadline.span.as_millis());
            return Err(Code::Timeout.because(format!("{target} {state} within {waited} ms.")));
        }
        settling::pause(driver, deadline).await?;
    }
    Ok(())
}

async fn is_shown(driver: Driver<'_>, target: &Target, must_exist: bool, deadline: Deadline) -> Result<bool> {
    let tab = driver.tab;
    let search = Search { tab, purpose: Purpose::Any, deadline };
    // A page that was not read whole proves neither that something has come nor that it has gone.
    let is_among = |best: &Best| if must_exist { match_count(best) > 0 } else { !best.is_empty() };
    let shown = async {
        match target {
            Target::Id(id) => Script(tab).ask_about(&tab.element(*id)?, IsShown {}, deadline).await,
            Target::Within { target, place } => {
                Ok(places_of(search, target, place).await?.iter().any(|place| is_among(&place.best)))
            }
            _ => Ok(is_among(&search.everywhere(target).await?)),
        }
    };
    match shown.await {
        Err(error) if error.code == Code::StaleRef && !must_exist => Ok(false),
        shown => shown,
    }
}

fn no_place(target: &Target, place: &Target) -> Error {
    Code::ElementNotFound.because(format!(
        "No visible row, card, section or dialog matches {place} and holds {target}. Check the fresh snapshot."
    ))
}

fn unsure(target: &Target) -> Error {
    Code::ElementNotFound.because(format!(
        "The page is too large to read whole, and nothing in the part that was read is {target} in full. \
         Use a selector, or an id from a snapshot with scope."
    ))
}

fn not_found(target: &Target, purpose: Purpose) -> Error {
    let kind = match purpose {
        Purpose::Link => "link",
        Purpose::Action => "button or control",
        Purpose::Field => "field",
        Purpose::Choice => "select or drop-down",
        Purpose::Check => "checkbox, radio button or switch",
        Purpose::Click | Purpose::Upload | Purpose::Any => "element",
    };
    Code::ElementNotFound
        .because(format!("No visible {kind} matches {target}. Pick an id from the fresh snapshot, or use find."))
}

fn ambiguous(what: &str, candidates: impl IntoIterator<Item = Candidate>) -> Error {
    Code::AmbiguousElement
        .because(format!("{what} equally well. Use the id of one of the candidates."))
        .with(|more| more.candidates = Some(candidates.into_iter().take(MAX_CANDIDATES).collect()))
}
