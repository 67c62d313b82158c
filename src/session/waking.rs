//! Gives the reloaded pages of a parked session their input back, and tells what came of that.

use futures_util::future::join_all;

use super::checkpoint::Parked;
use crate::{
    context::Context,
    page::{Driver, Progress, Resumer},
};

pub struct Waking {
    not_kept: Vec<String>,
    /// Every page shows what it did before, so an action that was meant for that can go ahead.
    pub is_as_before: bool,
}

impl Waking {
    pub async fn put_back(context: &Context, parked: &Parked, progress: &Progress) -> Self {
        let tabs = context.tabs.list().open;
        let resumed = tabs.iter().map(async |tab| {
            let Some(page) = parked.pages.get(&tab.id.0) else { return (Vec::new(), false) };
            let resumer = Resumer(Driver { tab, progress });
            let losses = resumer.put_back(page).await;
            (losses.iter().map(|loss| format!("{loss} ({})", tab.id)).collect(), resumer.looks_like(page).await)
        });
        let (losses, likenesses): (Vec<Vec<_>>, Vec<_>) = join_all(resumed).await.into_iter().unzip();
        let not_kept: Vec<_> = parked.not_kept.iter().cloned().chain(losses.into_iter().flatten()).collect();
        let is_each_alike = !likenesses.contains(&false) && context.tabs.list().open.len() == parked.pages.len();
        let is_as_before = not_kept.is_empty() && !parked.is_unseen && is_each_alike;
        Self { not_kept, is_as_before }
    }

    pub fn describe(&self) -> String {
        const MAX_NAMED: usize = 30;
        let mut detail =
            "The session was parked. Its pages were loaded again, so earlier element ids are stale.".to_owned();
        if !self.not_kept.is_empty() {
            let more = self.not_kept.len().checked_sub(MAX_NAMED + 1).map(|more| format!("{} more", more + 1));
            let named: Vec<_> = self.not_kept.iter().take(MAX_NAMED).cloned().chain(more).collect();
            detail += &format!(" Not kept: {}.", named.join("; "));
        }
        if !self.is_as_before {
            detail += " They may differ from what you saw.";
        }
        detail
    }
}
