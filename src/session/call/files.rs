//! Moves files between a session's browser and the database.

use uuid::Uuid;

use super::core::Call;
use crate::{
    context::{Errands, FinishedDownload, Printout},
    contract::{Code, Error, Event, Result, clip},
    page::TabObserver,
    store::{FileKind, MAX_FILE_BYTES, StoredFile},
};

#[derive(Clone, Copy)]
pub struct Files<'a>(pub &'a Call);

impl Files<'_> {
    /// Returns once the file is committed.
    pub async fn store(self, kind: FileKind, name: &str, bytes: Vec<u8>) -> Result<Uuid> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Code::TooLarge.because("The result is larger than 50 MB. Ask for less of the page."));
        }
        let content_type = mime_guess::from_path(name).first_or_octet_stream().to_string();
        let file =
            StoredFile { kind, name: clip(name, 255), content_type, internal: self.0.session.is_internal(), bytes };
        let id = self.0.timed("db", self.0.session.store().insert_file(&file)).await?;
        if kind == FileKind::Screenshot {
            self.0.draft.lock().screenshot_id = Some(id);
        }
        Ok(id)
    }

    /// What came from the local service is there only for a session that may reach it.
    pub(super) async fn load(self, id: Uuid) -> Result<StoredFile> {
        let file = self.0.session.store().file(id).await?;
        file.filter(|file| self.0.session.is_internal() || !file.internal)
            .ok_or_else(|| Code::NotFound.because(format!("There is no file {id}. Send it to POST /v1/files first.")))
    }

    /// Copies stored files to where the browser can read them, under their own names.
    pub async fn stage(self, ids: &[Uuid]) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for id in ids {
            let file = self.load(*id).await?;
            let folder = self.0.context.folder().join(id.to_string());
            let name = std::path::Path::new(&file.name).file_name().filter(|name| name.len() <= 255);
            let path = folder.join(name.unwrap_or("file".as_ref()));
            tokio::fs::create_dir_all(&folder).await.map_err(Error::internal)?;
            // Writing it again would change its time, and the browser refuses a chosen file that has changed.
            if !tokio::fs::try_exists(&path).await.unwrap_or(false) {
                tokio::fs::write(&path, file.bytes).await.map_err(Error::internal)?;
            }
            paths.push(path.to_string_lossy().into_owned());
        }
        Ok(paths)
    }

    /// Makes and stores what pages have printed. The PDFs that they embed become downloads.
    pub(super) async fn run_errands(self) {
        let deadline = self.0.progress.navigation_deadline().for_answer();
        while let Some(Printout { name, bytes }) = Errands(&self.0.context).next_printout(deadline).await {
            self.0.session.journal.report(match self.store(FileKind::File, &name, bytes).await {
                Ok(file_id) => Event::Print { file_id },
                Err(error) => Event::DownloadFailed { name, detail: error.detail },
            });
        }
    }

    /// Moves finished downloads into the database, and reports them once they are there.
    pub(super) async fn store_downloads(self) {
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
        let bytes = tokio::fs::read(path).await.map_err(Error::internal)?;
        let size = bytes.len();
        let file_id = self.store(FileKind::File, name, bytes).await?;
        Ok(Event::Download { file_id, file_path: FileKind::File.path(file_id), name: name.clone(), size })
    }
}
