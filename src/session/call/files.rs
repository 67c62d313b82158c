//! Moves files between a session's browser and the database.

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt, stream};
use tokio::time::timeout_at;
use tokio_util::io::ReaderStream;
use uuid::Uuid;

use super::core::Call;
use crate::{
    budget::Grant,
    context::{Errands, FinishedDownload, Printout},
    contract::{Code, Error, Event, Result, clip},
    page::TabObserver,
    store::{FileKind, MAX_FILE_BYTES, NewFile, PIECE_BYTES, StoredFile},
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
        let (id, _) = self.insert(kind, name, stream::iter([Ok(bytes.into())])).await?;
        if kind == FileKind::Screenshot {
            self.0.draft.lock().screenshot_id = Some(id);
        }
        Ok(id)
    }

    async fn insert(
        self,
        kind: FileKind,
        name: &str,
        content: impl Stream<Item = Result<Bytes>>,
    ) -> Result<(Uuid, usize)> {
        let file = NewFile { kind, name: &clip(name, 255), internal: self.0.session.is_internal() };
        self.0.timed("db", self.0.session.store().insert_file(file, content)).await
    }

    /// What came from the local service is there only for a session that may reach it.
    pub(super) async fn find(self, id: Uuid) -> Result<StoredFile> {
        let file = self.0.session.store().file(id).await?;
        file.filter(|file| self.0.session.is_internal() || !file.internal)
            .ok_or_else(|| Code::NotFound.because(format!("There is no file {id}. Send it to POST /v1/files first.")))
    }

    /// Copies stored files to where the browser can read them, under their own names.
    pub async fn stage(self, ids: &[Uuid]) -> Result<Vec<String>> {
        let (session, mut paths) = (&self.0.session, Vec::new());
        for id in ids {
            let (copies, file) = (&session.host.workspace.upload_copies, self.find(*id).await?);
            let copy = copies.copy_of(session.tenant(), &session.store(), &file).await?;
            paths.push(copy.path.to_string_lossy().into_owned());
            session.state().keep_upload(copy);
        }
        Ok(paths)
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

    /// Moves finished downloads into the database, and reports them once they are there.
    pub(in crate::session) async fn store_downloads(self) {
        let Call { session, context, .. } = self.0;
        for download in context.downloads.finished() {
            let event = match self.store_download(&download).await {
                Ok(event) => event,
                // The file stays where it is, and the next call stores it.
                Err(error) if error.code == Code::DatabaseUnavailable => return,
                Err(error) => Event::DownloadFailed { name: download.name.clone(), detail: error.detail },
            };
            session.journal.report(event);
            context.downloads.remove(download).await;
        }
    }

    async fn store_download(self, FinishedDownload { name, path, .. }: &FinishedDownload) -> Result<Event> {
        let source = tokio::fs::File::open(path).await.map_err(Error::internal)?;
        let content = ReaderStream::with_capacity(source, PIECE_BYTES).map_err(Error::internal);
        let (file_id, size) = self.insert(FileKind::File, &self.0.redactor().apply(name), content).await?;
        Ok(Event::Download { file_id, file_path: FileKind::File.path(file_id), name: name.clone(), size })
    }
}
