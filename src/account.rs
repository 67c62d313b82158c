//! The ordinary user that a child process runs as when the service is root.

use std::{
    fs::{self, Metadata},
    io,
    os::unix::fs::{MetadataExt, lchown},
    path::Path,
};

use nix::unistd::User;

#[derive(Clone, Copy)]
pub struct Account {
    pub uid: u32,
    pub gid: u32,
}

impl Account {
    /// The first of these that exists and is not root.
    pub fn first_of(users: impl IntoIterator<Item = nix::Result<Option<User>>>) -> Option<Self> {
        let user = users.into_iter().filter_map(|user| user.ok().flatten()).find(|user| !user.uid.is_root())?;
        Some(Self { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    /// The bit of a file's mode that lets this user run it, or pass through it if it is a folder.
    pub fn access_bit(self, file: &Metadata) -> u32 {
        match (file.uid() == self.uid, file.gid() == self.gid) {
            (true, _) => 0o100,
            (false, true) => 0o010,
            (false, false) => 0o001,
        }
    }

    /// The outermost part of a path that keeps this user out. Blocks.
    pub fn closed_part(self, path: &Path) -> Option<&Path> {
        path.ancestors().filter(|part| fs::metadata(part).is_ok_and(|it| it.mode() & self.access_bit(&it) == 0)).last()
    }

    /// Makes this user the owner of a folder and all in it. Blocks.
    pub fn give(self, path: &Path) -> io::Result<()> {
        // The folder comes last, so that the user cannot change it meanwhile.
        if fs::symlink_metadata(path)?.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| self.give(&entry?.path()))?;
        }
        lchown(path, Some(self.uid), Some(self.gid))
    }
}
