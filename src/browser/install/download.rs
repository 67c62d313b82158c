//! Finds and fetches the archive for this platform.

use std::env::consts::{ARCH, OS};
use std::path::Path;
use std::time::Duration;

use reqwest::{Client, Response};
use tokio::io::AsyncWriteExt;
use tokio::sync::watch;
use url::Url;

use super::{InstallError, InstallStatus};
use crate::browser::discovery::{DOWNLOADED, is_version};

const OFFICIAL_VERSIONS: &str = "https://googlechromelabs.github.io/chrome-for-testing";
const OFFICIAL_ARCHIVES: &str = "https://storage.googleapis.com/chrome-for-testing-public";
/// Each names the stable version. Mirrors differ in which they copy.
const VERSION_FILES: [&str; 3] =
    ["LATEST_RELEASE_STABLE", "last-known-good-versions.json", "last-known-good-versions-with-downloads.json"];
const STALL_DEADLINE: Duration = Duration::from_secs(30);
const MAX_VERSION_FILE_BYTES: usize = 256 * 1024;
const MAX_ARCHIVE_BYTES: u64 = 512 * 1024 * 1024;

impl From<reqwest::Error> for InstallError {
    fn from(error: reqwest::Error) -> Self {
        Self::Request(format!("{:#}", anyhow::Error::new(error.without_url())))
    }
}

pub(super) async fn fetch_archive(
    source: Option<&Url>,
    destination: &Path,
    status: &watch::Sender<InstallStatus>,
) -> Result<(), InstallError> {
    let client = Client::builder()
        .user_agent("tabyard")
        .https_only(source.is_none_or(|url| url.scheme() == "https"))
        .connect_timeout(STALL_DEADLINE)
        .read_timeout(STALL_DEADLINE)
        .build()?;
    let mut response = client.get(archive_url(&client, source).await?).send().await?.error_for_status()?;
    let total_bytes = response.content_length();
    if total_bytes.is_some_and(|total| total > MAX_ARCHIVE_BYTES) {
        return Err(InstallError::TooLarge);
    }

    let mut file = tokio::fs::File::create(destination).await?;
    let mut downloaded_bytes = 0;
    while let Some(chunk) = response.chunk().await? {
        downloaded_bytes += chunk.len() as u64;
        if downloaded_bytes > MAX_ARCHIVE_BYTES {
            return Err(InstallError::TooLarge);
        }
        file.write_all(&chunk).await?;
        status.send_modify(|status| (status.downloaded_bytes, status.total_bytes) = (downloaded_bytes, total_bytes));
    }
    Ok(file.flush().await?)
}

async fn archive_url(client: &Client, source: Option<&Url>) -> Result<String, InstallError> {
    let (versions, archives) = match source {
        Some(url) if url.path().ends_with(".zip") => return Ok(url.to_string()),
        Some(url) => (url.as_str().trim_end_matches('/'), url.as_str().trim_end_matches('/')),
        None => (OFFICIAL_VERSIONS, OFFICIAL_ARCHIVES),
    };
    let platform = platform(OS, ARCH).ok_or(InstallError::UnsupportedPlatform)?;
    let version = stable_version(client, versions).await?;
    Ok(format!("{archives}/{version}/{platform}/{DOWNLOADED}-{platform}.zip"))
}

pub(super) fn platform(os: &str, architecture: &str) -> Option<&'static str> {
    match (os, architecture) {
        ("linux", "x86_64") => Some("linux64"),
        ("linux", "aarch64") => Some("linux-arm64"),
        ("macos", "x86_64") => Some("mac-x64"),
        ("macos", "aarch64") => Some("mac-arm64"),
        _ => None,
    }
}

async fn stable_version(client: &Client, base: &str) -> Result<String, InstallError> {
    for name in VERSION_FILES {
        let response = client.get(format!("{base}/{name}")).send().await?;
        if response.status() == reqwest::StatusCode::NOT_FOUND {
            continue;
        }
        let text = read_small(response.error_for_status()?).await?;
        let listing: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let version = listing["channels"]["Stable"]["version"].as_str().unwrap_or(text.trim());
        if is_version(version) {
            return Ok(version.to_owned());
        }
    }
    Err(InstallError::NoVersion)
}

async fn read_small(mut response: Response) -> Result<String, InstallError> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if bytes.len() + chunk.len() > MAX_VERSION_FILE_BYTES {
            return Err(InstallError::NoVersion);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
