//! Loads a fetch's address, and reads the page or the file that comes of it.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    body::{Fetch, FetchFormat},
    reply::{Fetched, FetchedLink},
};
use crate::{
    contract::{Code, Error, Event, Result},
    extract::Wanted,
    page::{
        Arrival, Tab,
        page_data::{self, Extent},
    },
    session::{Call, Destination, FileText, Turn, actions},
    tools::{pdf::Pdf, read::NO_MAIN_PART, registry::Tool, screenshot::Screenshot},
};

/// So much of a long file is read at once, for the later parts to come from.
const LEAST_FILE_CHARS: usize = 500_000;
const INCOMPLETE: &str = "Part of the page is missing: it is too large, or a frame did not answer.";
const MOVED_ON: &str = "The page went on to another by itself, whose status is not known.";
const NO_TEXT: &str = "The page shows no text. The format screenshot gives what it does show.";
const LONG_HTML: &str = "The html is too large, and is left out.";
const NO_PAGE: &str =
    "The address gave a file, which has no html, links, screenshot or pdf of its own. For a PDF, page gives a picture.";

/// A reply whose content has not been cut yet.
#[derive(Serialize, Deserialize)]
pub struct Reading {
    pub fetched: Fetched,
    /// The content ends where the page or the file does.
    pub is_whole: bool,
}

pub async fn read(turn: &Turn, url: &Url, fetch: &Fetch) -> Result<Reading> {
    let call = &turn.call;
    let tab = call.tab()?;
    let landing = actions::navigate(call, &tab, Destination::Url(url)).await?;
    let start = Fetched {
        session_id: call.session_id(),
        http_status: landing.arrival.status_of_load(),
        settled: landing.settled,
        ..Fetched::default()
    };
    if landing.arrival.is_download() {
        return read_file(turn, &landing.arrival, fetch, start).await;
    }
    if fetch.page.is_some() {
        return Err(Error::invalid("page is only for a PDF, and this address gave a web page."));
    }
    let (deadline, landed_on) = (call.page_deadline(), tab.document_id());
    loop {
        let (tab, mut start) = (call.ready_tab().await?, start.clone());
        if tab.document_id() != landed_on {
            (start.http_status, start.settled, start.note) = (None, false, Some(MOVED_ON.into()));
        }
        match read_page(call, &tab, fetch, start).await {
            Err(moved) if moved.code == Code::UrlChanged && !deadline.has_passed() => {}
            read => return read.map(|fetched| Reading { fetched, is_whole: true }),
        }
    }
}

async fn read_page(call: &Call, tab: &Tab, fetch: &Fetch, mut fetched: Fetched) -> Result<Fetched> {
    let (deadline, is_main, document) = (call.page_deadline(), fetch.main_content == Some(true), tab.document_id());
    let (extent, has_content) =
        (if is_main { Extent::MainPart } else { Extent::Whole }, fetch.wants(FetchFormat::Markdown));
    let page = call.timed("read", page_data::read(tab, extent, has_content, deadline)).await?;
    (fetched.url, fetched.title) = (tab.url(), page_data::title(tab, deadline).await?);
    fetched.add_note((is_main && !page.has_main_part).then_some(NO_MAIN_PART));
    fetched.add_note(page.incomplete.then_some(INCOMPLETE));
    fetched.add_note((has_content && page.content.trim().is_empty()).then_some(NO_TEXT));
    fetched.content = has_content.then_some(page.content);
    let links = page.links.into_iter().map(|link| FetchedLink { text: link.text, url: link.url });
    fetched.links = fetch.wants(FetchFormat::Links).then(|| links.collect());
    if fetch.wants(FetchFormat::Html) {
        fetched.html = page_data::html(tab, deadline).await?;
        fetched.add_note(fetched.html.is_none().then_some(LONG_HTML));
    }
    if fetch.wants(FetchFormat::Screenshot) {
        let picture = Screenshot::of_whole_page().run(call).await?;
        fetched.screenshot_path = Some(picture.screenshot_path);
        fetched.add_note(picture.note);
    }
    if fetch.wants(FetchFormat::Pdf) {
        let printed = Pdf::default().run(call).await?;
        fetched.file_path = Some(printed.file_path);
        fetched.add_note(printed.note);
    }
    if tab.document_id() == document { Ok(fetched) } else { Err(page_data::moved()) }
}

async fn read_file(turn: &Turn, arrival: &Arrival, fetch: &Fetch, start: Fetched) -> Result<Reading> {
    let outcome = turn.events().await.into_iter().find_map(|event| match event {
        Event::Download { file_id, file_path, name, .. } => Some(Ok((file_id, file_path, name))),
        Event::DownloadFailed { detail, .. } => Some(Err(Code::NavigationFailed.because(detail))),
        _ => None,
    });
    let late =
        || Code::Timeout.because("The address gave a file that had not arrived by the deadline. Raise timeout_ms.");
    let (id, path, title) = outcome.ok_or_else(late)??;
    let mut fetched = Fetched { url: arrival.url.clone(), title, file_path: Some(path.clone()), ..start };
    fetched.add_note((fetch.page.is_none() && fetch.wants_more_than_text()).then_some(NO_PAGE));
    if !fetch.wants(FetchFormat::Markdown) && fetch.page.is_none() {
        return Ok(Reading { fetched, is_whole: true });
    }
    let wanted = fetch.page.map_or(Wanted::Chars(fetch.end().saturating_mul(2).max(LEAST_FILE_CHARS)), Wanted::Page);
    let file = turn.call.timed("read", FileText::read(&turn.call, id, wanted)).await;
    let file = file.map_err(|error| Error { detail: format!("{} The file is at {path}.", error.detail), ..error })?;
    fetched.add_note(file.note);
    (fetched.content, fetched.screenshot_path) = (Some(file.text), file.screenshot_path);
    Ok(Reading { fetched, is_whole: file.is_whole })
}
