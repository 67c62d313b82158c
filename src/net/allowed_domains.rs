//! A session's own list of the hosts that it may reach.

use std::net::IpAddr;
use std::sync::Arc;

use super::destination::{Destination, is_plausible_name, literal_of, name_of, parse_host_and_port};

const MAX_DOMAINS: usize = 100;
const MAX_QUOTED_CHARS: usize = 80;

/// The default restricts nothing.
#[derive(Clone, Debug, Default)]
pub struct AllowedDomains(Option<Arc<[Pattern]>>);

#[derive(Debug)]
struct Pattern {
    hosts: Hosts,
    /// None for any.
    port: Option<u16>,
}

#[derive(Debug)]
enum Hosts {
    Address(IpAddr),
    DomainAndBelow(String),
    Below(String),
}

impl AllowedDomains {
    /// An entry's host and port count. A scheme or path around them is ignored.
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

    pub(super) fn covers(&self, destination: &Destination) -> bool {
        self.0.as_ref().is_none_or(|patterns| patterns.iter().any(|pattern| pattern.covers(destination)))
    }

    /// Whether it covers all that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let Some(own) = &self.0 else { return true };
        other.0.as_ref().is_some_and(|others| others.iter().all(|other| own.iter().any(|own| own.includes(other))))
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
        let (host, port) = parse_host_and_port(below.unwrap_or(authority.trim_start_matches('.')))?;
        let hosts = match (name_of(&host), below) {
            (Some(name), _) if !is_plausible_name(name) => return None,
            (Some(name), Some(_)) => Hosts::Below(name.to_owned()),
            (Some(name), None) => Hosts::DomainAndBelow(name.to_owned()),
            (None, None) => Hosts::Address(literal_of(&host)?),
            (None, Some(_)) => return None,
        };
        Some(Self { hosts, port })
    }

    fn covers(&self, Destination { host, port }: &Destination) -> bool {
        self.port.is_none_or(|own| own == *port)
            && match &self.hosts {
                Hosts::Address(address) => literal_of(host) == Some(*address),
                hosts => name_of(host).is_some_and(|name| hosts.has_name(name)),
            }
    }

    fn includes(&self, other: &Self) -> bool {
        (self.port.is_none() || self.port == other.port)
            && match (&self.hosts, &other.hosts) {
                (Hosts::Address(own), Hosts::Address(other)) => own == other,
                (_, Hosts::Address(_)) => false,
                (Hosts::Below(own), Hosts::Below(other)) if own == other => true,
                (own, Hosts::DomainAndBelow(name) | Hosts::Below(name)) => own.has_name(name),
            }
    }
}

impl Hosts {
    fn has_name(&self, name: &str) -> bool {
        match self {
            Self::Address(_) => false,
            Self::DomainAndBelow(domain) => name.strip_suffix(domain).is_some_and(|s| s.is_empty() || s.ends_with('.')),
            Self::Below(domain) => name.strip_suffix(domain).is_some_and(|s| s.ends_with('.')),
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
            ("https://u:p@example.com:8443/a?b", "example.com:8443", true),
            ("https://example.com", "example.com:8443", true),
            ("*.example.com:8443", "a.example.com", false),
            ("example.com/a?u=http://b.test", "b.test", false),
            ("bücher.example", "xn--bcher-kva.example", true),
            ("127.0.0.1:3000", "127.0.0.1:3000", true),
            ("127.0.0.1:3000", "127.0.0.1:3001", false),
            ("[::1]:3000", "[::1]", false),
            ("127.0.0.1", "localhost", false),
            ("::1", "[::1]", true),
        ] {
            let domains = AllowedDomains::parse(&[entry.to_owned()]).unwrap();
            assert_eq!(domains.covers(&Destination::of_authority(host, Some(443)).unwrap()), covered, "{entry} {host}");
        }
    }

    #[test]
    fn a_list_includes_only_what_is_nowhere_wider() {
        let list = |text: &str| AllowedDomains::parse(&text.split(' ').map(Into::into).collect::<Vec<_>>()).unwrap();
        for (own, other, included) in [
            ("a.test b.test", "B.test *.a.test x.a.test:81", true),
            ("a.test", "a.test b.test", false),
            ("a.test", "test", false),
            ("a.test", "xa.test", false),
            ("*.a.test", "*.a.test x.a.test *.x.a.test", true),
            ("*.a.test", "a.test", false),
            ("x.a.test", "*.a.test", false),
            ("a.test:81", "x.a.test:81", true),
            ("a.test:81", "a.test", false),
            ("a.test:81", "a.test:82", false),
            ("127.0.0.1", "127.0.0.1:81", true),
            ("127.0.0.1", "localhost", false),
            ("localhost", "127.0.0.1", false),
        ] {
            assert_eq!(list(own).includes(&list(other)), included, "{own} | {other}");
        }
        assert!(AllowedDomains::default().includes(&list("a.test")));
        assert!(!list("a.test").includes(&AllowedDomains::default()));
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
