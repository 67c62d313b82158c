//! Copies of stored files on disk, from which browsers read what they upload.
//!
//! A tenant's sessions share one copy of a file, so the copies fit its storage quota. A page can read a chosen file at
//! any later time, so a copy outlives even its file's deletion for as long as there is room.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use uuid::Uuid;

use crate::{
    account::Account,
    budget::{Budget, BudgetLimits, Grant},
    contract::{Code, Error, Result},
    store::{StoredFile, TenantStore},
};

const TURN_PATIENCE: Duration = Duration::from_secs(60);
/// A pod's disk looks as large as its machine's, and the pod is evicted if it passes its own limit.
const DISK: BudgetLimits =
    BudgetLimits { what: "disk for uploads", tenant: 1280 << 20, node: 2 << 30, reserve: 500 << 20, light: 50 << 20 };
/// Copies leave the browsers this much of the disk, or a tenth of a small one.
const SPARE_DISK_BYTES: u128 = 256 << 20;

pub struct UploadCopies {
    folder: PathBuf,
    /// Each tenant's, oldest first.
    copies: Mutex<HashMap<String, Vec<Weak<UploadCopy>>>>,
    turns: Budget,
    disk: Budget,
    reader: Option<Account>,
}

/// Removed once no session holds it.
pub struct UploadCopy {
    pub path: PathBuf,
    file_id: Uuid,
    size: usize,
    folder: PathBuf,
    room: Mutex<Option<Grant>>,
}

impl UploadCopies {
    /// `reader` is the browsers' user, if that is not the service's.
    pub fn new(folder: PathBuf, reader: Option<Account>) -> Self {
        let turns = Budget::new(BudgetLimits::one_each("uploads at a time"));
        Self { folder, copies: Mutex::default(), turns, disk: Budget::new(DISK), reader }
    }

    /// The whole file under its own name, or an error.
    pub async fn copy_of(&self, tenant: &str, store: &TenantStore<'_>, file: &StoredFile) -> Result<Arc<UploadCopy>> {
        let _turn = self.turns.of(tenant).take_within(1, TURN_PATIENCE).await?;
        let mut kept: Vec<_> = self.copies.lock().get(tenant).into_iter().flatten().filter_map(Weak::upgrade).collect();
        // Writing it again would change its time, and the browser refuses a chosen file that has changed.
        if let Some(copy) = kept.iter().find(|copy| copy.file_id == file.id) {
            return Ok(copy.clone());
        }
        make_room(&mut kept, store, file.size).await?;
        self.remember(tenant, &kept);

        let folder = self.folder.join(format!("upload-{}", Uuid::new_v4()));
        let room = Mutex::new(Some(self.disk.of(tenant).try_take(file.size)?));
        let name = Path::new(&file.name).file_name().filter(|name| name.len() <= 255);
        let path = folder.join(name.unwrap_or("file".as_ref()));
        let copy = Arc::new(UploadCopy { path, file_id: file.id, size: file.size, folder, room });
        copy.write(store).await?;
        if let Some(reader) = self.reader {
            let folder = copy.folder.clone();
            let given = tokio::task::spawn_blocking(move || reader.give(&folder)).await;
            given.map_err(Error::internal)?.map_err(no_disk)?;
        }
        kept.push(copy.clone());
        self.remember(tenant, &kept);
        Ok(copy)
    }

    fn remember(&self, tenant: &str, kept: &[Arc<UploadCopy>]) {
        let mut copies = self.copies.lock();
        copies.insert(tenant.to_owned(), kept.iter().map(Arc::downgrade).collect());
        copies.retain(|_, own| own.iter().any(|copy| copy.strong_count() > 0));
    }
}

/// Removes copies of deleted files, oldest first, until `wanted` more bytes fit the quota.
async fn make_room(kept: &mut Vec<Arc<UploadCopy>>, store: &TenantStore<'_>, wanted: usize) -> Result<()> {
    let quota = usize::try_from(store.quota().await?.max_stored_bytes).unwrap_or(usize::MAX).min(DISK.tenant);
    let stored = store.files_among(&kept.iter().map(|copy| copy.file_id).collect::<Vec<_>>()).await?;
    while kept.iter().map(|copy| copy.size).sum::<usize>() + wanted > quota
        && let Some(oldest) = kept.iter().position(|copy| !stored.contains(&copy.file_id))
    {
        let copy = kept.remove(oldest);
        let _ = tokio::fs::remove_dir_all(&copy.folder).await;
        copy.room.lock().take();
    }
    Ok(())
}

impl UploadCopy {
    async fn write(&self, store: &TenantStore<'_>) -> Result<()> {
        tokio::fs::create_dir_all(&self.folder).await.map_err(no_disk)?;
        let (folder, size) = (self.folder.clone(), self.size);
        let checked = tokio::task::spawn_blocking(move || check_disk(&folder, size)).await;
        checked.map_err(Error::internal)?.map_err(no_disk)?;
        let (mut target, mut written) = (tokio::fs::File::create(&self.path).await.map_err(no_disk)?, 0);
        while written < self.size {
            let piece = store.file_piece(self.file_id, written).await?;
            target.write_all(&piece).await.map_err(no_disk)?;
            written += piece.len();
        }
        target.flush().await.map_err(no_disk)
    }
}

impl Drop for UploadCopy {
    fn drop(&mut self) {
        // Without a runtime the service is ending, and its whole folder goes.
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(tokio::fs::remove_dir_all(std::mem::take(&mut self.folder)));
        }
    }
}

fn check_disk(folder: &Path, wanted: usize) -> io::Result<()> {
    let disk = nix::sys::statvfs::statvfs(folder)?;
    let [all, free] =
        [disk.blocks(), disk.blocks_available()].map(|it| u128::from(it) * u128::from(disk.fragment_size()));
    if free < wanted as u128 + SPARE_DISK_BYTES.min(all / 10) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
}

fn no_disk(cause: io::Error) -> Error {
    tracing::error!(%cause, "a file could not be copied to the temporary folder");
    Code::AtCapacity
        .because("This node's disk has no room for the file, so the page did not get it. Try again.")
        .retry_after(5)
}
