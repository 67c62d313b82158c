use std::collections::HashMap;
use std::env::consts::{ARCH, OS};
use std::io::{Cursor, Write};

use axum::http::{StatusCode, Uri};
use parking_lot::Mutex;
use zip::write::SimpleFileOptions;

use super::*;

const EXECUTABLE: &str = "chrome-headless-shell-linux64/chrome-headless-shell";
const WORKING: &str = "#!/bin/sh\necho Google Chrome for Testing 1.2.3.4\n";

type Files = Arc<Mutex<HashMap<String, Vec<u8>>>>;

async fn mirror() -> (Url, Files) {
    let files = Files::default();
    let served = files.clone();
    let app = axum::Router::new()
        .fallback(async move |uri: Uri| served.lock().get(uri.path()).cloned().ok_or(StatusCode::NOT_FOUND));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mirror/", listener.local_addr().unwrap()).parse().unwrap();
    tokio::spawn(axum::serve(listener, app).into_future());
    (url, files)
}

fn zip_of(fill: impl FnOnce(&mut zip::ZipWriter<Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    fill(&mut writer);
    writer.finish().unwrap().into_inner()
}

fn archive(entries: &[(&str, &str)]) -> Vec<u8> {
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip_of(|writer| {
        for (name, content) in entries {
            writer.start_file(*name, stored).unwrap();
            writer.write_all(content.as_bytes()).unwrap();
        }
    })
}

async fn attempt(installer: &Arc<Installer>) -> InstallStatus {
    installer.start();
    installer.subscribe().wait_for(|status| status.state != InstallState::Downloading).await.unwrap().clone()
}

#[tokio::test]
async fn installs_once_from_a_mirror_with_the_official_layout() {
    let listing = r#"{"channels":{"Stable":{"version":"1.2.3.4"}}}"#;
    for (version_file, content) in [("LATEST_RELEASE_STABLE", "1.2.3.4\n"), ("last-known-good-versions.json", listing)]
    {
        let (url, files) = mirror().await;
        let platform = download::platform(OS, ARCH).unwrap();
        let zip = archive(&[(EXECUTABLE, WORKING)]);
        let size = zip.len() as u64;
        files.lock().insert(format!("/mirror/{version_file}"), content.into());
        files.lock().insert(format!("/mirror/1.2.3.4/{platform}/chrome-headless-shell-{platform}.zip"), zip);

        let data_dir = tempfile::tempdir().unwrap();
        let [installer, rival] = [(); 2].map(|()| Installer::new(Some(url.clone()), data_dir.path()));
        assert_eq!(installer.status().state, InstallState::Idle);
        let status = attempt(&installer).await;
        assert_eq!((status.error, status.downloaded_bytes, status.total_bytes), (None, size, Some(size)));
        assert_eq!(probe(&downloaded_executable(data_dir.path())).await.unwrap().1, "1.2.3.4");

        files.lock().clear();
        assert_eq!(attempt(&rival).await.state, InstallState::Installed);
        assert_eq!(Installer::new(Some(url), data_dir.path()).status().state, InstallState::Installed);
    }
}

#[tokio::test]
async fn a_broken_download_leaves_nothing_and_can_be_retried() {
    let (url, files) = mirror().await;
    let data_dir = tempfile::tempdir().unwrap();
    let installer = Installer::new(Some(url.join("shell.zip").unwrap()), data_dir.path());
    assert!(attempt(&installer).await.error.unwrap().contains("404"));

    let good = archive(&[(EXECUTABLE, WORKING)]);
    let mut flipped = good.clone();
    flipped[memchr::memmem::find(&good, b"Google").unwrap()] = b'g';
    let outside = data_dir.path().join("escaped");
    let link = zip_of(|writer| writer.add_symlink("link", "..", SimpleFileOptions::default()).unwrap());
    let cases = [
        (good[..good.len() / 2].to_vec(), "not a sound zip"),
        (flipped, "checksum"),
        (archive(&[(EXECUTABLE, WORKING), ("../../../escaped", "")]), "leads out"),
        (archive(&[(EXECUTABLE, WORKING), (outside.to_str().unwrap(), "")]), "leads out"),
        (link, "a link"),
        (archive(&[("README", "")]), "holds no"),
        (archive(&[(EXECUTABLE, "#!/bin/sh\necho libnss3.so is missing >&2; exit 127")]), "libnss3.so"),
    ];
    for (zip, words) in cases {
        files.lock().insert("/mirror/shell.zip".to_owned(), zip);
        let status = attempt(&installer).await;
        assert_eq!(status.state, InstallState::Failed, "{words}");
        assert!(status.error.as_ref().unwrap().contains(words), "{words}: {status:?}");
        assert_eq!(std::fs::read_dir(&installer.folder).unwrap().count(), 1, "only the lock file stays");
        assert!(!outside.exists());
    }

    files.lock().insert("/mirror/shell.zip".to_owned(), good);
    assert_eq!(attempt(&installer).await.state, InstallState::Installed);
}
