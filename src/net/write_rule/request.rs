//! A request as the rule sees it, and what makes it a write.

use std::collections::BTreeMap;

use url::Url;

const READS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
/// With one of these, many servers take a request for one of another method.
const METHOD_HEADERS: [&str; 3] = ["x-http-method-override", "x-http-method", "x-method-override"];
pub(super) const METHOD_PARAMETER: &str = "_method";
const ACTION_PARAMETERS: [&str; 6] = ["action", "action2", "do", "task", "op", "cmd"];
/// Parts of the names that frameworks give their anti-forgery tokens.
const FORGERY_GUARDS: [&str; 6] = ["nonce", "csrf", "xsrf", "authenticity", "sesskey", "sectok"];

static NO_HEADERS: BTreeMap<String, String> = BTreeMap::new();

#[derive(Clone, Copy)]
pub struct Outgoing<'a> {
    pub method: &'a str,
    pub url: &'a str,
    pub headers: &'a BTreeMap<String, String>,
    /// None if it has one that is not known.
    pub body: Option<&'a [u8]>,
}

impl<'a> Outgoing<'a> {
    pub fn of_socket(url: &'a str) -> Self {
        Self { method: "GET", url, headers: &NO_HEADERS, body: None }
    }

    pub(super) fn is_write(&self, url: &Url) -> bool {
        let names_method = |(name, method): (&str, &str)| name == METHOD_PARAMETER && !is_read(&method.to_uppercase());
        !is_read(self.method)
            || url.scheme().starts_with("ws")
            || self.method_headers().any(|(_, method)| !is_read(&method.to_uppercase()))
            || url.query_pairs().any(|(name, value)| names_method((&name, &value)))
            || is_guarded_action(url)
    }

    pub(super) fn method_headers(&self) -> impl Iterator<Item = (&'a String, &'a String)> {
        self.headers.iter().filter(|(name, _)| METHOD_HEADERS.iter().any(|it| name.eq_ignore_ascii_case(it)))
    }

    pub(super) fn content_type(&self) -> &'a str {
        self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type")).map_or("", |(_, kind)| kind)
    }

    /// The content type without its parameters.
    pub(super) fn media_type(&self) -> String {
        self.content_type().split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }
}

pub fn is_read(method: &str) -> bool {
    READS.contains(&method)
}

/// An application guards only changes against forgery, so a link with an action and such a token is one, as WordPress's
/// `post.php?action=trash&_wpnonce=…` is. A search form may carry the token too, with an action of `-1` or none.
fn is_guarded_action(url: &Url) -> bool {
    let has_action = url.query_pairs().any(|(name, value)| {
        ACTION_PARAMETERS.iter().any(|it| name.eq_ignore_ascii_case(it)) && value.contains(char::is_alphabetic)
    });
    has_action && url.query_pairs().any(|(name, _)| FORGERY_GUARDS.iter().any(|it| name.to_lowercase().contains(it)))
}
