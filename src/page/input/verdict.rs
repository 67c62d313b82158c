//! The one verdict on input: once the page has settled, does the control hold what was intended?
//!
//! Knowledge of a widget may help an input to succeed. It never decides whether it did.

use std::sync::atomic::Ordering;

use crate::{
    contract::{Code, Error, Result},
    page::{
        locate::Target,
        script::verdict::{Judge, Judgement, Outcome, Review},
        tab::{Document, Driver, Script, settling},
    },
};

/// An intention that was met, or of which that cannot be told.
#[derive(Default)]
pub struct Kept {
    /// What the control holds. None for a password, and for what cannot be read.
    pub value: Option<String>,
    /// Says so when that is another form of the value, or when nothing proves it.
    pub note: Option<String>,
}

impl Kept {
    pub(super) fn exactly(value: String) -> Self {
        Self { value: Some(value), note: None }
    }

    pub(super) fn unreadable() -> Self {
        Self::from(Some(
            "The text was sent, but could not be read back. Check the snapshot or a screenshot.".to_owned(),
        ))
    }
}

/// A remark on an action that gives no value.
impl From<Option<String>> for Kept {
    fn from(note: Option<String>) -> Self {
        Self { value: None, note }
    }
}

/// Judges the document's latest intention, and fails unless it may have been met.
pub(super) async fn on(driver: Driver<'_>, target: &Target, document: &Document) -> Result<Kept> {
    conclude(target, judge(driver, document).await?)
}

pub(super) async fn judge(driver: Driver<'_>, document: &Document) -> Result<Judgement> {
    let Driver { tab, progress } = driver;
    settling::settle_action(driver, progress.navigation_deadline()).await?;
    progress.notes().review = Review::All;
    document.has_entries.store(true, Ordering::Relaxed);
    let judged = Script(tab).ask(document, Judge {}, progress.element_deadline().for_answer()).await?;
    let judged = judged.unless_gone().unwrap_or(Judgement { outcome: Outcome::Gone, value: None });
    let is_met = matches!(judged.outcome, Outcome::Exact | Outcome::Reformatted | Outcome::Invalid);
    progress.notes().held = judged.value.clone().filter(|_| is_met);
    judged.value.iter().filter(|_| is_met).for_each(|value| tab.looks.lock().note_entered(value));
    progress.notes().is_unshown = matches!(judged.outcome, Outcome::Unshown);
    Ok(judged)
}

pub(super) fn conclude(target: &Target, Judgement { outcome, value }: Judgement) -> Result<Kept> {
    let (note, value) = match outcome {
        Outcome::Exact => return Ok(Kept { value, note: None }),
        Outcome::Reformatted => ("The field changed the text's format.", value),
        Outcome::Invalid => ("The field counts that as invalid, so the page may not use it.", value),
        Outcome::Other => return Err(not_kept(target, "the page changed it or took it back", value)),
        Outcome::Untouched => {
            return Err(not_kept(target, "the page rejected it. It may want digits or another format", value));
        }
        Outcome::Stayed => {
            return Err(not_kept(
                target,
                "it was entered, but earlier values stayed. Remove them, or keep them and go on",
                value,
            ));
        }
        Outcome::Unreadable => return Ok(Kept::unreadable()),
        Outcome::Gone => ("The control went after the input, so it could not be read back.", None),
        Outcome::Unshown => ("The control does not show what it was given. Check that the page took it.", None),
        Outcome::Asking => ("The page has opened a dialog, and has not taken the value yet.", value),
    };
    Ok(Kept { value, note: Some(note.into()) })
}

/// For a control that took input.
pub(super) fn not_kept(target: &Target, reason: &str, value: Option<String>) -> Error {
    Code::ValueNotKept
        .because(format!("{target} does not hold just what it was given: {reason}."))
        .with(|more| more.value = value)
}

/// For one that was given none.
pub(super) fn not_editable(target: &Target, reason: &str) -> Error {
    Code::ElementNotEditable.because(format!("{target} did not take the text: {reason}."))
}
