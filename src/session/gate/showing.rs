//! A write as its approver reads it: whole, and without secrets.

use serde::de::IgnoredAny;
use url::{Position, Url};

use crate::{
    net::{Outgoing, readable_body},
    redact::Redactor,
    session::record::recordable_url,
};

const MAX_BODY_CHARS: usize = 250_000;
pub(super) const MAX_URL_CHARS: usize = 8_192;

pub(super) struct ShownWrite {
    pub method: String,
    pub url: String,
    pub body: String,
}

/// None if it is too long to be shown whole, since nobody may approve what they have not seen.
///
/// The agent chooses what `typed` finds, by typing it as a password. So that can hide only within one value, and never the site.
pub(super) fn show(request: &Outgoing<'_>, secrets: &Redactor, typed: &Redactor) -> Option<ShownWrite> {
    let within_value = |text: &str| match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) if text.contains('"') => typed.apply_to_message(text).into_owned(),
        _ => typed.apply(text).into_owned(),
    };
    // Secrets go first, or a password could take a part of one and leave the rest.
    let body = secrets.apply(&readable_body(request, |value| within_value(&secrets.apply(value)))).into_owned();
    let url = Url::parse(request.url).ok()?;
    let rest = secrets.apply(&url[Position::BeforePath..]);
    let rest: String = rest.split_inclusive(['/', '?', '&']).map(|piece| typed.apply(piece)).collect();
    let url = recordable_url(secrets, &format!("{}{rest}", &url[..Position::BeforePath]));
    let fits = body.chars().count() <= MAX_BODY_CHARS && url.len() <= MAX_URL_CHARS;
    fits.then(|| ShownWrite { method: secrets.apply(request.method).into_owned(), url, body })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn shown(url: &str, kind: &str, body: &str) -> Option<(String, String)> {
        let headers = BTreeMap::from([("Content-Type".to_owned(), kind.to_owned())]);
        let request = Outgoing { method: "POST", url, headers: &headers, body: Some(body.as_bytes()) };
        let typed = Redactor::of_all(&["abcdef12", "other.example"].map(Redactor::of_value));
        show(&request, &Redactor::of_value("s3cret-value"), &typed).map(|it| (it.url, it.body))
    }

    #[test]
    fn a_typed_password_hides_neither_the_site_nor_another_field() {
        let form = "a=abcd<x&role=admin&b=>ef12&key=abcdef12&pin=s3cret-value";
        let (url, body) =
            shown("https://other.example/in?k=abcdef12&to=1", "application/x-www-form-urlencoded", form).unwrap();
        assert_eq!(url, "https://other.example/in?k=[redacted]&to=1");
        assert_eq!(body, "a: abcd<x\nrole: admin\nb: >ef12\nkey: [redacted]\npin: [redacted]");
        let json = r#"{"a":"abcd<x","role":"admin","b":">ef12","key":"abcdef12"}"#;
        assert_eq!(
            shown("https://a.example/", "application/json", json).unwrap().1,
            json.replace("abcdef12", "[redacted]")
        );
    }

    #[test]
    fn a_write_is_shown_whole_or_not_at_all() {
        assert!(shown("https://a.example/", "text/plain", &"é".repeat(MAX_BODY_CHARS)).is_some());
        assert!(shown("https://a.example/", "text/plain", &"é".repeat(MAX_BODY_CHARS + 1)).is_none());
    }
}
