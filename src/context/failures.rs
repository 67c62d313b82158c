//! Why a page could not be loaded, in words for the caller.

use url::Url;

use crate::{
    contract::{Code, Error, Result},
    net::{Failure, Proxy, RefusalReason},
    page::Arrival,
};

/// Fails if a navigation got no reply, with the proxy's reason where it has one.
pub(super) fn check_arrival(proxy: &Proxy, arrival: &Arrival) -> Result<()> {
    let Some(failure) = &arrival.failure else { return Ok(()) };
    let url = Url::parse(&arrival.url).ok();
    if let Some(failure) = url.as_ref().and_then(|url| proxy.failure_for(url)) {
        return Err(navigation_error(failure));
    }
    let meaning = match failure.trim_start_matches("net::") {
        "ERR_TOO_MANY_REDIRECTS" => "it redirects in a loop",
        "ERR_CACHE_MISS" => "that page came from a form, and only a reload sends the form again",
        "ERR_FILE_NOT_FOUND" => "a file in the form was deleted before the form was sent, so upload it again",
        "ERR_UNSAFE_PORT" => "browsers refuse that port",
        "ERR_UNSAFE_REDIRECT" | "ERR_UNKNOWN_URL_SCHEME" => "it redirects to something other than a web page",
        "ERR_SSL_PROTOCOL_ERROR" => "it does not speak HTTPS; try http://",
        name if name.starts_with("ERR_CERT") => {
            "its certificate is not trusted; an operator can add a CA with TABYARD_EXTRA_CA_CERTS"
        }
        _ => "it gave no usable reply",
    };
    let host = url.as_ref().map_or("The server", |url| &url[url::Position::BeforeHost..url::Position::AfterPort]);
    Err(Code::NavigationFailed.because(format!("{host} could not be loaded: {meaning} ({failure}).")))
}

pub fn navigation_error(failure: Failure) -> Error {
    let code = match &failure {
        Failure::Refused(refusal) if refusal.reason == RefusalReason::NeedsInternalScope => Code::Forbidden,
        Failure::Refused(_) => Code::EgressBlocked,
        Failure::Unreachable(_) => Code::NavigationFailed,
    };
    code.because(failure.to_string())
}
