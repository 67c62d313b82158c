//! Downloads, from the browser's first word of one until it is a stored file.

use tokio::time::Instant;

use super::{Call, browsing::Browsing};
use crate::{
    cdp::{
        commands::CancelDownload,
        events::{DownloadBegan, DownloadProgress},
    },
    contract::{Error, Event, Result, clip},
    page::{Deadline, Mark, TabObserver},
    store::{FileKind, MAX_FILE_BYTES},
};

/// Bounds the disk that a page can fill between two calls.
const MAX_WAITING: usize = 10;

#[derive(Default)]
pub struct Downloads {
    waiting: Vec<Download>,
    latest_start: Option<Instant>,
}

struct Download {
    guid: String,
    name: String,
    since: Instant,
    is_complete: bool,
}

impl Browsing {
    pub(super) fn download_began(&self, began: &DownloadBegan) {
        let Some(tab) = self.tab_with_frame(&began.frame_id) else { return };
        let (guid, name) = (began.guid.clone(), clip(&began.suggested_filename, 200));
        let download = Download { guid, name, since: Instant::now(), is_complete: false };
        self.downloads.send_modify(|downloads| {
            downloads.latest_start = Some(download.since);
            if downloads.waiting.len() < MAX_WAITING {
                return downloads.waiting.push(download);
            }
            self.cancel(download, "The page started too many downloads at once.");
        });
        // A window that was opened only for the file has nothing to show.
        if tab.opener.is_some() && tab.url() == "about:blank" {
            self.close_tab(&tab);
            self.report(Event::TabClosed { tab_id: tab.id });
        }
    }

    pub(super) fn download_progressed(&self, progress: &DownloadProgress) {
        self.downloads.send_if_modified(|Downloads { waiting, .. }| {
            let Some(index) = waiting.iter().position(|download| download.guid == progress.guid) else { return false };
            if progress.total_bytes.max(progress.received_bytes) > MAX_FILE_BYTES as f64 {
                self.cancel(waiting.remove(index), "It was cancelled for being larger than 50 MB.");
            } else if progress.state == "canceled" {
                self.cancel(waiting.remove(index), "The transfer broke off.");
            } else {
                waiting[index].is_complete = progress.state == "completed";
            }
            true
        });
    }

    fn cancel(&self, Download { guid, name, .. }: Download, detail: &str) {
        // It may have finished before the browser heard.
        let path = self.context.folder.join(&guid);
        let cancelled = self.channel().call(CancelDownload { guid, browser_context_id: Some(self.context.id.clone()) });
        tokio::spawn(async move {
            let _ = cancelled.await;
            tokio::fs::remove_file(path).await
        });
        self.report(Event::DownloadFailed { name, detail: detail.into() });
    }

    /// Waits for the downloads begun since the mark, and returns whether they all ended.
    pub(super) async fn finish_downloads(&self, mark: Mark, expected_by: Option<Deadline>, deadline: Deadline) -> bool {
        let mut changes = self.downloads.subscribe();
        if let Some(expected_by) = expected_by {
            let begun = changes.wait_for(|downloads| downloads.latest_start >= Some(mark.at));
            if tokio::time::timeout_at(expected_by.at, begun).await.is_err() {
                return false;
            }
        }
        let ended =
            changes.wait_for(|downloads| downloads.waiting.iter().all(|it| it.is_complete || it.since < mark.at));
        tokio::time::timeout_at(deadline.at, ended).await.is_ok()
    }
}

impl Call {
    /// Moves finished downloads into the database, and reports them once they are there.
    pub(super) async fn store_downloads(&self) {
        let mut complete = Vec::new();
        self.browsing.downloads.send_if_modified(|downloads| {
            complete.extend(downloads.waiting.extract_if(.., |download| download.is_complete));
            false
        });
        for Download { guid, name, .. } in complete {
            let event = self.store_download(&guid, &name).await;
            self.browsing.report(event.unwrap_or_else(|error| Event::DownloadFailed { name, detail: error.detail }));
        }
    }

    async fn store_download(&self, guid: &str, name: &str) -> Result<Event> {
        let path = self.browsing.context.folder.join(guid);
        let bytes = tokio::fs::read(&path).await.map_err(Error::internal)?;
        let _ = tokio::fs::remove_file(&path).await;
        let size = bytes.len();
        let file_id = self.store_file(FileKind::File, name, bytes).await?;
        Ok(Event::Download { file_id, file_path: FileKind::File.path(file_id), name: name.to_owned(), size })
    }
}
