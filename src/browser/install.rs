//! Installs Chrome for Testing's headless shell into the data folder.

mod archive;
mod download;
#[cfg(test)]
mod tests;

use std::fs::TryLockError;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::fs;
use tokio::sync::watch;
use url::Url;

use super::discovery::{DOWNLOADED, ProbeError, downloaded_executable, probe};

const INSTALL_DEADLINE: Duration = Duration::from_secs(3600);
const LOCK_POLL: Duration = Duration::from_millis(200);

/// How far the browser download has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InstallState {
    /// No download was asked for.
    Idle,
    /// The browser is being fetched, unpacked or checked.
    Downloading,
    /// The downloaded browser is ready.
    Installed,
    /// The last attempt failed, and can be repeated.
    Failed,
}

/// The progress of the browser download.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct InstallStatus {
    /// How far the download has come.
    pub state: InstallState,
    /// Bytes of the archive received so far.
    pub downloaded_bytes: u64,
    /// The archive's size, once the server has told it.
    pub total_bytes: Option<u64>,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

impl InstallStatus {
    fn new(state: InstallState) -> Self {
        Self { state, downloaded_bytes: 0, total_bytes: None, error: None }
    }
}

/// Tenants read these, so they never hold the mirror's address, which may carry credentials.
#[derive(Debug, thiserror::Error)]
enum InstallError {
    #[error(
        "Chrome for Testing has no build for {} on {}; install Chromium and set TABYARD_CHROMIUM",
        std::env::consts::OS,
        std::env::consts::ARCH
    )]
    UnsupportedPlatform,
    #[error("the download failed ({0}); check the network, or set TABYARD_BROWSER_DOWNLOAD_URL to a mirror")]
    Request(String),
    #[error("the server names no stable version; check TABYARD_BROWSER_DOWNLOAD_URL")]
    NoVersion,
    #[error("the download is larger than any browser should be")]
    TooLarge,
    #[error("the download did not finish within an hour")]
    TooSlow,
    #[error("the download is not a sound zip archive: {0}")]
    Corrupt(#[from] zip::result::ZipError),
    #[error("the archive holds a link, or a path that leads out of its folder")]
    UnsafeEntry,
    #[error("the archive holds no {DOWNLOADED}")]
    NoExecutable,
    #[error("the downloaded browser does not run here; it may need system libraries: {0}")]
    DoesNotRun(#[from] ProbeError),
    #[error("could not unpack the browser into the data folder: {0}")]
    Io(#[from] io::Error),
}

pub struct Installer {
    source: Option<Url>,
    /// Holds the browser's own folder, and the draft of it.
    folder: PathBuf,
    status: watch::Sender<InstallStatus>,
}

impl Installer {
    /// `base_url` is a mirror with the official layout, or the address of one zip archive.
    pub fn new(base_url: Option<Url>, data_dir: &Path) -> Arc<Self> {
        let executable = downloaded_executable(data_dir);
        let state = if executable.is_file() { InstallState::Installed } else { InstallState::Idle };
        let folder = executable.ancestors().nth(2).unwrap_or(data_dir).to_owned();
        Arc::new(Self { source: base_url, folder, status: watch::Sender::new(InstallStatus::new(state)) })
    }

    /// Installs in the background, unless that is under way or done. The status is `Downloading` on return.
    pub fn start(self: &Arc<Self>) {
        let claimed = self.status.send_if_modified(|status| {
            let is_due = matches!(status.state, InstallState::Idle | InstallState::Failed);
            if is_due {
                *status = InstallStatus::new(InstallState::Downloading);
            }
            is_due
        });
        if claimed {
            tokio::spawn(self.clone().install_and_report());
        }
    }

    pub fn status(&self) -> InstallStatus {
        self.status.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<InstallStatus> {
        self.status.subscribe()
    }

    async fn install_and_report(self: Arc<Self>) {
        let outcome = tokio::time::timeout(INSTALL_DEADLINE, self.install()).await;
        let error = outcome.unwrap_or(Err(InstallError::TooSlow)).err().map(|error| error.to_string());
        match &error {
            Some(error) => tracing::warn!(error, "could not install the browser"),
            None => tracing::info!("installed the browser"),
        }
        self.status.send_modify(|status| {
            status.state = if error.is_some() { InstallState::Failed } else { InstallState::Installed };
            status.error = error;
        });
    }

    async fn install(&self) -> Result<(), InstallError> {
        let _turn = self.wait_for_other_installers().await?;
        let target = self.folder.join(DOWNLOADED);
        if fs::try_exists(target.join(DOWNLOADED)).await? {
            return Ok(());
        }
        let draft = self.folder.join("draft");
        for leftover in [&draft, &target] {
            fs::remove_dir_all(leftover).await.ok();
        }
        fs::create_dir(&draft).await?;
        let outcome = self.install_through(&draft, &target).await;
        fs::remove_dir_all(&draft).await.ok();
        outcome
    }

    /// Only a browser that has run gets the name that discovery looks for.
    async fn install_through(&self, draft: &Path, target: &Path) -> Result<(), InstallError> {
        let (zip, unpacked) = (draft.join("archive.zip"), draft.join("unpacked"));
        download::fetch_archive(self.source.as_ref(), &zip, &self.status).await?;
        let unpacking = tokio::task::spawn_blocking(move || archive::unpack(&zip, &unpacked));
        let browser_folder = unpacking.await.map_err(io::Error::other)??;
        probe(&browser_folder.join(DOWNLOADED)).await?;
        Ok(fs::rename(browser_folder, target).await?)
    }

    /// `tabyard install-browser` may run beside the service.
    async fn wait_for_other_installers(&self) -> io::Result<std::fs::File> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.folder).await?;
        let lock = fs::File::create(self.folder.join("install.lock")).await?.into_std().await;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}
