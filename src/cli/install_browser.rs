//! `tabyard install-browser`.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use url::Url;

use crate::browser::{InstallState, Installer};

pub async fn run(base_url: Option<Url>, data_dir: &Path) -> anyhow::Result<()> {
    let installer = Installer::new(base_url, data_dir);
    if installer.status().state == InstallState::Installed {
        println!("chrome-headless-shell is already installed in {}", data_dir.join("browser").display());
        return Ok(());
    }

    let style = ProgressStyle::with_template("chrome-headless-shell {wide_bar} {bytes}/{total_bytes} {eta}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let mut updates = installer.subscribe();
    installer.start();
    let outcome = updates
        .wait_for(|status| {
            bar.set_length(status.total_bytes.unwrap_or(status.downloaded_bytes));
            bar.set_position(status.downloaded_bytes);
            status.state != InstallState::Downloading
        })
        .await
        .map(|status| status.error.clone());
    bar.finish_and_clear();

    if let Some(error) = outcome? {
        anyhow::bail!(error);
    }
    println!("Installed chrome-headless-shell in {}", data_dir.join("browser").display());
    Ok(())
}
