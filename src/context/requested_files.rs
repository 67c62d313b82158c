//! Makes the files that pages have asked for: what they print, and the PDFs that they embed.
//!
//! Each is made in a hidden page of the asking document's origin, which runs no script. So it gets the cookies, the
//! network rules and the internal token that this document would, and the document itself is left alone.

use std::{sync::Arc, time::Duration};

use base64::prelude::*;
use serde_json::json;
use tokio::time::{timeout, timeout_at};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{
    core::Context,
    hidden_page::{HiddenPage, Surface},
};
use crate::{
    cdp::{
        self, CdpError,
        commands::{
            BypassServiceWorker, DisableScripts, EnableFetch, EnableNetwork, EnablePage, EvaluateToValue,
            FulfillRequest, Header, Navigate, UrlPattern,
        },
    },
    contract::{Event, clip},
    page::{Deadline, FileRequest, Mark, Paper, STORAGE_PATH, Source, TabObserver, print_to_pdf},
    store::MAX_FILE_BYTES,
};

/// Stands in for an origin that has no address, such as a sandboxed frame's.
const NO_ORIGIN: &str = "http://opaque.invalid";
const POLICY: &str = "script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'";
const WHEN_LOADED: &str = "document.fonts.ready.then(() => 0)";
/// After this long, a page is printed without the pictures and fonts that have not come.
const LOAD_PATIENCE: Duration = Duration::from_secs(4);
const PRINT_DEADLINE: Duration = Duration::from_secs(15);
const START_PATIENCE: Duration = Duration::from_secs(2);

pub struct Printout {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn are_waiting(context: &Context) -> bool {
    !context.tracker.file_requests.lock().is_empty()
}

/// Serves requests until one gives a printout, none is left, or the deadline has passed. Other files become downloads.
pub async fn next_printout(context: &Context, deadline: Deadline) -> Option<Printout> {
    while !deadline.has_passed() {
        let request = context.tracker.file_requests.lock().pop_front()?;
        match request {
            FileRequest::Print { origin, title, html } => {
                let name = pdf_name(&title);
                match print(context, &origin, html).await {
                    Ok(bytes) => return Some(Printout { name, bytes }),
                    Err(why) => report_failure(context, name, format!("The page asked to print, but {why}.")),
                }
            }
            FileRequest::Fetch { origin, url } => {
                let mark = Mark::now();
                if !matches!(timeout_at(deadline.for_answer().at, fetch(context, &origin, &url)).await, Ok(Ok(true))) {
                    let name = url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
                    report_failure(
                        context,
                        clip(name, 200),
                        format!("The page embeds {}, which gave no file.", clip(&url, 500)),
                    );
                }
                context.downloads.wait(mark, None, deadline).await;
            }
            FileRequest::AwaitDownload(mark) => {
                context.downloads.wait(mark, Some(Deadline::after(START_PATIENCE)), deadline).await;
            }
        }
    }
    None
}

fn report_failure(context: &Context, name: String, detail: String) {
    context.tracker.report(Event::DownloadFailed { name, detail });
}

async fn print(context: &Context, origin: &str, html: Option<String>) -> Result<Vec<u8>, &'static str> {
    let html = html.ok_or("it is too large to copy. Use the pdf tool")?;
    let printing = async {
        let (page, load) = open_hidden_page(context, origin, &html).await?;
        let loaded = async {
            load.loaded.cancelled().await;
            page.channel.call(EvaluateToValue::in_page(WHEN_LOADED.into())).await
        };
        let _ = timeout(LOAD_PATIENCE, loaded).await;
        print_to_pdf(&page.channel, Paper::default(), MAX_FILE_BYTES).await
    };
    match timeout(PRINT_DEADLINE, printing).await {
        Ok(Ok(Some(bytes))) => Ok(bytes),
        Ok(Ok(None)) => Err("its PDF is larger than 50 MB"),
        _ => Err("the browser made no PDF of it"),
    }
}

