//! Makes sure that no picture shows a secret on a page of its origins.

use std::sync::atomic::Ordering;

use futures_util::future::join_all;

use crate::page::{
    deadline::Deadline,
    script::secret::MaskSecrets,
    tab::{MAX_FRAMES, Script, Tab, child_deadline, frames},
};

/// A field is masked as it is typed into. This finds those that a page has filled itself since, and its text.
pub async fn mask_secrets(tab: &Tab, deadline: Deadline) {
    if tab.concealed().revision() == 0 {
        return;
    }
    let documents: Vec<_> = tab.read(|state| {
        state.documents().filter(|it| !it.hung.load(Ordering::Relaxed)).take(MAX_FRAMES).cloned().collect()
    });
    let masked = documents.iter().map(async |document| {
        let outcome = Script(tab).ask(document, MaskSecrets {}, child_deadline(document, deadline)).await;
        frames::skip_later_if_hung(tab, document, &outcome);
    });
    join_all(masked).await;
}

/// Whether the tab's main document has been told what to mask.
pub fn is_masked(tab: &Tab) -> bool {
    let revision = tab.concealed().revision();
    revision == 0
        || tab.read(|state| state.document()).is_some_and(|it| it.secrets_revision.load(Ordering::Relaxed) == revision)
}
