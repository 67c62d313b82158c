//! The files that a call makes, and those that it gives to a page.

use futures_util::stream;
use tokio::time::timeout_at;
use uuid::Uuid;

use super::core::Call;
use crate::{
    budget::Grant,
    context::{Errands, Printout},
    contract::{Code, Event, Result},
    page::TabObserver,
    session::transfers::Transfers,
    store::{FileKind, MAX_FILE_BYTES},
};

#[derive(Clone, Copy)]
pub struct Files<'a>(pub &'a Call);

impl Files<'_> {
    /// Waits for room in memory for a picture or a PDF that is about to be made. Keep it until that is stored.
    pub async fn make_room(self, is_viewport: bool) -> Result<Grant> {
        let session = &self.0.session;
        let bytes = if is_viewport { session.terms.viewport_bytes() } else { MAX_FILE_BYTES };
        session.host.workspace.memory(session.tenant(), bytes).await
    }

    /// Returns once the file is committed.
    pub async fn store(self, kind: FileKind, name: &str, bytes: Vec<u8>) -> Result<Uuid> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Code::TooLarge.because("The result is larger than 50 MB. Ask for less of the page."));
        }
        let (id, content) = (Uuid::new_v4(), stream::iter([Ok(bytes.into())]));
        self.0.timed("db", Transfers(&self.0.session).insert(id, kind, name, content)).await?;
        if kind == FileKind::Screenshot {
            self.0.draft.lock().screenshot_id = Some(id);
        }
        Ok(id)
    }

    pub async fn stage(self, ids: &[Uuid]) -> Result<Vec<String>> {
        Transfers(&self.0.session).stage(ids).await
    }

    /// Copies a file of a person's to where the browser can read it. It does not stay in the database.
    pub async fn stage_once(self, name: &str, bytes: Vec<u8>) -> Result<Vec<String>> {
        let id = self.store(FileKind::File, name, bytes).await?;
        let staged = self.stage(&[id]).await;
        self.0.session.store().delete_file(id, true).await.and(staged)
    }

    /// Makes and stores what pages have printed. The PDFs that they embed become downloads.
    pub(in crate::session) async fn run_errands(self) {
        if !Errands(&self.0.context).are_waiting() {
            return;
        }
        let deadline = self.0.progress.navigation_deadline().for_answer();
        // Without room they are left to the next call.
        let Ok(Ok(_room)) = timeout_at(deadline.at, self.make_room(false)).await else { return };
        while let Some(Printout { name, bytes }) = Errands(&self.0.context).next_printout(deadline).await {
            self.0.session.journal.report(match self.store(FileKind::File, &name, bytes).await {
                Ok(file_id) => Event::Print { file_id },
                Err(error) => Event::DownloadFailed { name, detail: error.detail },
            });
        }
    }

    pub(in crate::session) async fn store_downloads(self) {
        let Call { session, context, .. } = self.0;
        if !context.downloads.finished().is_empty() {
            self.0.timed("db", Transfers(session).store_downloads(context)).await;
        }
    }
}
