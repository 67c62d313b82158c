//! The operator's proxy for public traffic.

use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::HeaderValue;
use percent_encoding::percent_decode_str;
use url::Url;

use super::destination::Destination;

#[derive(Clone, Debug)]
pub struct UpstreamProxy {
    pub(super) destination: Destination,
    /// The `Proxy-Authorization` value, marked sensitive so that `Debug` leaves it out.
    pub(super) authorization: Option<HeaderValue>,
}

impl FromStr for UpstreamProxy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The text may hold a password, so no message quotes it.
        let invalid = |why: &str| format!("{why}; write http://[user:password@]host:port");
        let text = text.trim();
        let parsed = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
        let url = parsed.map_err(|error| invalid(&error.to_string()))?;
        if url.scheme() != "http" {
            return Err(invalid("only http proxies are supported"));
        }
        if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
            return Err(invalid("a proxy has no path, and a /, ? or # in its password must be percent-encoded"));
        }
        let destination = Destination::of_url(&url).ok_or_else(|| invalid("no host"))?;
        Ok(Self { destination, authorization: basic_authorization(&url) })
    }
}

fn basic_authorization(url: &Url) -> Option<HeaderValue> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let login: Vec<u8> = percent_decode_str(&login).collect();
    let mut value = HeaderValue::try_from(format!("Basic {}", STANDARD.encode(login))).ok()?;
    value.set_sensitive(true);
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_password_is_decoded_and_never_shown() {
        let upstream: UpstreamProxy = "http://me:s3cret%40@proxy.test:3128/".parse().unwrap();
        let encoded = STANDARD.encode("me:s3cret@");
        let shown = format!("{upstream:?}");
        assert!(!shown.contains("s3cret") && !shown.contains(&encoded));
        assert_eq!(upstream.destination.to_string(), "proxy.test:3128");
        assert_eq!(upstream.authorization.unwrap(), format!("Basic {encoded}"));
        for text in ["", "socks5://me:s3cret@a:1", "https://me:s3cret@a", "http://me:s3cret@a/b", "me:s3cret@a:x"] {
            assert!(!text.parse::<UpstreamProxy>().unwrap_err().contains("s3cret"), "{text}");
        }
    }
}
