//! Lets a page save its work before its tab goes.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;

use super::{core::Tab, document::Document, frames::MAX_FRAMES, script::Script};
use crate::page::{
    deadline::Deadline,
    script::tab::{ComeBack, Leave},
};

const LIMIT: Duration = Duration::from_millis(1_500);
/// A write that is older than this and still runs is a long poll.
const RECENT: Duration = Duration::from_secs(10);

/// Tells each frame that it is being left, and waits briefly for what it sends. It works whatever the page is doing.
pub async fn leave(tab: &Tab) {
    let (deadline, documents) = (Deadline::after(LIMIT), documents_of(tab));
    let told = documents.iter().map(|it| Script(tab).ask(it, Leave { limit_ms: LIMIT.as_millis() }, deadline));
    join_all(told).await;
    let since = deadline.at.checked_sub(LIMIT + RECENT).unwrap_or(tab.opened.at);
    let _ = tab.race(deadline, tab.until(|state| (!state.is_sending_since(since)).then_some(()))).await;
}

/// For a tab that stays after all.
pub fn come_back(tab: &Tab) {
    documents_of(tab).iter().for_each(|document| Script(tab).tell(document, ComeBack {}));
}

fn documents_of(tab: &Tab) -> Vec<Arc<Document>> {
    tab.read(|state| state.documents().take(MAX_FRAMES).cloned().collect())
}
