//! What becomes of an id whose element the page has drawn anew.

use super::target::Target;
use crate::{
    contract::{Code, Effect, ElementId, Error, Result},
    page::{
        deadline::Deadline,
        read::{PageText, SnapshotScope, successor},
        script::locate::LeadAlike,
        tab::{Driver, Element, Look, Script, Tab},
    },
};

/// Takes the `stale_ref` of an attempt on `target`. Gives the target to go on with if the session follows redraws, and
/// otherwise the error, with the successor if there is one.
pub(super) async fn follow(driver: Driver<'_>, target: &Target, error: Error, deadline: Deadline) -> Result<Target> {
    let Driver { tab, progress } = driver;
    let is_untouched = progress.effect() == Effect::None;
    let Some(gone) = error.more.gone.filter(|_| is_untouched) else { return Err(error) };
    let Some(found) = successor_of(tab, gone, deadline).await else { return Err(error) };
    match target.with_id_replaced(gone, found) {
        followed if progress.follows_redraws && followed != *target => Ok(followed),
        _ => Err(Code::StaleRef
            .because(format!(
                "{gone} was drawn anew as {found}, and all around it reads the same. Use that id. \
                 A session that is opened with follow_redraws does so by itself."
            ))
            .with(|more| more.successor = Some(found))),
    }
}

async fn successor_of(tab: &Tab, gone: ElementId, deadline: Deadline) -> Option<ElementId> {
    let page = || (tab.document_id(), tab.url());
    let began_on = page();
    let then = tab.looks.lock().with(&began_on, gone)?;
    let read = PageText::read(tab, SnapshotScope::default(), usize::MAX, deadline).await.ok()?;
    let read = Some(read).filter(|read| !read.incomplete && page() == began_on)?;
    let now = Look::new(read.text.into(), read.passing.into());
    let found = tokio::task::spawn_blocking(move || successor(gone, &then, &now)).await.ok()??;
    let Element { document, local: now } = tab.element(found).ok()?;
    let comparing = Script(tab).ask(&document, LeadAlike { old: document.local(gone)?, now }, deadline.for_answer());
    comparing.await.ok()?.unless_gone()?.then_some(found)
}
