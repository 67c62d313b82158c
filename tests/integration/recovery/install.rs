use std::io::{Cursor, Write};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::routing::get;
use futures_util::{StreamExt, stream};
use tokio::sync::watch;

use super::browser_path;
use super::shop::shop;
use crate::support::*;

/// What the mirror does once it has sent half of the archive.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Held,
    Garbled,
    Sent,
}

/// The official layout, with a launcher for this machine's browser as the download.
fn archive() -> Bytes {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("chrome-headless-shell-linux64/chrome-headless-shell", zip::write::SimpleFileOptions::default())
        .unwrap();
    write!(zip, "#!/bin/sh\nexec '{}' --headless \"$@\"\n", browser_path().display()).unwrap();
    zip.finish().unwrap().into_inner().into()
}

async fn mirror(rest: Rest) -> (Site, Arc<watch::Sender<Rest>>) {
    let control = Arc::new(watch::Sender::new(rest));
    let watched = control.clone();
    let download = async move || {
        let (mut start, mut rest) = (archive(), watched.subscribe());
        let length = start.len();
        let end = start.split_off(length / 2);
        let end = async move {
            let rest = *rest.wait_for(|rest| *rest != Rest::Held).await.unwrap();
            if rest == Rest::Sent { end } else { vec![0; end.len()].into() }
        };
        let halves = stream::iter([start]).chain(stream::once(end));
        ([("content-length", length.to_string())], Body::from_stream(halves.map(Ok::<_, std::io::Error>)))
    };
    let routes = Router::new()
        .route("/LATEST_RELEASE_STABLE", get("1.2.3.4"))
        .route("/1.2.3.4/{platform}/{name}", get(download));
    (Site::builder().routes(routes).start().await, control)
}

fn downloads(mirror: &Site) -> usize {
    mirror.requests().iter().filter(|seen| seen.path.ends_with(".zip")).count()
}

fn without_browser(mirror: &Site) -> ServiceBuilder {
    Service::builder().env("TABYARD_CHROMIUM", "/no/such/browser").env("TABYARD_BROWSER_DOWNLOAD_URL", mirror.url("/"))
}

#[tokio::test]
async fn the_first_open_downloads_a_browser_and_an_admin_retries_a_failure() {
    let (shop, (mirror, rest)) = tokio::join!(shop(), mirror(Rest::Held));
    let service = without_browser(&mirror).env("TABYARD_BROWSER_DOWNLOAD", "true").start().await;
    let client = service.fresh_client();
    let open = async || client.post("/v1/sessions", json!({ "url": shop.url("/") })).await;
    let after_download = async || {
        eventually("the download to end", async || {
            Some(open().await).filter(|it| it.error() != Some("browser_installing"))
        })
        .await
    };
    assert_eq!(client.get("/v1/browsers").await["install"]["state"], "idle");
    assert!(open().await.refused("browser_installing").header("retry-after").is_some());
    let progress = async || open().await.refused("browser_installing")["progress"].as_f64().unwrap();
    until("half of the download", async || (0.4..0.6).contains(&progress().await)).await;

    rest.send_replace(Rest::Garbled);
    let failure = after_download().await.refused("browser_unavailable");
    assert!(
        failure.str("detail").contains("not a sound zip") && failure.str("detail").contains("/v1/browsers/install")
    );
    assert!(client.get("/v1/browsers").await.list("browsers").is_empty());

    rest.send_replace(Rest::Sent);
    client.with_scopes(&["admin"]).post("/v1/browsers/install", json!({})).await.refused("forbidden");
    service.client("operator").with_scopes(&["admin"]).post("/v1/browsers/install", json!({})).await.ok();
    after_download().await.ok().shows("Hello stranger");
    client.get("/readyz").await.ok();
    assert_eq!(downloads(&mirror), 2);
}

#[tokio::test]
async fn the_command_installs_once_for_a_service_that_is_running() {
    let (shop, (mirror, rest)) = tokio::join!(shop(), mirror(Rest::Garbled));
    let service = without_browser(&mirror).start().await;
    let install = || {
        let command = tabyard(&["install-browser"]).env("TABYARD_DATA_DIR", service.data_dir());
        command.env("TABYARD_BROWSER_DOWNLOAD_URL", mirror.url("/"))
    };
    let failed = install().output().await;
    assert!(!failed.status.success() && String::from_utf8_lossy(&failed.stderr).contains("not a sound zip"));
    let client = service.fresh_client();
    client.post("/v1/sessions", json!({ "url": shop.url("/") })).await.refused("browser_unavailable");

    rest.send_replace(Rest::Sent);
    assert!(install().run().await.starts_with("Installed"));
    assert!(install().run().await.contains("already installed"));
    client.open(&shop.url("/")).await.snapshot().await.shows("Hello stranger");
    assert_eq!(downloads(&mirror), 2);
}
