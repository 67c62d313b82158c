//! Where a secret may be typed.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::contract::{Error, Result, quote};

/// Each is `scheme://host`, with a port unless that is the usual one. A host that starts with `*.` stands for all the
/// subdomains of the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origins(Vec<String>);

impl Origins {
    pub fn parse(written: &[String]) -> Result<Self> {
        let refusal = |text: &str, cause| Error::invalid(format!("origins: {} {cause}.", quote(text)));
        written.iter().map(|it| normalized(it).map_err(|cause| refusal(it, cause))).collect::<Result<_>>().map(Self)
    }

    /// `origin` is as a browser writes it.
    pub fn include(&self, origin: &str) -> bool {
        self.0.iter().any(|allowed| match allowed.split_once('*') {
            Some((scheme, parent)) => origin.strip_prefix(scheme).is_some_and(|host| host.ends_with(parent)),
            None => allowed == origin,
        })
    }

    pub fn list(&self) -> Vec<String> {
        self.0.clone()
    }
}

impl fmt::Display for Origins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(", "))
    }
}

/// A pasted address counts for its origin, and one without a scheme for HTTPS.
fn normalized(written: &str) -> Result<String, &'static str> {
    let written = written.trim().to_lowercase();
    let (scheme, rest) = written.split_once("://").unwrap_or(("https", &written));
    let (wildcard, rest) = rest.strip_prefix("*.").map_or(("", rest), |parent| ("*.", parent));
    let url = Url::parse(&format!("{scheme}://{rest}")).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.filter(|url| url.username().is_empty() && url.password().is_none());
    let url = url.ok_or("is not an origin such as https://shop.example")?;
    match url.host() {
        Some(Host::Domain(name)) if name.contains('*') => Err("may have a * only as in https://*.shop.example"),
        Some(Host::Domain(name)) if name.trim_matches('.').contains('.') || name == "localhost" => Ok(()),
        _ if wildcard.is_empty() => Ok(()),
        _ => Err("needs a site's own domain after the *"),
    }?;
    Ok(url.origin().ascii_serialization().replacen("://", &format!("://{wildcard}"), 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_matches_only_itself_and_a_wildcard_only_subdomains() {
        let written = [" Shop.Example/login ", "https://*.shop.example:443", "http://127.0.0.1:3000", "bücher.example"];
        let origins = Origins::parse(&written.map(String::from)).unwrap();
        for (origin, is_included) in [
            ("https://shop.example", true),
            ("https://a.b.shop.example", true),
            ("http://127.0.0.1:3000", true),
            ("https://xn--bcher-kva.example", true),
            ("http://shop.example", false),
            ("https://shop.example:8443", false),
            ("https://a.shop.example:8443", false),
            ("https://evilshop.example", false),
            ("https://shop.example.evil.test", false),
            ("http://127.0.0.1:30000", false),
            ("null", false),
        ] {
            assert_eq!(origins.include(origin), is_included, "{origin}");
        }
        for refused in ["", "*", "https://*", "*.com", "a.*.example", "*.10.0.0.1", "ftp://a.example", "a@b.example"] {
            assert!(Origins::parse(&[refused.into()]).is_err(), "{refused}");
        }
    }
}
