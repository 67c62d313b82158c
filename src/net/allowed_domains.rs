//! A session's own list of the hosts that it may reach.

use std::net::IpAddr;
use std::sync::Arc;

use url::Host;

use super::destination::{is_plausible_name, literal_of, name_of, parse_host_and_port};

const MAX_DOMAINS: usize = 100;
const MAX_QUOTED_CHARS: usize = 80;

/// The default restricts nothing.
#[derive(Clone, Debug, Default)]
pub struct AllowedDomains(Option<Arc<[Pattern]>>);

#[derive(Debug)]
enum Pattern {
    Address(IpAddr),
    DomainAndBelow(String),
    Below(String),
}

impl AllowedDomains {
    /// Only an entry's host counts: a scheme, port or path around it is ignored.
    pub fn parse(entries: &[String]) -> Result<Self, String> {
        if entries.is_empty() {
            return Err("an empty list would block every request; name a domain, or leave the field out".to_owned());
        }
        if entries.len() > MAX_DOMAINS {
            return Err(format!("the list has {} entries and the limit is {MAX_DOMAINS}", entries.len()));
        }
        let patterns = entries.iter().map(|entry| {
            Pattern::parse(entry).ok_or_else(|| {
                let quoted: String = entry.chars().take(MAX_QUOTED_CHARS).collect();
                format!("{quoted:?} is not a domain; write example.com, *.example.com or an IP address")
            })
        });
        Ok(Self(Some(patterns.collect::<Result<_, _>>()?)))
    }

    pub(super) fn covers(&self, host: &Host) -> bool {
        self.0.as_ref().is_none_or(|patterns| patterns.iter().any(|pattern| pattern.covers(host)))
    }
}

impl Pattern {
    fn parse(entry: &str) -> Option<Self> {
        let entry = entry.trim();
        let after_scheme = match entry.split_once("://") {
            Some((scheme, rest)) if !scheme.contains(['/', '.']) => rest,
            _ => entry,
        };
        let authority = after_scheme.split(['/', '\\', '?', '#']).next()?.rsplit('@').next()?;
        let below = authority.strip_prefix("*.");
        let (host, _port) = parse_host_and_port(below.unwrap_or(authority.trim_start_matches('.')))?;
        match (name_of(&host), below) {
            (Some(name), _) if !is_plausible_name(name) => None,
            (Some(name), Some(_)) => Some(Self::Below(name.to_owned())),
            (Some(name), None) => Some(Self::DomainAndBelow(name.to_owned())),
            (None, None) => literal_of(&host).map(Self::Address),
            (None, Some(_)) => None,
        }
    }

    fn covers(&self, host: &Host) -> bool {
        let labels_before = |domain: &str| name_of(host)?.strip_suffix(domain);
        match self {
            Self::Address(address) => literal_of(host) == Some(*address),
            Self::DomainAndBelow(domain) => labels_before(domain).is_some_and(|s| s.is_empty() || s.ends_with('.')),
            Self::Below(domain) => labels_before(domain).is_some_and(|s| s.ends_with('.')),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_covers_whole_labels_only() {
        for (entry, host, covered) in [
            ("example.com", "example.com", true),
            ("example.com", "a.b.example.com.", true),
            ("example.com", "notexample.com", false),
            ("example.com", "example.com.a.test", false),
            ("*.example.com", "a.example.com", true),
            ("*.example.com", "example.com", false),
            (" Example.COM. ", "example.com", true),
            ("https://u:p@example.com:8443/a?b", "example.com", true),
            ("example.com/a?u=http://b.test", "b.test", false),
            ("bücher.example", "xn--bcher-kva.example", true),
            ("127.0.0.1:3000", "127.0.0.1", true),
            ("127.0.0.1", "localhost", false),
            ("::1", "[::1]", true),
        ] {
            let domains = AllowedDomains::parse(&[entry.to_owned()]).unwrap();
            assert_eq!(domains.covers(&Host::parse(host).unwrap()), covered, "{entry} {host}");
        }
    }

    #[test]
    fn empty_overlong_and_malformed_lists_are_refused() {
        assert!(AllowedDomains::parse(&[]).unwrap_err().contains("empty"));
        assert!(AllowedDomains::parse(&vec!["a.test".to_owned(); MAX_DOMAINS]).is_ok());
        assert!(AllowedDomains::parse(&vec!["a.test".to_owned(); MAX_DOMAINS + 1]).is_err());
        for entry in ["", ".", "*", "a.*.test", "a b", "a.test,b.test", "*.127.0.0.1"] {
            assert!(AllowedDomains::parse(&[entry.to_owned()]).is_err(), "{entry}");
        }
    }
}
