//! A caller's URL, read the way people type it.

use url::{ParseError, Url};

use super::LocalOrigin;
use super::destination::is_loopback_host;

const MAX_URL_BYTES: usize = 8192;
const MAX_QUOTED_SCHEME_CHARS: usize = 40;
const SLASHES: [char; 2] = ['/', '\\'];

/// Schemes that would pass for a host when a number follows, as in `javascript:1` or `tel:911`.
const NEVER_HOSTS: &[&str] =
    &["about", "blob", "chrome", "data", "file", "javascript", "mailto", "sms", "tel", "vbscript", "view-source"];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error("The URL {0}. Give one such as https://example.com/a, or a /path on the local service.")]
    Invalid(String),
    #[error("`{0}:` URLs cannot be opened. Give an http or https URL, or a /path on the local service.")]
    UnsupportedScheme(String),
}

/// Always an `http` or `https` URL. Only input with exactly one leading `/` is relative to `local`.
pub fn resolve_url(input: &str, local: &LocalOrigin) -> Result<Url, UrlError> {
    if input.len() > MAX_URL_BYTES {
        return Err(UrlError::Invalid(format!("has {} bytes, and the limit is {MAX_URL_BYTES}", input.len())));
    }
    // The URL parser ignores these characters, so they must go before the slashes are counted.
    let text = input.trim_matches(|c: char| c <= ' ' || c.is_whitespace()).replace(['\t', '\n', '\r'], "");
    if text.is_empty() {
        return Err(UrlError::Invalid("is empty".to_owned()));
    }
    if text.strip_prefix('/').is_some_and(|path| !path.starts_with(SLASHES)) {
        return local.url().join(&text).map_err(invalid);
    }
    match scheme_of(&text).as_deref() {
        Some("http" | "https") => Url::parse(&text).map_err(invalid),
        Some(other) => Err(UrlError::UnsupportedScheme(other.chars().take(MAX_QUOTED_SCHEME_CHARS).collect())),
        None => with_default_scheme(text.trim_start_matches(SLASHES)),
    }
}

/// The lower-case scheme, unless what precedes the colon is a host with its port.
fn scheme_of(text: &str) -> Option<String> {
    let (prefix, rest) = text.split_once(':')?;
    let scheme = prefix.to_ascii_lowercase();
    let is_well_formed = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    let port = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let has_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let reads_as_host = (scheme.contains('.') || scheme == "localhost") && !rest.starts_with("//");
    let is_host = reads_as_host || (has_port && !NEVER_HOSTS.contains(&scheme.as_str()));
    (is_well_formed && !is_host).then_some(scheme)
}

fn with_default_scheme(text: &str) -> Result<Url, UrlError> {
    if text.starts_with(['.', '?', '#']) {
        return Err(UrlError::Invalid("is relative, and has neither a host nor a leading /".to_owned()));
    }
    // It would pass for a host named http.
    if text.split_once('/').is_some_and(|(start, _)| ["http", "https"].iter().any(|it| start.eq_ignore_ascii_case(it)))
    {
        return Err(UrlError::Invalid("lacks the colon after its scheme".to_owned()));
    }
    let secure = Url::parse(&format!("https://{text}")).map_err(invalid)?;
    if secure.host().is_some_and(|host| is_loopback_host(&host.to_owned())) {
        return Url::parse(&format!("http://{text}")).map_err(invalid);
    }
    Ok(secure)
}

