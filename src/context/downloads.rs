//! Downloads, from the browser's first word of one until its file is taken.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use tokio::{sync::watch, time::Instant};

use super::{tabs::Tabs, tracker::Tracker};
use crate::{
    browser::BrowserContext,
    budget::{Grant, TenantBudget},
    cdp::{
        commands::CancelDownload,
        events::{DownloadBegan, DownloadProgress},
    },
    contract::{Event, clip},
    page::{Deadline, Mark, TabObserver},
    store::MAX_FILE_BYTES,
};

/// Bounds the disk that a page can fill between two calls.
const MAX_WAITING: usize = 10;

pub struct Downloads {
    list: watch::Sender<DownloadList>,
    browser: Arc<BrowserContext>,
    tracker: Arc<Tracker>,
    disk: OnceLock<TenantBudget>,
}

#[derive(Default)]
struct DownloadList {
    waiting: Vec<Download>,
    latest_start: Option<Instant>,
    /// The frame of the latest hidden page that was to fetch a file.
    hidden_frame: Option<String>,
}

struct Download {
    guid: String,
    name: String,
    since: Instant,
    is_complete: bool,
    room: Option<Grant>,
}

/// It stays on disk, and is offered again, until it is given to [`Downloads::remove`].
pub struct FinishedDownload {
    /// A UUID, which becomes the stored file's id.
    pub guid: String,
    pub name: String,
    pub path: PathBuf,
}

impl Downloads {
    pub(super) fn new(browser: Arc<BrowserContext>, tracker: Arc<Tracker>) -> Self {
        Self { list: watch::Sender::default(), browser, tracker, disk: OnceLock::new() }
    }

    /// Names the share of the disk that downloads take until they are stored.
    pub fn count_against(&self, disk: TenantBudget) {
        let _ = self.disk.set(disk);
    }

    pub(super) fn began(&self, began: &DownloadBegan, tabs: &Tabs) {
        let tab = tabs.with_frame(&began.frame_id);
        if tab.is_none() && self.list.borrow().hidden_frame.as_ref() != Some(&began.frame_id) {
            return;
        }
        let (guid, name) = (began.guid.clone(), clip(&began.suggested_filename, 200));
        let room = self.disk.get().and_then(|disk| disk.try_take(0).ok());
        let download = Download { guid, name, since: Instant::now(), is_complete: false, room };
        self.list.send_modify(|downloads| {
            downloads.latest_start = Some(download.since);
            if downloads.waiting.len() < MAX_WAITING {
                return downloads.waiting.push(download);
            }
            self.cancel(download, "The page started too many downloads at once.");
        });
        // A window that was opened only for the file has nothing to show.
        if let Some(tab) = tab {
            tabs.close_if_empty_popup(&tab);
        }
    }

    pub(super) fn progressed(&self, progress: &DownloadProgress) {
        self.list.send_if_modified(|DownloadList { waiting, .. }| {
            let Some(index) = waiting.iter().position(|download| download.guid == progress.guid) else { return false };
            let size = progress.total_bytes.max(progress.received_bytes) as usize;
            if size > MAX_FILE_BYTES {
                self.cancel(waiting.remove(index), "It was cancelled for being larger than 50 MB.");
            } else if let Some(Err(no_room)) = waiting[index].room.as_mut().map(|room| room.resize(size)) {
                self.cancel(waiting.remove(index), &no_room.detail);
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
        let path = self.browser.folder.join(&guid);
        let cancelled = self
            .browser
            .process
            .channel
            .call(CancelDownload { guid, browser_context_id: Some(self.browser.id.clone()) });
        tokio::spawn(async move {
            let _ = cancelled.await;
            tokio::fs::remove_file(path).await
        });
        self.tracker.report(Event::DownloadFailed { name, detail: detail.into() });
    }

    /// Waits for the downloads begun since the mark, and returns whether they all ended.
    pub async fn wait(&self, mark: Mark, expected_by: Option<Deadline>, deadline: Deadline) -> bool {
        let mut changes = self.list.subscribe();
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

    pub(super) fn accept_from(&self, frame_id: &str) {
        self.list.send_modify(|downloads| downloads.hidden_frame = Some(frame_id.to_owned()));
    }

    /// It has no deadline of its own.
    pub(super) async fn begun_since(&self, mark: Mark) {
        let _ = self.list.subscribe().wait_for(|downloads| downloads.latest_start >= Some(mark.at)).await;
    }

    pub fn finished(&self) -> Vec<FinishedDownload> {
        let describe = |Download { guid, name, .. }: &Download| FinishedDownload {
            guid: guid.clone(),
            name: name.clone(),
            path: self.browser.folder.join(guid),
        };
        self.list.borrow().waiting.iter().filter(|download| download.is_complete).map(describe).collect()
    }

    pub fn is_under_way(&self) -> bool {
        self.list.borrow().waiting.iter().any(|download| !download.is_complete)
    }

    /// The names of those that have not been taken yet.
    pub fn names(&self) -> Vec<String> {
        self.list.borrow().waiting.iter().map(|download| download.name.clone()).collect()
    }

    pub async fn remove(&self, finished: FinishedDownload) {
        self.list.send_modify(|downloads| downloads.waiting.retain(|download| download.guid != finished.guid));
        let _ = tokio::fs::remove_file(finished.path).await;
    }

    /// Reports each download that has not been taken as failed.
    pub fn give_up(&self, detail: &str) {
        self.list
            .send_modify(|downloads| downloads.waiting.drain(..).for_each(|download| self.cancel(download, detail)));
    }
}
