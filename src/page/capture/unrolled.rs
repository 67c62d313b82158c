//! A page laid out so that one picture or PDF holds all of it.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;

use crate::{
    contract::Result,
    page::{
        deadline::{Deadline, Mark},
        script::{
            Answer,
            capture::{CountCutPanes, LoadPictures, RollBack, Unroll},
            tab::Settle,
        },
        tab::{Document, Driver, Script, Tab, child_deadline, frames},
    },
};

const PAPER_REACH_PX: f64 = 100_000.0;
const PICTURE_PATIENCE: Duration = Duration::from_secs(3);
/// For the rows that a list draws once it has more room.
const REDRAW_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Medium {
    /// A picture of at most this height.
    Picture(f64),
    Paper,
}

/// The page is put back on drop.
pub struct Unrolled<'a> {
    tab: &'a Tab,
    documents: Vec<Arc<Document>>,
    cut_panes: usize,
    missing_pictures: usize,
    medium: Medium,
}

impl<'a> Unrolled<'a> {
    pub async fn begin(Driver { tab, .. }: Driver<'a>, medium: Medium, deadline: Deadline) -> Result<Self> {
        let documents = frames::shown_documents(tab, deadline).await?;
        let mut page = Self { tab, documents, cut_panes: 0, missing_pictures: 0, medium };
        page.unroll(deadline).await?;
        // The pictures that have come may need more room.
        if page.cut_panes > 0 && page.missing_pictures == 0 {
            page.unroll(deadline).await?;
        }
        Ok(page)
    }

    async fn unroll(&mut self, deadline: Deadline) -> Result<()> {
        let tab = self.tab;
        let (limit, is_for_paper) = match self.medium {
            Medium::Picture(height) => (height, false),
            Medium::Paper => (PAPER_REACH_PX, true),
        };
        let (since, mut frames) = (Mark::now().epoch_ms, Vec::new());
        // A frame grows by what it hides, so the innermost come first.
        for document in self.documents.iter().rev() {
            let is_main = document.frame_id == tab.target_id;
            let request = Unroll { frames: &frames, limit, is_for_paper: is_for_paper && is_main };
            let patience = if is_main { deadline.for_answer() } else { child_deadline(document, deadline) };
            match Script(tab).ask(document, request, patience).await {
                Ok(Answer::Given(hidden)) => frames.push((document.frame_id.clone(), hidden)),
                Err(error) if is_main => return Err(error),
                _ => {}
            }
        }
        let completed = join_all(self.documents.iter().map(|document| complete(tab, document, since, limit, deadline)));
        let counts = completed.await.into_iter().flatten();
        (self.cut_panes, self.missing_pictures) = counts.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        Ok(())
    }

    /// What is left out all the same, in sentences.
    pub fn omissions(&self) -> Vec<String> {
        // The headless shell prints only what the tab's own process draws.
        let is_far = |document: &&Arc<Document>| document.channel != self.tab.channel;
        let far_frames = self.documents.iter().filter(|_| matches!(self.medium, Medium::Paper)).filter(is_far).count();
        let counted = [
            (self.cut_panes, "Scrolling panes that are shown only in part", " Scroll one to see more of it."),
            (self.missing_pictures, "Images that had not loaded", ""),
            (far_frames, "Frames of other sites, which may be blank", " A screenshot shows them."),
        ];
        let found = counted.into_iter().filter(|(count, ..)| *count > 0);
        found.map(|(count, what, advice)| format!("{what}: {count}.{advice}")).collect()
    }
}

/// Lets a document fill its new room, and counts the panes that are still cut and the pictures that are still missing.
async fn complete(
    tab: &Tab,
    document: &Document,
    since: i64,
    reach: f64,
    deadline: Deadline,
) -> Option<(usize, usize)> {
    let within = |patience: Duration| Deadline::after(patience.min(deadline.remaining() / 2));
    let redrawn = within(REDRAW_PATIENCE);
    let settle = Settle { since, limit_ms: redrawn.span.as_millis(), paint: true };
    let _ = Script(tab).ask(document, settle, redrawn.for_wait()).await;
    let loaded = within(PICTURE_PATIENCE);
    let load = LoadPictures { limit_ms: loaded.span.as_millis(), reach };
    let missing =
        Script(tab).ask(document, load, loaded.for_wait().for_wait()).await.ok().and_then(Answer::unless_gone);
    let cut =
        Script(tab).ask(document, CountCutPanes {}, child_deadline(document, deadline)).await.ok()?.unless_gone()?;
    Some((cut, missing.unwrap_or_default()))
}

impl Drop for Unrolled<'_> {
    fn drop(&mut self) {
        // A frame can scroll back only once it is as small as it was.
        self.documents.iter().for_each(|document| Script(self.tab).tell(document, RollBack {}));
    }
}
