//! Finds the browsers installed on this machine.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};

const VERSION_DEADLINE: Duration = Duration::from_secs(15);
const MAX_OUTPUT_BYTES: u64 = 16 * 1024;
/// The downloaded browser's id, folder and file name.
pub(super) const DOWNLOADED: &str = "chrome-headless-shell";
const HEADLESS_SHELL: &str = "chromium-headless-shell";

/// Names on PATH, and full paths, best first.
const USUAL_PLACES: [&str; 16] = [
    "chromium-headless-shell",
    "/usr/bin/chromium-headless-shell",
    "/usr/lib64/chromium-browser/headless_shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "/usr/bin/chromium",
    "/usr/bin/chromium-browser",
    "/snap/bin/chromium",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "~/Applications/Chromium.app/Contents/MacOS/Chromium",
    "google-chrome-stable",
    "google-chrome",
    "/opt/google/chrome/chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// A browser that answered `--version`.
#[derive(Clone, Debug)]
pub struct Installed {
    pub id: String,
    pub path: PathBuf,
    pub version: String,
    pub headless_shell: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ProbeError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it did not answer `--version` in time")]
    Silent,
    #[error("`--version` gave no browser version: {0}")]
    NoVersion(String),
}

/// The browsers that run, one per id, the default first.
///
/// When `configured` is missing, no browser of the system stands in for it: only a downloaded one does.
pub async fn discover(configured: Option<&Path>, data_dir: &Path) -> Vec<Installed> {
    let downloaded = downloaded_executable(data_dir);
    let (wanted, last) = (configured.map(Path::to_owned), downloaded.clone());
    let (chosen, paths) = tokio::task::spawn_blocking(move || candidates(wanted, last)).await.unwrap_or_default();

    let mut browsers: Vec<Installed> = Vec::new();
    for browser in join_all(paths.into_iter().map(|path| identify(path, &downloaded))).await.into_iter().flatten() {
        if browsers.iter().all(|earlier| earlier.id != browser.id) {
            browsers.push(browser);
        }
    }
    if let Some(configured) = configured
        && browsers.first().is_none_or(|first| Some(&first.path) != chosen.as_ref())
    {
        tracing::warn!(path = %configured.display(), "TABYARD_CHROMIUM does not name a browser that runs");
        browsers.retain(|browser| browser.id == DOWNLOADED);
    }
    browsers
}

pub(super) fn downloaded_executable(data_dir: &Path) -> PathBuf {
    let path = data_dir.join("browser").join(DOWNLOADED).join(DOWNLOADED);
    std::path::absolute(&path).unwrap_or(path)
}

/// The configured browser's path, and every distinct program worth asking, in order of preference.
fn candidates(configured: Option<PathBuf>, downloaded: PathBuf) -> (Option<PathBuf>, Vec<PathBuf>) {
    // Links are kept as they are: a snap's launcher goes by the name it was called with.
    let locate = |name: PathBuf| which::which(name).ok().and_then(|path| std::path::absolute(path).ok());
    let usual = USUAL_PLACES.into_iter().filter_map(|place| match place.strip_prefix("~/") {
        Some(below_home) => dirs::home_dir().map(|home| home.join(below_home)),
        None => Some(PathBuf::from(place)),
    });
    let others = usual.chain([downloaded.clone()]).chain(headless_chrome::browser::default_executable().ok());

    let chosen = configured.clone().and_then(locate);
    if configured.is_some() && chosen.is_none() {
        return (None, Vec::from_iter(locate(downloaded)));
    }
    let mut seen = std::collections::HashSet::new();
    let paths = chosen.clone().into_iter().chain(others.filter_map(locate));
    (chosen, paths.filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real))).collect())
}

