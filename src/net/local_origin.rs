//! The origin of the local service.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::{Host, Origin, Url};

use super::{destination::Destination, origin::parse_origin};

#[derive(Clone, Debug)]
pub struct LocalOrigin {
    url: Url,
    destination: Destination,
}

impl LocalOrigin {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut url = parse_origin(text)?;
        // A listen address such as 0.0.0.0 is not one that a browser will visit.
        let visitable = match url.host() {
            Some(Host::Ipv4(Ipv4Addr::UNSPECIFIED)) => url.set_ip_host(Ipv4Addr::LOCALHOST.into()),
            Some(Host::Ipv6(Ipv6Addr::UNSPECIFIED)) => url.set_ip_host(Ipv6Addr::LOCALHOST.into()),
            _ => Ok(()),
        };
        let destination = visitable.ok().and(Destination::of_url(&url)).ok_or("it has no host")?;
        Ok(Self { url, destination })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Whether `url` is of this origin. WebSocket schemes count as their HTTP twins, blobs as their maker.
    pub fn contains(&self, url: &Url) -> bool {
        let Origin::Tuple(scheme, host, port) = url.origin() else { return false };
        let same_scheme = matches!((self.url.scheme(), &*scheme), ("http", "http" | "ws") | ("https", "https" | "wss"));
        same_scheme && self.is_named_by(&Destination { host, port })
    }

    /// Like [`Self::contains`], for a URL or a serialized origin.
    pub fn contains_str(&self, text: &str) -> bool {
        Url::parse(text).is_ok_and(|url| self.contains(&url))
    }

    /// Its serialized origins, the configured one first.
    pub fn origins(&self) -> Vec<String> {
        let names = std::iter::once(self.destination.host.clone()).chain(self.other_name());
        names
            .map(|host| Origin::Tuple(self.url.scheme().to_owned(), host, self.destination.port).ascii_serialization())
            .collect()
    }

    pub(super) fn destination(&self) -> &Destination {
        &self.destination
    }

    pub(super) fn is_named_by(&self, destination: &Destination) -> bool {
        destination.port == self.destination.port
            && (destination.host == self.destination.host || self.other_name().as_ref() == Some(&destination.host))
    }

    fn other_name(&self) -> Option<Host> {
        match &self.destination.host {
            Host::Domain(name) if name == "localhost" => Some(Host::Ipv4(Ipv4Addr::LOCALHOST)),
            Host::Ipv4(Ipv4Addr::LOCALHOST) => Some(Host::Domain("localhost".to_owned())),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_read_as_operators_write_them() {
        for (text, origins) in [
            (" HTTP://LocalHost:3000/ ", "http://localhost:3000 http://127.0.0.1:3000"),
            ("127.0.0.1", "http://127.0.0.1 http://localhost"),
            ("0.0.0.0:81", "http://127.0.0.1:81 http://localhost:81"),
            ("backend:3000", "http://backend:3000"),
            ("app.example", "https://app.example"),
            ("[::1]:81", "http://[::1]:81"),
        ] {
            assert_eq!(LocalOrigin::parse(text).unwrap().origins().join(" "), origins);
        }
        for text in ["", "ftp://a", "http://a/path", "http://u:p@a", "http://a?q", "a:b"] {
            assert!(LocalOrigin::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_its_own_scheme_names_and_port_are_the_origin() {
        let local = LocalOrigin::parse("http://localhost:3000").unwrap();
        for url in ["http://localhost:3000", "ws://127.0.0.1:3000/a", "blob:http://localhost:3000/id"] {
            assert!(local.contains_str(url), "{url}");
        }
        let foreign = "null about:blank https://localhost:3000 wss://localhost:3000 http://localhost:3001 \
            http://a.localhost:3000 http://localhost.:3000 http://[::1]:3000 http://localhost:3000@a.example \
            ftp://localhost:3000 blob:null/id";
        for url in foreign.split_whitespace() {
            assert!(!local.contains_str(url), "{url}");
        }
    }
}
