//! Unpacks the browser's archive, trusting nothing in it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use super::InstallError;
use crate::browser::discovery::DOWNLOADED;

const MAX_ENTRIES: usize = 5000;
const MAX_UNPACKED_BYTES: u64 = 2 * 1024 * 1024 * 1024;

/// Returns the folder that holds the executable: `chrome-headless-shell-PLATFORM` in the official archives.
pub(super) fn unpack(zip: &Path, destination: &Path) -> Result<PathBuf, InstallError> {
    let mut archive = zip::ZipArchive::new(BufReader::new(File::open(zip)?))?;
    if archive.len() > MAX_ENTRIES {
        return Err(InstallError::TooLarge);
    }
    let mut room = MAX_UNPACKED_BYTES;
    let mut browser_folder = None;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = PathBuf::from(&*String::from_utf8_lossy(entry.name_raw()));
        if entry.is_symlink() || !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(InstallError::UnsafeEntry);
        }
        if entry.is_dir() {
            continue;
        }
        let path = destination.join(&name);
        let folder = path.parent().ok_or(InstallError::UnsafeEntry)?;
        let is_browser = name.ends_with(DOWNLOADED);
        if is_browser {
            browser_folder = Some(folder.to_owned());
        }
        let is_program = is_browser || entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);

        fs::create_dir_all(folder)?;
        let mut file =
            File::options().write(true).create_new(true).mode(if is_program { 0o755 } else { 0o644 }).open(&path)?;
        // Counts what is written, since the sizes that an archive declares can lie.
        let written = io::copy(&mut entry.take(room + 1), &mut file)?;
        room = room.checked_sub(written).ok_or(InstallError::TooLarge)?;
        file.sync_all()?;
    }
    browser_folder.ok_or(InstallError::NoExecutable)
}