async fn identify(path: PathBuf, downloaded: &Path) -> Option<Installed> {
    let (product, version) = probe(&path)
        .await
        .inspect_err(|error| tracing::warn!(path = %path.display(), %error, "passing over a browser"))
        .ok()?;
    let headless_shell = path.file_name()?.to_string_lossy().contains("headless");
    let id = match headless_shell {
        true if path == downloaded => DOWNLOADED,
        true => HEADLESS_SHELL,
        false if product.contains("Chromium") => "chromium",
        false => "chrome",
    };
    Some(Installed { id: id.to_owned(), path, version, headless_shell })
}

/// The product name and the version that `path --version` prints.
pub(super) async fn probe(path: &Path) -> Result<(String, String), ProbeError> {
    let mut child = spawn_version(path).await?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let answer = async { tokio::try_join!(read_bounded(stdout), read_bounded(stderr), child.wait()) };
    let Ok(answer) = tokio::time::timeout(VERSION_DEADLINE, answer).await else {
        // Launchers are scripts that do not `exec`, so the whole group has to go.
        if let Some(group) = child.id().and_then(|id| i32::try_from(id).ok()) {
            killpg(Pid::from_raw(group), Signal::SIGKILL).ok();
        }
        return Err(ProbeError::Silent);
    };
    let (stdout, stderr, status) = answer?;
    stdout.lines().find_map(parse_version).filter(|_| status.success()).ok_or_else(|| {
        let complaint = stderr.lines().rfind(|line| !line.trim().is_empty());
        ProbeError::NoVersion(complaint.map_or_else(|| status.to_string(), |line| line.chars().take(300).collect()))
    })
}

async fn spawn_version(path: &Path) -> io::Result<Child> {
    let mut command = Command::new(path);
    command.arg("--version").env_clear().process_group(0).kill_on_drop(true);
    command.envs(["PATH", "HOME"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A file that was just written stays busy while another thread is between fork and exec.
    for _ in 0..20 {
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            spawned => return spawned,
        }
    }
    command.spawn()
}

async fn read_bounded(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn parse_version(line: &str) -> Option<(String, String)> {
    let version = line.split_whitespace().find(|word| is_version(word))?;
    Some((line.split(version).next()?.trim().to_owned(), version.to_owned()))
}

/// Four numbers, as in `141.0.7390.54`.
pub(super) fn is_version(text: &str) -> bool {
    text.split('.').count() == 4 && text.split('.').all(|part| part.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn script(path: PathBuf, body: &str) -> PathBuf {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    #[tokio::test]
    async fn the_configured_browser_is_the_default_and_ids_are_unique() {
        let folder = tempfile::tempdir().unwrap();
        let cases = [
            ("browser", "Google Chrome 1.2.3.4 ", "chrome", false),
            ("browser", "Chromium 1.2.3.4 built on Debian 12.1", "chromium", false),
            ("headless_shell", "Chromium 1.2.3.4", "chromium-headless-shell", true),
        ];
        for (name, answer, id, headless_shell) in cases {
            let path = script(folder.path().join(id).join(name), &format!("echo {answer}"));
            let browsers = discover(Some(&path), folder.path()).await;
            let first = &browsers[0];
            assert_eq!((&first.path, first.id.as_str(), first.version.as_str()), (&path, id, "1.2.3.4"));
            assert_eq!(first.headless_shell, headless_shell);
            assert_eq!(browsers.iter().filter(|browser| browser.id == id).count(), 1);
        }
    }

    #[tokio::test]
    async fn only_a_download_stands_in_for_a_configured_browser_that_does_not_run() {
        let folder = tempfile::tempdir().unwrap();
        let missing = folder.path().join("missing");
        let stub = script(folder.path().join("stub"), "echo 'requires the chromium snap' >&2; exit 1");
        assert!(discover(Some(&missing), folder.path()).await.is_empty());
        assert!(discover(Some(&stub), folder.path()).await.is_empty());

        script(downloaded_executable(folder.path()), "echo Google Chrome for Testing 1.2.3.4");
        let browsers = discover(Some(&missing), folder.path()).await;
        assert_eq!(browsers.iter().map(|browser| browser.id.as_str()).collect::<Vec<_>>(), [DOWNLOADED]);
    }
}
