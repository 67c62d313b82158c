//! The headers that a session adds to its requests, each for one origin.

use std::{collections::BTreeMap, fmt};

use http::{HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{LocalService, origin::parse_origin};
use crate::contract::quote;

const MAX_ORIGINS: usize = 20;
const MAX_HEADERS: usize = 50;
/// Of all origins together.
const MAX_BYTES: usize = 32 << 10;
/// The browser would fail a request that had one of these, or write its own over it.
const BROWSERS_OWN: [&str; 11] = [
    "host",
    "content-length",
    "connection",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "cookie",
    "cookie2",
    "set-cookie",
];

pub type Headers = BTreeMap<String, String>;

/// Part of the stored checkpoint.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OriginHeaders(BTreeMap<String, Headers>);

impl OriginHeaders {
    /// No message quotes a value, which is often a credential.
    pub fn parse(given: BTreeMap<String, Headers>, local: &LocalService) -> Result<Self, String> {
        let bytes: usize = given.values().flatten().map(|(name, value)| name.len() + value.len()).sum();
        if given.len() > MAX_ORIGINS || given.values().any(|own| own.len() > MAX_HEADERS) || bytes > MAX_BYTES {
            return Err(format!("at most {MAX_ORIGINS} origins, {MAX_HEADERS} headers for each, and 32 kB in all"));
        }
        let mut checked = BTreeMap::<String, Headers>::new();
        for (origin, headers) in given {
            let origin = parse_origin(&origin)?.origin().ascii_serialization();
            for (name, value) in headers {
                check(name.trim(), value.trim(), local)?;
                let own = checked.entry(origin.clone()).or_default();
                if own.keys().any(|earlier| earlier.eq_ignore_ascii_case(name.trim())) {
                    return Err(format!("{} is given twice for {origin}", quote(&name)));
                }
                own.insert(name.trim().into(), value.trim().into());
            }
        }
        Ok(Self(checked))
    }

    pub fn origins(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn for_url(&self, url: &str) -> Option<&Headers> {
        self.0.get(&Url::parse(url).ok()?.origin().ascii_serialization())
    }
}

fn check(name: &str, value: &str, local: &LocalService) -> Result<(), String> {
    let parsed = HeaderName::try_from(name).map_err(|_| format!("{} is not a header's name", quote(name)))?;
    if BROWSERS_OWN.contains(&parsed.as_str()) || parsed.as_str().starts_with("proxy-") {
        let advice = if parsed == "cookie" { "; give cookies in storage_state" } else { "" };
        return Err(format!("the browser writes {name} itself{advice}"));
    }
    if local.is_reserved_header(name) {
        return Err(format!("only the service may write {name}"));
    }
    HeaderValue::try_from(value).map(drop).map_err(|_| format!("the value of {name} holds a control character"))
}

impl fmt::Debug for OriginHeaders {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.origins()).finish()
    }
}
