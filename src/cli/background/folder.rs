//! The files by which the background service and its users find each other.

use std::{
    collections::BTreeMap,
    fs::{self, File, TryLockError},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::keys::create_private_folder;

/// By the names of their variables.
pub type Settings = BTreeMap<String, String>;

/// What a running service says of itself.
#[derive(Serialize, Deserialize)]
pub struct Announcement {
    pub url: Url,
    pub pid: i32,
    pub version: String,
    pub settings: Settings,
}

#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn within(data_dir: &Path) -> Self {
        Self(data_dir.join("background"))
    }

    pub fn token_path(&self) -> PathBuf {
        self.0.join("token")
    }

    pub fn log_path(&self) -> PathBuf {
        self.0.join("service.log")
    }

    fn announcement_path(&self) -> PathBuf {
        self.0.join("service.json")
    }

    pub fn open(&self, path: &Path) -> io::Result<File> {
        create_private_folder(&self.0)?;
        File::options().create(true).append(true).mode(0o600).open(path)
    }

    /// The service holds it for as long as it runs.
    pub fn claim(&self) -> io::Result<Option<File>> {
        self.lock("service.lock", File::try_lock)
    }

    pub fn is_running(&self) -> io::Result<bool> {
        let Some(_none_can_start) = self.lock("service.lock", File::try_lock_shared)? else { return Ok(true) };
        // The port of one that was killed may be another program's by now.
        self.withdraw();
        Ok(false)
    }

    /// Held during a call. None while the service is being stopped.
    pub fn begin_use(&self) -> io::Result<Option<File>> {
        let lock = self.lock("users.lock", File::try_lock_shared)?;
        lock.iter().try_for_each(|file| file.set_modified(std::time::SystemTime::now()))?;
        Ok(lock)
    }

    /// Keeps new calls out. None while one is under way. The file's time is that of the latest.
    pub fn exclude_users(&self) -> io::Result<Option<File>> {
        self.lock("users.lock", File::try_lock)
    }

    fn lock(&self, name: &str, take: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
        let file = self.open(&self.0.join(name))?;
        match take(&file) {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }

    fn settings_path(&self) -> PathBuf {
        self.0.join("settings.json")
    }

    /// Those of the service that ran last. Its saved sessions depend on them.
    pub fn latest_settings(&self) -> Settings {
        fs::read(self.settings_path()).ok().and_then(|stored| serde_json::from_slice(&stored).ok()).unwrap_or_default()
    }

    pub fn forget_settings(&self) {
        let _ = fs::remove_file(self.settings_path());
    }

    pub fn announce(&self, announcement: &Announcement, token: &str) -> io::Result<()> {
        self.replace(&self.settings_path(), &serde_json::to_vec(&announcement.settings)?)?;
        self.replace(&self.token_path(), token.as_bytes())?;
        self.replace(&self.announcement_path(), &serde_json::to_vec(announcement)?)
    }

    fn replace(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
        draft.write_all(content)?;
        Ok(draft.persist(path).map(drop)?)
    }

    pub fn withdraw(&self) {
        let _ = fs::remove_file(self.announcement_path());
    }

    /// With its token. None unless it is running and takes calls.
    pub fn announcement(&self) -> io::Result<Option<(Announcement, String)>> {
        let read = || {
            let announcement = serde_json::from_slice(&fs::read(self.announcement_path()).ok()?).ok()?;
            Some((announcement, fs::read_to_string(self.token_path()).ok()?))
        };
        Ok(self.is_running()?.then(read).flatten())
    }
}
