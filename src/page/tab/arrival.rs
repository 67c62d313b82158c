//! What came of a navigation.

use super::{location::PageRequest, state::TabState};
use crate::page::deadline::Mark;

/// How the latest request for a document went.
#[derive(Clone, Debug, Default)]
pub struct Arrival {
    pub url: String,
    pub status: Option<u16>,
    /// By the server.
    pub redirected: bool,
    /// Another request for a document came before this one.
    pub was_preceded: bool,
    /// The reply was a download or empty, so the tab kept its page.
    pub stayed: bool,
    /// Chromium's name for what kept any reply from coming.
    pub failure: Option<String>,
}

impl Arrival {
    /// The outcome of the navigation that began since the mark. Without one, the status of the page that is shown.
    pub(super) fn of(state: &TabState, since: Mark) -> Self {
        let is_new = |request: &&PageRequest| request.since >= since.at;
        let location = state.location();
        // A page that arrives and then starts a download has still arrived.
        let shown = location.shown_request().filter(is_new);
        let latest = location.latest_request().filter(is_new);
        let Some(request) = latest.map(|it| shown.filter(|_| it.is_aborted()).unwrap_or(it)) else {
            return Self { status: location.shown_request().and_then(|shown| shown.status), ..Self::default() };
        };
        // A download, a 204 and an error status without a body all end in an error, but were answered.
        let stayed = request.is_aborted();
        let failure = request.error.clone().filter(|_| request.status.is_none() && !stayed);
        let (redirected, was_preceded) = (request.redirected, request.previous_since >= Some(since.at));
        Self { url: request.url.clone(), status: request.status, redirected, was_preceded, stayed, failure }
    }

    /// None without a navigation, when `status` is that of the page which stayed.
    pub fn status_of_load(&self) -> Option<u16> {
        self.status.filter(|_| !self.url.is_empty())
    }

    /// A reply with content that left the page in place can only have been a file.
    pub fn is_download(&self) -> bool {
        self.stayed && self.status.is_some_and(has_content)
    }
}

/// Whether a download has been asked for since the mark, of which the browser may have said nothing yet.
pub(super) fn expects_download(state: &TabState, since: Mark) -> bool {
    let request = state.location().latest_request().filter(|request| request.since >= since.at);
    let became_one = request.is_some_and(|it| it.status.is_some_and(has_content) && it.error.is_some());
    became_one || state.latest_action().requested_download_since(since)
}

fn has_content(status: u16) -> bool {
    matches!(status, 200..=203 | 206)
}
