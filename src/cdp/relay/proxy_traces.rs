//! Gives a client what it would see without the egress proxy: no header that is meant for that, and the real cause of a
//! failed request.

use std::{borrow::Cow, collections::VecDeque};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

const MAX_REQUESTS: usize = 2_000;
/// Enough for any host and port.
const MAX_URL_BYTES: usize = 512;
const PROXY_HEADER: &str = "Proxy-Connection";
/// All that the browser learns when the proxy refuses a request or cannot send it.
const PROXY_FAILURES: [&str; 2] = ["net::ERR_EMPTY_RESPONSE", "net::ERR_TUNNEL_CONNECTION_FAILED"];

/// Gives the browser's name for why the proxy did not reach a URL.
pub type NameFailure = Box<dyn Fn(&str) -> Option<&'static str> + Send + Sync>;

pub(super) struct ProxyTraces {
    name_failure: NameFailure,
    /// The ids and URLs of the latest requests.
    requests: Mutex<VecDeque<(String, String)>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    request_id: String,
    request: Addressed,
}

#[derive(Deserialize)]
pub(super) struct Addressed {
    pub url: String,
}

impl ProxyTraces {
    pub fn new(name_failure: NameFailure) -> Self {
        Self { name_failure, requests: Mutex::default() }
    }

    pub fn mend_event<'a>(&self, method: &str, params: &'a str) -> Cow<'a, str> {
        let mended = match method {
            "Network.requestWillBeSent" => self.remember(params).and(None),
            "Network.loadingFailed" => self.with_cause(params, None),
            "Network.requestWillBeSentExtraInfo" => without_header(params, "/headers"),
            "Network.responseReceived" => without_header(params, "/response/requestHeaders"),
            _ => None,
        };
        mended.map_or(params.into(), Cow::Owned)
    }

    /// For the JSON of a failed request or navigation, which went to `url` unless its events have told otherwise.
    pub fn with_cause(&self, json: &str, url: Option<&str>) -> Option<String> {
        let mut failure: Value = serde_json::from_str(json).ok()?;
        failure["errorText"].as_str().filter(|text| PROXY_FAILURES.contains(text))?;
        let id = failure["requestId"].as_str().or(failure["loaderId"].as_str());
        let latest = self.requests.lock().iter().rfind(|(known, _)| Some(known.as_str()) == id).map(|it| it.1.clone());
        failure["errorText"] = (self.name_failure)(latest.as_deref().or(url)?)?.into();
        Some(failure.to_string())
    }

    fn remember(&self, params: &str) -> Option<()> {
        let Started { request_id, request: Addressed { url } } = serde_json::from_str(params).ok()?;
        let mut requests = self.requests.lock();
        if requests.len() == MAX_REQUESTS {
            requests.pop_front();
        }
        requests.push_back((request_id, url[..url.floor_char_boundary(MAX_URL_BYTES)].to_owned()));
        Some(())
    }
}

fn without_header(params: &str, headers: &str) -> Option<String> {
    let mut event: Value = serde_json::from_str(Some(params).filter(|it| it.contains(PROXY_HEADER))?).ok()?;
    event.pointer_mut(headers)?.as_object_mut()?.shift_remove(PROXY_HEADER)?;
    Some(event.to_string())
}
