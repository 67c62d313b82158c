//! Saves what loading a tab's page again would undo, and puts it back: unsent input, scroll positions and the focus.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    deadline::Mark,
    read::{Snapshot, SnapshotRequest},
    script::{
        Answer,
        resume::{DocumentUrl, LeftOut, PutBack, Round, SaveDocument, SavedDocument, WhyLeftOut},
    },
    tab::{Document, Driver, MAX_FRAMES, Script, frames, settling},
};
use crate::contract::{Result, quote};

/// Of the values of all a tab's frames.
const MAX_SAVED_CHARS: usize = 500_000;
const MAX_ROUNDS: usize = 6;
const ROUND_LIMIT_MS: u128 = 3_000;
const MAX_COMPARED_CHARS: usize = 200_000;

/// Part of the stored checkpoint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedPage {
    documents: Vec<SavedDocument>,
    /// A digest of its snapshot. None if no snapshot tells all that it showed, as of a canvas.
    look: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Resumer<'a>(pub Driver<'a>);

impl Resumer<'_> {
    /// Also returns what it could not save, each as a phrase.
    pub async fn save(self) -> (SavedPage, Vec<String>) {
        let (tab, mut page, mut losses) = (self.0.tab, SavedPage::default(), Vec::new());
        if tab.read(|state| state.location().shown_request().is_some_and(|visit| !visit.is_get)) {
            losses.push("the page that a sent form led to".into());
        } else if let Some(dialog) = tab.dialog() {
            losses.push(format!("an open {} dialog, and any input behind it", dialog.kind));
        } else if self.save_into(&mut page, &mut losses).await.is_err() {
            losses.push("any input, because the page did not answer".into());
        }
        (page, losses)
    }

    async fn save_into(self, page: &mut SavedPage, losses: &mut Vec<String>) -> Result<()> {
        let (tab, deadline) = (self.0.tab, self.0.progress.element_deadline());
        let (mut max_chars, mut has_canvas) = (MAX_SAVED_CHARS, false);
        let shown = frames::shown_documents(tab, deadline).await?;
        let is_hidden = |it: &&Arc<Document>| !shown.iter().any(|other| other.world == it.world);
        let hidden: Vec<_> = tab.read(|state| state.documents().filter(is_hidden).take(MAX_FRAMES).cloned().collect());
        for (index, document) in shown.iter().chain(&hidden).enumerate() {
            let saving = Script(tab).ask(document, SaveDocument { max_chars }, deadline.for_answer()).await;
            let Some(saving) = saving.ok().and_then(Answer::unless_gone) else {
                losses.push("any input in a page or frame that did not answer".into());
                continue;
            };
            losses.extend(saving.left_out.iter().map(describe));
            if index >= shown.len() {
                losses.extend(
                    saving.document.edited_labels().iter().map(|label| value_of(label) + ", in a hidden frame"),
                );
                continue;
            }
            max_chars = max_chars.saturating_sub(serde_json::to_string(&saving.document).map_or(0, |json| json.len()));
            has_canvas |= saving.has_canvas;
            page.documents.push(saving.document);
        }
        page.look = if has_canvas { None } else { self.look().await };
        Ok(())
    }

    /// The tab must have loaded its page again. Returns what it could not put back, each as a phrase.
    pub async fn put_back(self, page: &SavedPage) -> Vec<String> {
        let mut losses = Vec::new();
        for (index, saved) in page.documents.iter().enumerate().filter(|(_, saved)| !saved.is_untouched()) {
            let twins = |among: &[SavedDocument]| among.iter().filter(|other| other.url == saved.url).count();
            let place = (twins(&page.documents[..index]), twins(&page.documents));
            let (missing, is_scrolled) = match self.put_document_back(saved, place).await {
                Ok(Some(Round { missing, is_scrolled, .. })) => (missing, is_scrolled),
                Ok(None) | Err(_) => (saved.edited_labels(), saved.scrolls.is_empty()),
            };
            losses.extend(missing.iter().map(|label| value_of(label)));
            losses.extend((!is_scrolled).then(|| "a scroll position".into()));
        }
        losses
    }

    /// Returns its last round, or None if the document has not come back. Documents with one address are told apart by
    /// their order, so all of them must have.
    async fn put_document_back(
        self,
        saved: &SavedDocument,
        (position, count): (usize, usize),
    ) -> Result<Option<Round>> {
        let Driver { tab, progress } = self.0;
        let twins = self.documents_at(&saved.url).await?;
        let Some(document) = twins.get(position).filter(|_| twins.len() == count) else { return Ok(None) };
        let mut rounds = 0;
        loop {
            rounds += 1;
            progress.touch()?;
            let limit_ms = if rounds < MAX_ROUNDS { ROUND_LIMIT_MS } else { 0 };
            let (mark, request) = (Mark::now(), PutBack { document: saved, limit_ms });
            match Script(tab).ask(document, request, progress.element_deadline()).await?.unless_gone().flatten() {
                Some(Round { changed: true, .. }) if rounds < MAX_ROUNDS => {}
                last => return Ok(last),
            }
            settling::settle(self.0, mark, progress.navigation_deadline()).await?;
        }
    }

    async fn documents_at(self, url: &str) -> Result<Vec<Arc<Document>>> {
        let (tab, deadline, mut found) = (self.0.tab, self.0.progress.element_deadline(), Vec::new());
        for document in frames::shown_documents(tab, deadline).await? {
            let own = Script(tab).ask(&document, DocumentUrl {}, deadline.for_answer()).await?.unless_gone();
            found.extend((own.as_deref() == Some(url)).then_some(document));
        }
        Ok(found)
    }

    /// Whether the tab is known to show just what it did when it was saved.
    pub async fn looks_like(self, page: &SavedPage) -> bool {
        page.look.is_some() && self.look().await == page.look
    }

    async fn look(self) -> Option<String> {
        static IDS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\bel_\d+").ok());
        let Driver { tab, progress } = self.0;
        let request = SnapshotRequest { max_chars: MAX_COMPARED_CHARS, ..SnapshotRequest::default() };
        let snapshot = Snapshot::take(tab, &request, None, progress.element_deadline()).await.ok()?;
        let text = IDS.as_ref()?.replace_all(&snapshot.text, "");
        Some(hex::encode(Sha256::new().chain_update(tab.url()).chain_update(text.as_bytes()).finalize()))
    }
}

fn describe(LeftOut { label, reason }: &LeftOut) -> String {
    match reason {
        WhyLeftOut::Password => format!("the password or code in {}", field(label)),
        WhyLeftOut::File => format!("the file chosen in {}", field(label)),
        WhyLeftOut::Code => format!("edits in the code editor {}", quote(label)),
        WhyLeftOut::Size => value_of(label) + ", for lack of room",
    }
}

fn value_of(label: &str) -> String {
    format!("the value of {}", field(label))
}

fn field(label: &str) -> String {
    if label.is_empty() { "a field".into() } else { quote(label) }
}
