//! The one temporary folder that holds a service's browser profiles, downloads and uploads.

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

use tempfile::TempDir;

use crate::account::Account;

const PREFIX: &str = "tabyard-tmp-";
const LOCK: &str = "lock";

/// Removed on drop. One left by a killed service is removed by the next to start, which finds its lock free.
pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    /// Blocks, so it is for start-up.
    pub fn create() -> io::Result<Self> {
        remove_abandoned(&std::env::temp_dir());
        let folder = tempfile::Builder::new().prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir()?;
        // Locked before it has its name, so that a service starting beside us never sees it free.
        let unnamed = folder.path().join("new-lock");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, folder.path().join(LOCK))?;
        Ok(Self { folder, _lock: lock })
    }

    /// Lets a user reach what it is given in here, and nothing else. Blocks.
    pub fn let_in(&self, account: Account) -> io::Result<()> {
        std::os::unix::fs::chown(self.path(), None, Some(account.gid))?;
        fs::set_permissions(self.path(), Permissions::from_mode(0o710))?;
        match account.closed_part(&self.path().canonicalize()?) {
            Some(closed) => Err(io::Error::other(format!("{} is closed to that user; set TMPDIR", closed.display()))),
            None => Ok(()),
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == nix::unistd::geteuid().as_raw());
        if is_ours && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
