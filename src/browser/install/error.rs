//! Why a download failed.

use std::io;

use crate::browser::discovery::{DOWNLOADED, ProbeError};

/// Tenants read these, so they never hold the mirror's address, which may carry credentials.
#[derive(Debug, thiserror::Error)]
pub(super) enum InstallError {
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