fn invalid(error: ParseError) -> UrlError {
    let cause = match error {
        ParseError::EmptyHost => "has no host",
        // The parser calls any such host an invalid international domain name.
        ParseError::IdnaError | ParseError::InvalidDomainCharacter => {
            "has a space or another character that no host name may have"
        }
        ParseError::InvalidPort => "has a port that is not a number from 0 to 65535",
        ParseError::InvalidIpv4Address | ParseError::InvalidIpv6Address => "has an IP address that is not valid",
        _ => "is not valid",
    };
    UrlError::Invalid(cause.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::testing::seeded;

    fn local() -> LocalOrigin {
        LocalOrigin::parse("http://local.test:8080").unwrap()
    }

    #[test]
    fn urls_are_read_as_people_type_them() {
        for (input, expected) in [
            ("  HTTPS://Example.COM/A b\n", "https://example.com/A%20b"),
            ("example.com/a?u=http://b", "https://example.com/a?u=http://b"),
            ("example.com:8443", "https://example.com:8443/"),
            ("backend:3000/a", "https://backend:3000/a"),
            ("bücher.example", "https://xn--bcher-kva.example/"),
            ("LocalHost:3000", "http://localhost:3000/"),
            ("localhost:443", "http://localhost:443/"),
            ("app.localhost/a", "http://app.localhost/a"),
            ("127.0.0.1:81", "http://127.0.0.1:81/"),
            ("[::1]:80", "http://[::1]/"),
            ("/", "http://local.test:8080/"),
            (" /a/../b?c#d", "http://local.test:8080/b?c#d"),
            ("//example.com/a", "https://example.com/a"),
            ("/\\example.com", "https://example.com/"),
            ("/\t\n/example.com", "https://example.com/"),
        ] {
            assert_eq!(resolve_url(input, &local()).unwrap().as_str(), expected, "{input:?}");
        }
    }

    #[test]
    fn other_schemes_are_unsupported() {
        let inputs = "javascript:alert(1) Java\tScript:1 file:///a data:text/html,a about:blank chrome://version \
            mailto:a@b.example view-source:http://a.example ftp://a.example ws://a.example tel:911 blob:http://a/b";
        for input in inputs.split(' ') {
            assert!(matches!(resolve_url(input, &local()), Err(UrlError::UnsupportedScheme(_))), "{input}");
        }
    }

    #[test]
    fn malformed_and_overlong_urls_are_invalid() {
        let longest = format!("/{}", "a".repeat(MAX_URL_BYTES - 1));
        assert!(resolve_url(&longest, &local()).is_ok());
        let overlong = longest + "a";
        for input in ["", " ", "//", "http://", "two words", "a.example:x", "a:99999", "./a", "#a", &overlong] {
            assert!(matches!(resolve_url(input, &local()), Err(UrlError::Invalid(_))), "{input}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (input, cause) in [
            (" \t", "is empty"),
            ("two words", "has a space"),
            ("http://exa mple.com/", "has a space"),
            ("http://<a>", "character that no host name may have"),
            ("https://", "has no host"),
            ("a.example:x", "has a port that"),
            ("http://[::1", "has an IP address that"),
            ("1.2.3.999", "has an IP address that"),
            ("HTTPS//example.com", "lacks the colon"),
        ] {
            let message = resolve_url(input, &local()).unwrap_err().to_string();
            assert!(message.contains(cause), "{input}: {message}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_resolved_url_is_http_and_resolves_to_itself(
            input in r"(/|\\|\t|\n| |\x00|:|\.|@|#|\?|%2f|a|1|é|http|file|javascript|localhost){0,8}"
        ) {
            if let Ok(url) = resolve_url(&input, &local()) {
                prop_assert!(matches!(url.scheme(), "http" | "https"));
                prop_assert_eq!(resolve_url(url.as_str(), &local()), Ok(url));
            }
        }

        #[test]
        fn a_path_never_leaves_the_local_service(input in r"/[\t\n]?[a.@:%? ][a./\\@:\t]{0,12}") {
            prop_assert!(local().contains(&resolve_url(&input, &local()).unwrap()));
        }

        #[test]
        fn two_slashes_are_never_a_local_path(input in r"[ \t]?/[\t\r\n]{0,2}[/\\][a./\\@:\t]{0,12}") {
            prop_assert!(!resolve_url(&input, &local()).is_ok_and(|url| local().contains(&url)));
        }
    }
}
