//! Finds the main part or the dialog that a `scope` names.

use std::ops::Range;

use super::{
    notation::{self, DIALOG_ROLES, TOP_ROLES},
    page_text::{PageText, SnapshotScope},
};
use crate::{
    contract::{Code, ElementId, Error, PagePart, Result},
    page::{deadline::Deadline, tab::Tab},
};

/// The element that a reader is to keep to.
pub async fn element_of(tab: &Tab, part: Option<PagePart>, deadline: Deadline) -> Result<Option<ElementId>> {
    let named = match part {
        None => return Ok(None),
        Some(PagePart::Element(id)) => return Ok(Some(id)),
        Some(named) => named,
    };
    let scope = SnapshotScope { interactive_only: true, ..SnapshotScope::default() };
    let page = PageText::read(tab, scope, usize::MAX, deadline).await?;
    let lines: Vec<_> = page.text.lines().collect();
    let opener = lines_of(&lines, named).and_then(|found| notation::opener(lines[found.start]));
    opener.map(|(id, _)| Some(id)).ok_or_else(|| missing(named))
}

/// Leaves only that part in the text. What lies on top of the main part stays with it, since it may be in the way.
pub(super) fn narrow(page: &mut PageText, part: Option<PagePart>) -> Result<()> {
    let Some(named @ (PagePart::Main | PagePart::Dialog)) = part else { return Ok(()) };
    let lines: Vec<_> = page.text.lines().collect();
    let (own, is_on_top) =
        (lines_of(&lines, named).ok_or_else(|| missing(named))?, notation::are_in(&lines, &TOP_ROLES));
    // The last line may be a remark on the whole page.
    let is_remark = |at: usize| at + 1 == lines.len() && lines[at].starts_with("[... ");
    let kept =
        (0..lines.len()).filter(|at| own.contains(at) || is_remark(*at) || (named == PagePart::Main && is_on_top[*at]));
    let (text, on_screen): (Vec<_>, _) = kept.map(|at| (lines[at], page.on_screen.get(at) == Some(&true))).unzip();
    (page.text, page.on_screen) = (text.join("\n"), on_screen);
    Ok(())
}

fn lines_of(lines: &[&str], part: PagePart) -> Option<Range<usize>> {
    match part {
        PagePart::Dialog => notation::parts(lines, &DIALOG_ROLES).pop(),
        _ => notation::parts(lines, &["main"]).into_iter().next(),
    }
}

fn missing(part: PagePart) -> Error {
    let what = if part == PagePart::Dialog { "dialog" } else { "main part" };
    Code::ElementNotFound.because(format!("The page shows no {what}."))
}
