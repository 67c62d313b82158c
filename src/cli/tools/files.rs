//! Moves files between this machine and the service.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use http::Method;
use reqwest::multipart::Form;
use uuid::Uuid;

use crate::{
    api::client::{Client, Connect},
    cli::{output::print_line, remote::RemoteSettings},
    store::FileKind,
};

#[derive(Args)]
pub struct Upload {
    file: PathBuf,
    #[command(flatten)]
    remote: RemoteSettings,
}

#[derive(Args)]
pub struct Download {
    /// A reply's file_path, screenshot_path or file_id
    #[arg(value_name = "PATH")]
    stored: String,
    /// Default: a temporary file
    file: Option<PathBuf>,
    #[command(flatten)]
    remote: RemoteSettings,
}

pub async fn upload(Upload { file, remote }: Upload) -> Result<()> {
    let form =
        Form::new().percent_encode_noop().file("file", &file).await.with_context(|| file.display().to_string())?;
    let connection = remote.remote(None)?.connect(false).await?;
    let client = &connection.client;
    let reply = client.send_for_json(client.request(Method::POST, "v1/files").multipart(form)).await?;
    print_line(&String::from_utf8_lossy(&reply))
}

pub async fn download(Download { stored, file, remote }: Download) -> Result<()> {
    let id = stored.trim().rsplit('/').next().and_then(|id| Uuid::parse_str(id).ok());
    let id = id.context("expected a file_id, or a path that ends in one")?;
    let kind = if stored.contains("screenshots/") { FileKind::Screenshot } else { FileKind::File };
    let connection = remote.remote(None)?.connect(false).await?;
    print_line(&save(&connection.client, &kind.path(id), file.as_deref()).await?.display().to_string())
}

/// Returns where the stored file now is.
pub(super) async fn save(client: &Client, stored: &str, file: Option<&Path>) -> Result<PathBuf> {
    let response = client.send(client.request(Method::GET, stored)).await?;
    ensure!(response.status.is_success(), client.refusal(&response));
    let file = match file {
        Some(file) => file.to_owned(),
        None => {
            let ending = infer::get(&response.body).map(|kind| format!(".{}", kind.extension())).unwrap_or_default();
            tempfile::Builder::new().prefix("tabyard-").suffix(&ending).tempfile()?.keep()?.1
        }
    };
    tokio::fs::write(&file, response.body).await.with_context(|| file.display().to_string()).map(|()| file)
}