/// Returns whether a download began.
async fn fetch(context: &Context, origin: &str, url: &str) -> Result<bool, CdpError> {
    if !url.starts_with("http") {
        return Ok(false);
    }
    let (page, load) = open_hidden_page(context, origin, "").await?;
    load.loaded.cancelled().await;
    let (mark, link) = (Mark::now(), json!({ "href": url, "download": "" }));
    context.downloads.accept_from(&page.target_id);
    page.channel.send(EvaluateToValue::in_page(format!("Object.assign(document.createElement('a'), {link}).click()")));
    Ok(load.left.run_until_cancelled(context.downloads.begun_since(mark)).await.is_some())
}

async fn open_hidden_page(
    context: &Context,
    origin: &str,
    html: &str,
) -> Result<(HiddenPage, HiddenPageLoad), CdpError> {
    let is_web = Url::parse(origin).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    let url = format!("{}{STORAGE_PATH}", if is_web { origin } else { NO_ORIGIN });
    let page = context.hidden_pages.open(&context.browser, &context.tabs, Surface::Window).await?;
    let load = HiddenPageLoad::default();
    let (channel, tracker, seen) = (page.channel.clone(), Arc::downgrade(&context.tracker), load.clone());
    let (source, body) = (Source { tab: None, worker_url: Some(url.clone()) }, BASE64_STANDARD.encode(html));
    let has_arrived = CancellationToken::new();
    let environment = context.environment.clone();
    page.channel.listen(Arc::new(move |event| match event {
        cdp::Event::RequestPaused(request) if request.request.url.ends_with(STORAGE_PATH) => {
            let headers = [("Content-Type", "text/html; charset=utf-8"), ("Content-Security-Policy", POLICY)];
            let response_headers = headers.map(|(name, value)| Header { name: name.into(), value: value.into() });
            let (request_id, response_headers, body) = (request.request_id, response_headers.into(), body.clone());
            channel.send(FulfillRequest { request_id, response_code: 200, response_headers, body });
        }
        cdp::Event::Committed(it) if it.frame.parent_id.is_none() && it.frame.url != "about:blank" => {
            (if it.frame.url.ends_with(STORAGE_PATH) { &has_arrived } else { &seen.left }).cancel();
        }
        cdp::Event::Loaded(_) if has_arrived.is_cancelled() => seen.loaded.cancel(),
        // Its requests count as a worker's of that origin do. A page that it was led to counts for nothing.
        cdp::Event::RequestStarted(ref it) if it.request.url.ends_with(STORAGE_PATH) => {}
        cdp::Event::RequestStarted(_) | cdp::Event::ResponseReceived(_) | cdp::Event::RequestEnded(_) => {
            if let Some(tracker) = tracker.upgrade().filter(|_| !seen.left.is_cancelled()) {
                tracker.saw(&source, &event);
            }
        }
        event => drop(environment.requests.lock().handle(&channel, event)),
    }));
    let mut patterns = context.environment.requests.lock().patterns();
    patterns.push(UrlPattern::new(&url));
    page.channel.call(EnablePage { enable_file_chooser_opened_event: None }).await?;
    page.channel.call(DisableScripts { value: true }).await?;
    page.channel.call(EnableNetwork::default()).await?;
    page.channel.call(BypassServiceWorker { bypass: true }).await?;
    page.channel.call(EnableFetch { patterns, handle_auth_requests: true }).await?;
    page.channel.call(Navigate { url }).await?;
    Ok((page, load))
}

#[derive(Clone, Default)]
struct HiddenPageLoad {
    loaded: CancellationToken,
    /// The page has gone on to another document.
    left: CancellationToken,
}

fn pdf_name(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric() && letter != '-').filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join(" ").chars().take(60).collect();
    format!("{}.pdf", if stem.is_empty() { "print" } else { &stem })
}
