//! What the headers that only the browser can write say about who started a request.

use std::collections::BTreeMap;

use super::{LocalOrigin, Starter};

/// Kinds whose referrer is always the document or worker that asked. An image's can be a style sheet that a foreign
/// page has borrowed.
const OWN_REFERRER: &[&str] = &["XHR", "Fetch", "EventSource", "Ping", "Script", "Media", "Other", "Document"];

/// The first hop of a request, as the browser is about to send it.
pub struct Evidence<'a> {
    pub headers: &'a BTreeMap<String, String>,
    /// Chromium's name for its kind.
    pub resource_type: &'a str,
}

impl Evidence<'_> {
    pub fn starter(&self, local: &LocalOrigin) -> Starter {
        let (origin, referrer) = (self.header("origin"), self.header("referer"));
        if origin.iter().chain(&referrer).any(|source| *source != "null" && !local.contains_str(source)) {
            return Starter::Foreign;
        }
        // A reload or a history step counts as started by whoever first started it, which no header tells.
        if self.is_navigation() {
            return Starter::Unknown;
        }
        // A service worker's script is of the origin that registers it.
        let is_local = match origin {
            Some(origin) => origin != "null",
            None if self.header("service-worker") == Some("script") => true,
            None => referrer.is_some() && OWN_REFERRER.contains(&self.resource_type),
        };
        if is_local { Starter::LocalPage } else { Starter::Unknown }
    }

    /// An anchor with the `download` attribute.
    pub fn is_download(&self) -> bool {
        self.resource_type == "Document" && !self.is_navigation()
    }

    /// The header stays on a navigation that a service worker passes on.
    fn is_navigation(&self) -> bool {
        self.header("upgrade-insecure-requests").is_some()
    }

    fn header(&self, wanted: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(name, value)| name.eq_ignore_ascii_case(wanted) && !value.is_empty());
        found.map(|(_, value)| value.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_headers_that_a_foreign_page_cannot_cause_prove_a_local_one() {
        let local = LocalOrigin::parse("http://localhost:1").unwrap();
        for (resource_type, headers, expected) in [
            ("XHR", "Referer=http://localhost:1/a", Starter::LocalPage),
            ("Font", "Origin=http://127.0.0.1:1", Starter::LocalPage),
            ("Other", "Service-Worker=script", Starter::LocalPage),
            ("XHR", "", Starter::Unknown),
            ("Image", "Referer=http://localhost:1/a.css", Starter::Unknown),
            ("Script", "Referer=http://localhost:1/a.js Origin=null", Starter::Unknown),
            ("XHR", "Referer=http://localhost:1/a Upgrade-Insecure-Requests=1", Starter::Unknown),
            ("Script", "Referer=http://localhost:1/a.js Origin=http://localhost:2", Starter::Foreign),
            ("XHR", "Service-Worker=script Origin=http://a.test", Starter::Foreign),
            ("Document", "Referer=http://a.test/ Upgrade-Insecure-Requests=1", Starter::Foreign),
        ] {
            let pairs = headers.split(' ').filter_map(|pair| pair.split_once('='));
            let headers = &pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
            assert_eq!(Evidence { headers, resource_type }.starter(&local), expected, "{resource_type} {headers:?}");
        }
    }
}
