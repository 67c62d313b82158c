//! Passes on what a page did that leaves no trace in its snapshot.

use std::time::Duration;

use super::{
    core::Tab,
    empty_page::STORAGE_PATH,
    environment::{Cause, FileRequest},
    frames,
    latest_action::PressProgress,
    script::Script,
    secrets::origin_of,
};
use crate::{
    cdp::{Channel, Event, events::Signalled},
    contract::{self, clip},
    page::{
        deadline::Mark,
        script::{
            Signal,
            watch::{AnswerReads, SaveEmbedded},
        },
    },
};

const MAX_LINK_CHARS: usize = 2_000;
/// The browser's word of a download can overtake the script's.
const DOWNLOAD_LEAD: Duration = Duration::from_millis(250);
const BROWSER_SCHEMES: [&str; 11] =
    ["http", "https", "about", "blob", "data", "javascript", "file", "filesystem", "view-source", "devtools", "chrome"];

pub(super) fn note_signal(tab: &Tab, channel: &Channel, signalled: &Signalled) {
    let mut payload = signalled.payload.clone().into_bytes();
    crate::cdp::mend_surrogates(&mut payload);
    let (Ok(signal), Some(observer)) = (serde_json::from_slice(&payload), tab.environment.observer.upgrade()) else {
        return;
    };
    match signal {
        Signal::PressArrived { needs_click } => {
            tab.update(|state| state.latest_action_mut().note_press(PressProgress::Arrived { needs_click }))
        }
        Signal::ClickArrived => tab.update(|state| state.latest_action_mut().note_press(PressProgress::Clicked)),
        Signal::Notice { text, came_at } => observer.noticed(text, came_at),
        Signal::Cause { began, loaded } => observer.saw_cause(tab.id, Cause { began, loaded }),
        Signal::SubmitBlocked { field, message } => observer.report(contract::Event::SubmitBlocked { field, message }),
        Signal::Copied { text, contents } => {
            // Or a page's own Copy button would let a secret be pasted anywhere.
            let redactor = tab.concealed().redactor();
            let redacted = contents.into_iter().map(|(kind, data)| (kind, redactor.apply(&data).into_owned()));
            *tab.environment.clipboard.lock() = redacted.collect();
            observer.report(contract::Event::Copied { text });
        }
        Signal::PasswordTyped(edit) => observer.saw_password(edit),
        Signal::ClipboardWanted => {
            let world = signalled.execution_context_id;
            let asker = tab.read(|state| state.documents().find(|it| it.is_world(channel, world)).cloned());
            if let Some(document) = asker {
                Script(tab).tell(&document, AnswerReads { contents: tab.environment.clipboard.lock().clone() });
            }
        }
        Signal::Print { origin, title, html } => observer.request_file(FileRequest::Print { origin, title, html }),
        Signal::EmbeddedFile { origin, url } => observer.request_file(FileRequest::Fetch { origin, url }),
        Signal::DownloadAsked => {
            let now = Mark::now();
            let at = now.at.checked_sub(DOWNLOAD_LEAD).unwrap_or(now.at);
            observer.request_file(FileRequest::AwaitDownload(Mark { at, ..now }));
        }
    }
}

pub(super) fn note_navigation(tab: &Tab, event: &Event) {
    match event {
        Event::NavigationRequested(request) => note_destination(tab, &request.url),
        Event::WindowRequested(request) => note_destination(tab, &request.url),
        Event::RequestStarted(started) if started.r#type.as_deref() == Some("Document") => {
            note_visit(tab, &started.request.url);
            note_destination(tab, &started.request.url);
        }
        Event::ResponseReceived(answer) if answer.response.mime_type.as_deref() == Some("application/pdf") => {
            let is_document = answer.r#type.as_deref() == Some("Document");
            if let Some(frame_id) = answer.frame_id.as_ref().filter(|_| is_document) {
                tab.update_quietly(|state| state.frames_mut().note_pdf(frame_id, answer.response.url.clone()));
            }
        }
        Event::NavigationStarted(started) => note_frame_navigation(tab, &started.frame_id, &started.url),
        _ => {}
    }
}

/// The headless shell downloads a frame's PDF. Full Chromium drops it, and fills the frame with a page of its own.
fn note_frame_navigation(tab: &Tab, frame_id: &str, url: &str) {
    let dropped = tab.update_quietly(|state| state.frames_mut().take_pdf(frame_id));
    if let Some((pdf_url, parent)) = dropped.filter(|_| url.starts_with("data:text/html"))
        && let Some(parent) = frames::document_of(tab, &parent)
    {
        Script(tab).tell(&parent, SaveEmbedded { url: pdf_url });
    }
}

/// Storage is loaded on a page of our own, which is no visit to its origin.
fn note_visit(tab: &Tab, url: &str) {
    tab.concealed().note_visit(|| origin_of(url).filter(|_| !url.ends_with(STORAGE_PATH)));
}

fn note_destination(tab: &Tab, url: &str) {
    if is_for_another_program(url) {
        tab.update(|state| state.latest_action_mut().note_external_link());
        tab.report(contract::Event::ExternalLink { url: clip(url, MAX_LINK_CHARS) });
    }
}

fn is_for_another_program(url: &str) -> bool {
    let is_own = |scheme: &str| scheme.is_empty() || scheme.starts_with("chrome-") || BROWSER_SCHEMES.contains(&scheme);
    url.split_once(':').is_some_and(|(scheme, _)| !is_own(scheme))
}
