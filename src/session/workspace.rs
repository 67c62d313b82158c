//! The node's memory, disk and helpers, as sessions borrow them.

use std::{io, os::unix::fs::MetadataExt, path::Path, time::Duration};

use nix::fcntl::OFlag;
use tokio::fs::File;

use super::upload_copies::UploadCopies;
use crate::{
    account::Account,
    budget::{Budget, BudgetLimits, Grant},
    contract::Result,
    extract::FileReaders,
};

const MEMORY: BudgetLimits = BudgetLimits {
    what: "memory for pictures and files",
    tenant: 128 << 20,
    node: 400 << 20,
    reserve: 150 << 20,
    light: 64 << 20,
};
const MEMORY_PATIENCE: Duration = Duration::from_secs(60);
const DOWNLOADS: BudgetLimits =
    BudgetLimits { what: "disk for downloads", tenant: 500 << 20, node: 2 << 30, reserve: 500 << 20, light: 50 << 20 };
const DEVTOOLS_MESSAGES: BudgetLimits = BudgetLimits {
    what: "memory for DevTools messages",
    tenant: 192 << 20,
    node: 512 << 20,
    reserve: 128 << 20,
    light: 8 << 20,
};
const CHECKPOINT_WRITERS: BudgetLimits =
    BudgetLimits { what: "large checkpoints", tenant: 1, node: 4, reserve: 0, light: 1 };

pub struct Workspace {
    memory: Budget,
    browsers_account: Option<Account>,
    /// The bytes of those that wait to be stored.
    pub(super) downloads: Budget,
    /// The bytes of those that are on their way, in either direction.
    pub(super) devtools_messages: Budget,
    pub(super) checkpoint_writers: Budget,
    pub(super) upload_copies: UploadCopies,
    pub(super) file_readers: FileReaders,
}

impl Workspace {
    pub fn new(scratch: &Path, browsers_account: Option<Account>) -> Self {
        Self {
            memory: Budget::new(MEMORY),
            browsers_account,
            downloads: Budget::new(DOWNLOADS),
            devtools_messages: Budget::new(DEVTOOLS_MESSAGES),
            checkpoint_writers: Budget::new(CHECKPOINT_WRITERS),
            upload_copies: UploadCopies::new(scratch.to_owned(), browsers_account),
            file_readers: FileReaders::default(),
        }
    }

    /// A browser can put a link in its own folder, and must not get another user's file read by that.
    pub(super) async fn open_download(&self, path: &Path) -> io::Result<File> {
        let file =
            File::options().read(true).custom_flags((OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK).bits()).open(path).await?;
        let opened = file.metadata().await?;
        let is_browsers = opened.is_file() && self.browsers_account.is_none_or(|account| account.uid == opened.uid());
        if is_browsers { Ok(file) } else { Err(io::Error::other("a download is not a file of the browser's")) }
    }

    /// Waits for room to hold a picture or a file of at most this size.
    pub async fn memory(&self, tenant: &str, bytes: usize) -> Result<Grant> {
        self.memory.of(tenant).take_within(bytes, MEMORY_PATIENCE).await
    }
}
