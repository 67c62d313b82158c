//! Tells how the reloaded pages of a parked session compare with those that were parked.

use futures_util::future::join_all;

use super::checkpoint::Parked;
use crate::{
    context::Context,
    page::{Progress, likeness},
};

/// Whether every tab is known to show just what it did.
pub async fn is_as_before(context: &Context, parked: &Parked, progress: &Progress) -> bool {
    let tabs = context.tabs.list().open;
    let compared = tabs.iter().map(async |tab| {
        let Some(look) = parked.pages.get(&tab.id.0).and_then(|page| page.look.as_ref()) else { return false };
        likeness::digest(tab, progress.element_deadline()).await.as_ref() == Some(look)
    });
    let is_whole = parked.not_kept.is_empty() && !parked.is_unseen && tabs.len() == parked.pages.len();
    is_whole && !join_all(compared).await.contains(&false)
}

pub fn describe(parked: &Parked, is_as_before: bool) -> String {
    let mut detail =
        "The session was parked. Its pages were loaded again, so earlier element ids are stale.".to_owned();
    if !is_as_before {
        detail += " They may differ from what you saw.";
    }
    if !parked.not_kept.is_empty() {
        detail += &format!(" Not kept: {}.", parked.not_kept.join("; "));
    }
    detail
}
