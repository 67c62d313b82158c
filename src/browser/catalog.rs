//! The browsers that a session can be opened in, and what to say when there is none.

use std::{path::PathBuf, sync::Arc};

use tokio::sync::OnceCell;

use super::{
    InstallState, InstallStatus, Installer,
    discovery::{DOWNLOADED, Installed, discover},
};
use crate::contract::{Code, Error, Result, quote};

/// The first with all of the protocol that the service uses, of which hidden pages came last.
const OLDEST_MAJOR_VERSION: u32 = 137;

pub struct Catalog {
    configured: Option<PathBuf>,
    data_dir: PathBuf,
    installer: Arc<Installer>,
    /// Never empty, with the default first.
    found: OnceCell<Vec<Installed>>,
}

impl Catalog {
    pub fn new(configured: Option<PathBuf>, data_dir: PathBuf, installer: Arc<Installer>) -> Self {
        Self { configured, data_dir, installer, found: OnceCell::new() }
    }

    /// Looks again for as long as there is none, since one can be installed while the service runs.
    pub async fn all(&self) -> Result<&[Installed]> {
        let look = async || {
            // Read first, or a download that ends during the search would look like none at all.
            let status = self.installer.status();
            let mut found = discover(self.configured.as_deref(), &self.data_dir).await;
            let outdated = found.first().filter(|first| is_too_old(first)).cloned();
            // No browser of the system stands in for the configured one.
            let may_stand_in = |it: &Installed| outdated.is_none() || self.configured.is_none() || it.id == DOWNLOADED;
            found.retain(|browser| !is_too_old(browser) && may_stand_in(browser));
            match outdated.map(|browser| too_old(&browser)) {
                Some(error) if !found.is_empty() => tracing::warn!("{}", error.detail),
                Some(error) if status.state != InstallState::Downloading && status.error.is_none() => {
                    return Err(error);
                }
                _ => {}
            }
            if found.is_empty() { Err(missing(status)) } else { Ok(found) }
        };
        self.found.get_or_try_init(look).await.map(Vec::as_slice)
    }

    /// The default browser, if one has been found already.
    pub fn default(&self) -> Option<&Installed> {
        self.found.get()?.first()
    }

    /// The browser that `browser_id` names, or the default one.
    pub async fn choose(&self, browser_id: Option<&str>, may_download: bool) -> Result<&Installed> {
        let all = match self.all().await {
            Err(_) if may_download && self.installer.status().state == InstallState::Idle => {
                self.installer.start();
                return Err(missing(self.installer.status()));
            }
            all => all?,
        };
        let is_wanted = |browser: &&Installed| browser_id.is_none_or(|id| browser.id.eq_ignore_ascii_case(id.trim()));
        all.iter().find(is_wanted).ok_or_else(|| {
            let ids: Vec<_> = all.iter().map(|browser| browser.id.as_str()).collect();
            let wanted = quote(browser_id.unwrap_or_default());
            Error::invalid(format!("browser_id {wanted} is not installed. Use one of: {}.", ids.join(", ")))
        })
    }
}

fn is_too_old(browser: &Installed) -> bool {
    browser.version.split('.').next().and_then(|major| major.parse().ok()) < Some(OLDEST_MAJOR_VERSION)
}

fn too_old(Installed { id, version, .. }: &Installed) -> Error {
    Code::BrowserUnavailable.because(format!(
        "The browser {id} has version {version}, and tabyard needs {OLDEST_MAJOR_VERSION} or later. Update it, or run \
         `tabyard install-browser`."
    ))
}

fn missing(status: InstallStatus) -> Error {
    if status.state == InstallState::Downloading {
        let progress = status.total_bytes.map_or(0.0, |total| status.downloaded_bytes as f64 / total.max(1) as f64);
        return Code::BrowserInstalling
            .because(format!("The browser is being downloaded ({:.0}%). Try again shortly.", progress * 100.0))
            .with(|more| more.progress = Some(progress))
            .retry_after(2);
    }
    Code::BrowserUnavailable.because(match status.error {
        Some(cause) => {
            format!("The browser download failed: {cause}. An admin can retry with POST /v1/browsers/install.")
        }
        None => "No browser is installed. Run `tabyard install-browser`, install Chromium (Debian: \
                 `apt install chromium-headless-shell`), or point TABYARD_CHROMIUM at one."
            .into(),
    })
}
