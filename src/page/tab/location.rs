//! Where a tab is: the page that it shows, and the requests for that page and the next.

use tokio::time::Instant;
use url::Url;

use crate::cdp::{
    commands::FrameInfo,
    events::{RequestStarted, Response},
};

/// Chromium's name for a request that was given up, as one is that turns into a download.
pub const ABORTED: &str = "net::ERR_ABORTED";

pub struct Location {
    url: String,
    /// Names the document that is shown. It is also the id of the request for that document.
    loader_id: String,
    title: String,
    latest_request: Option<PageRequest>,
    shown_request: Option<PageRequest>,
    repeatable_url: Option<String>,
}

/// A request for the main frame's document.
#[derive(Clone, Debug)]
pub struct PageRequest {
    pub request_id: String,
    pub since: Instant,
    /// When the request before this one began. Two in one call mean that a script or a refresh redirected.
    pub previous_since: Option<Instant>,
    pub url: String,
    pub is_get: bool,
    pub status: Option<u16>,
    /// The server wants a user name and a password, for which a browser has a box of its own.
    pub wants_login: bool,
    pub redirected: bool,
    pub error: Option<String>,
}

impl PageRequest {
    pub fn is_aborted(&self) -> bool {
        self.error.as_deref() == Some(ABORTED)
    }
}

impl Location {
    pub(super) fn blank(loader_id: String) -> Self {
        let (title, latest_request, shown_request, repeatable_url) = Default::default();
        Self { url: "about:blank".into(), loader_id, title, latest_request, shown_request, repeatable_url }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn document_id(&self) -> String {
        format!("doc_{}", self.loader_id.get(..12).unwrap_or_default().to_ascii_lowercase())
    }

    /// As of the latest look at the page.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether or not its page was shown.
    pub fn latest_request(&self) -> Option<&PageRequest> {
        self.latest_request.as_ref()
    }

    /// The request behind the page that is shown.
    pub fn shown_request(&self) -> Option<&PageRequest> {
        self.shown_request.as_ref()
    }

    /// The origin whose page asks for HTTP authentication, if that page can be loaded again.
    pub fn login_origin(&self) -> Option<String> {
        let request = self.shown_request().filter(|request| request.wants_login && request.is_get)?;
        Some(Url::parse(&request.url).ok()?.origin().ascii_serialization())
    }

    /// The latest URL that a GET led to, and so can be loaded again without repeating anything.
    pub fn repeatable_url(&self) -> Option<&str> {
        self.repeatable_url.as_deref()
    }

    pub(super) fn is_fetching_next_page(&self) -> bool {
        self.latest_request().is_some_and(|request| request.request_id != self.loader_id && request.error.is_none())
    }

    pub(super) fn set_title(&mut self, title: &str) {
        title.clone_into(&mut self.title);
    }

    pub(super) fn start_request(&mut self, started: RequestStarted) {
        self.latest_request = Some(PageRequest {
            request_id: started.request_id,
            since: Instant::now(),
            previous_since: self.latest_request().map(|previous| previous.since),
            url: started.request.url,
            is_get: started.request.method == "GET",
            status: None,
            wants_login: false,
            redirected: started.redirect_response.is_some(),
            error: None,
        });
    }

    /// Returns whether that was the latest request for a page.
    pub(super) fn answer_request(&mut self, request_id: &str, response: &Response) -> bool {
        let Some(request) = self.request_named(request_id) else { return false };
        let is_challenge = |(name, value): (&String, &String)| {
            let schemes = value.to_ascii_lowercase();
            name.eq_ignore_ascii_case("www-authenticate") && (schemes.contains("basic") || schemes.contains("digest"))
        };
        request.status = Some(response.status);
        request.wants_login = response.status == 401 && response.headers.iter().any(is_challenge);
        true
    }

    /// Returns the request, if it was for a page that is not shown yet.
    pub(super) fn end_request(&mut self, request_id: &str, error: Option<String>) -> Option<&PageRequest> {
        let is_shown = self.loader_id == request_id;
        let request = self.request_named(request_id).filter(|_| !is_shown)?;
        request.error = error;
        Some(request)
    }

    pub(super) fn show_page(&mut self, info: FrameInfo) {
        self.shown_request = self.latest_request.clone().filter(|request| request.request_id == info.loader_id);
        self.loader_id = info.loader_id;
        self.title.clear();
        self.move_to(info.unreachable_url.unwrap_or(info.url + info.url_fragment.as_deref().unwrap_or("")));
    }

    pub(super) fn move_to(&mut self, url: String) {
        if self.shown_request().is_some_and(|request| request.is_get) {
            self.repeatable_url = Some(url.clone());
        }
        self.url = url;
    }

    /// Makes the next page count as the tab's first.
    pub(super) fn forget_requests(&mut self) {
        (self.latest_request, self.repeatable_url) = (None, None);
    }

    fn request_named(&mut self, request_id: &str) -> Option<&mut PageRequest> {
        self.latest_request.as_mut().filter(|request| request.request_id == request_id)
    }
}
