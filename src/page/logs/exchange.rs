//! One request of a page, and what came of it.

use serde::{Deserialize, Serialize};
use url::{Host, Url};
use utoipa::ToSchema;

use crate::{
    cdp::events::{Headers, RequestStarted, Response},
    contract::{RequestId, TabId, clip},
    net::is_read,
};

pub(super) const MAX_URL_CHARS: usize = 2_000;
const MAX_HEADER_CHARS: usize = 500;
const MAX_HEADERS_BYTES: usize = 4_000;
/// A header whose name holds one of these may be a login.
const PRIVATE_HEADERS: [&str; 8] = ["cookie", "auth", "token", "key", "secret", "session", "csrf", "xsrf"];
/// Parts of an address at which other sites collect what a page's visitors do.
const TELEMETRY: [&str; 14] = [
    "analytics",
    "beacon",
    "collect",
    "envelope",
    "event",
    "events",
    "ingest",
    "log",
    "logs",
    "metrics",
    "rum",
    "telemetry",
    "track",
    "tracking",
];

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NetworkRequest {
    pub id: RequestId,
    pub method: String,
    pub url: String,
    /// Null until a reply comes.
    pub status: Option<u16>,
    /// Such as document, script, fetch, xhr or websocket.
    #[serde(rename = "type")]
    pub kind: String,
    /// Null until the request ends.
    pub duration_ms: Option<u64>,
    pub error: Option<String>,
}

#[derive(Clone)]
pub struct Exchange {
    /// None for a request of a worker that tabs share, which shows in every tab.
    pub tab: Option<TabId>,
    /// All hops of a redirect have the same.
    pub browser_id: String,
    pub shown: NetworkRequest,
    pub request_headers: Headers,
    pub response_headers: Headers,
    pub has_request_body: bool,
    /// Only a small and recent one is here.
    pub request_body: Option<String>,
    /// The browser's bodies are those of a later hop.
    pub was_redirected: bool,
    /// When the action began that caused it, and whether its page was only loading.
    pub(super) action: Option<(i64, bool)>,
    started: f64,
}

impl Exchange {
    pub(super) fn of_socket(id: RequestId, tab: Option<TabId>, browser_id: &str, url: &str) -> Self {
        let (method, url, kind) = ("GET".into(), clip(url, MAX_URL_CHARS), "websocket".into());
        let shown = NetworkRequest { id, method, url, status: None, kind, duration_ms: None, error: None };
        let (request_headers, response_headers, has_request_body, request_body, was_redirected, started) =
            Default::default();
        Self {
            tab,
            browser_id: browser_id.into(),
            shown,
            request_headers,
            response_headers,
            has_request_body,
            request_body,
            was_redirected,
            action: None,
            started,
        }
    }

    pub(super) fn new(id: RequestId, tab: Option<TabId>, started: &RequestStarted) -> Self {
        let request = &started.request;
        let blank = Self::of_socket(id, tab, &started.request_id, &request.url);
        let kind = started.r#type.as_deref().unwrap_or("other").to_lowercase();
        Self {
            shown: NetworkRequest { method: clip(&request.method, 20), kind, ..blank.shown },
            request_headers: public_headers(&request.headers),
            has_request_body: request.has_post_data,
            request_body: request.post_data.clone(),
            started: started.timestamp,
            ..blank
        }
    }

    pub(super) fn answer(&mut self, response: &Response) {
        self.shown.status = Some(response.status);
        self.response_headers = public_headers(&response.headers);
    }

    pub(super) fn end(&mut self, timestamp: f64, error: Option<String>) {
        self.shown.duration_ms = Some(((timestamp - self.started) * 1000.0).round() as u64);
        self.shown.error = error;
    }
}

fn public_headers(headers: &Headers) -> Headers {
    let is_public = |name: &str| !PRIVATE_HEADERS.iter().any(|word| name.contains(word));
    let named = headers.iter().map(|(name, value)| (name.to_lowercase(), clip(value, MAX_HEADER_CHARS)));
    let mut bytes = 0;
    let has_room = |(name, value): &(String, String)| {
        bytes += name.len() + value.len();
        bytes <= MAX_HEADERS_BYTES
    };
    named.filter(|(name, _)| is_public(name)).take_while(has_room).collect()
}

/// Whose a write is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Receiver {
    OwnSite,
    OtherSite,
}

/// None for what is no write: a read, a beacon, or another site's telemetry.
pub(super) fn receiver_of(RequestStarted { request, r#type, document_url, .. }: &RequestStarted) -> Option<Receiver> {
    if is_read(&request.method) || matches!(r#type.as_deref(), Some("Ping" | "CSPViolationReport")) {
        return None;
    }
    let url = Url::parse(&request.url).ok()?;
    // A document without an address of its own, such as an editor's frame, belongs to the page around it.
    if Url::parse(document_url).ok().and_then(|page| site_of(&page)).is_none_or(|site| Some(site) == site_of(&url)) {
        return Some(Receiver::OwnSite);
    }
    // Telemetry calls itself plain text, which spares it the browser's question whether it may be sent.
    let kind = request.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let is_plain = request.method == "POST" && kind.is_none_or(|(_, kind)| kind.starts_with("text/plain"));
    let address = format!("{}{}", url.host_str().unwrap_or_default(), url.path()).to_lowercase();
    let is_named_so = address.split(|it: char| !it.is_ascii_alphanumeric()).any(|word| TELEMETRY.contains(&word));
    (!is_plain && !is_named_so).then_some(Receiver::OtherSite)
}

fn site_of(url: &Url) -> Option<String> {
    Some(match url.host()? {
        Host::Domain(name) => psl::domain_str(name).unwrap_or(name).to_owned(),
        address => address.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_beacons_and_other_sites_telemetry_are_no_writes() {
        let (own, other) = (Some(Receiver::OwnSite), Some(Receiver::OtherSite));
        for (method, url, kind, content, receiver) in [
            ("POST", "https://api.shop.co.uk/log", "Fetch", "text/plain", own),
            ("GET", "https://www.shop.co.uk/cart", "Fetch", "", None),
            ("POST", "https://www.shop.co.uk/seen", "Ping", "text/plain", None),
            ("PUT", "https://files.co.uk/1", "XHR", "text/plain", other),
            ("POST", "https://pay.example/charges", "Fetch", "application/json", other),
            ("POST", "https://watch.example/v1", "Fetch", "text/plain;charset=UTF-8", None),
            ("POST", "https://watch.example/v1/track", "Fetch", "application/json", None),
        ] {
            let request = json!({ "url": url, "method": method, "headers": { "Content-Type": content } });
            let started = json!({
                "requestId": "1", "loaderId": "", "timestamp": 0, "type": kind, "request": request,
                "documentURL": "https://www.shop.co.uk/",
            });
            assert_eq!(receiver_of(&serde_json::from_value(started).unwrap()), receiver, "{url}");
        }
    }
}
