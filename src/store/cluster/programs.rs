//! Finds the system's Postgres programs.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use super::ClusterError;
use super::folder::Folder;

const OLDEST_MAJOR: u32 = 13;
const VERSION_DEADLINE: Duration = Duration::from_secs(10);
/// Folders with a subfolder for each version, and how that subfolder's name starts.
const VERSIONED_PLACES: [(&str, &str); 6] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
    ("/Library/PostgreSQL", ""),
];
const PLAIN_PLACES: [&str; 3] = ["/usr/bin", "/usr/local/bin", "/usr/local/pgsql/bin"];

/// The folder of programs that match an existing cluster's major version, or else the newest.
pub(super) async fn find(folder: &Folder, required_major: Option<u32>) -> Result<PathBuf, ClusterError> {
    let mut newest: Option<(u32, PathBuf)> = None;
    for bin in tokio::task::spawn_blocking(candidates).await.unwrap_or_default() {
        let Some(major) = major_version(folder, &bin).await else { continue };
        if required_major == Some(major) {
            return Ok(bin);
        }
        if major >= OLDEST_MAJOR && newest.as_ref().is_none_or(|(best, _)| major > *best) {
            newest = Some((major, bin));
        }
    }
    match required_major {
        Some(major) => Err(ClusterError::VersionNotInstalled { folder: folder.path.clone(), major }),
        None => newest.map(|(_, bin)| bin).ok_or(ClusterError::NotInstalled),
    }
}

fn candidates() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let versioned = VERSIONED_PLACES.into_iter().flat_map(|(parent, prefix)| {
        let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
        entries.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
    });
    let places = std::env::split_paths(&path)
        .chain(versioned.map(|entry| entry.path().join("bin")))
        .chain(PLAIN_PLACES.map(PathBuf::from));

    let mut found = Vec::new();
    for server in places.filter_map(|place| place.join("postgres").canonicalize().ok()) {
        let Some(bin) = server.parent().map(Path::to_owned) else { continue };
        if bin.join("initdb").is_file() && !found.contains(&bin) {
            found.push(bin);
        }
    }
    found
}

/// Asked as the cluster's user, so that programs which that user cannot run are passed over.
async fn major_version(folder: &Folder, bin: &Path) -> Option<u32> {
    let mut command = folder.command(&bin.join("postgres")).ok()?;
    command.arg("--version").stdout(Stdio::piped()).kill_on_drop(true);
    let output = tokio::time::timeout(VERSION_DEADLINE, command.output()).await.ok()?.ok()?;
    first_number(&String::from_utf8_lossy(&output.stdout))
}

pub(super) fn first_number(text: &str) -> Option<u32> {
    text.split(|character: char| !character.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
