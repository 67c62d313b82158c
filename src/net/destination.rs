//! A host and port, in the one spelling that the URL standard gives them.

use std::fmt;
use std::net::IpAddr;

use url::{Host, Url};

const MAX_NAME_BYTES: usize = 254;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Destination {
    pub host: Host,
    pub port: u16,
}

impl Destination {
    /// `None` for a URL that is not fetched over the network.
    pub fn of_url(url: &Url) -> Option<Self> {
        if !matches!(url.scheme(), "http" | "https" | "ws" | "wss") {
            return None;
        }
        Some(Self { host: url.host()?.to_owned(), port: url.port_or_known_default()? })
    }

    /// Reads `host:port`, as in a `CONNECT` line.
    pub fn of_authority(authority: &str, default_port: Option<u16>) -> Option<Self> {
        let (host, port) = parse_host_and_port(authority)?;
        Some(Self { host, port: port.or(default_port)? })
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

/// Reads `host`, `host:port`, `[v6]:port` or a bare IPv6 address.
pub(super) fn parse_host_and_port(text: &str) -> Option<(Host, Option<u16>)> {
    if let Ok(address) = text.parse() {
        return Some((Host::Ipv6(address), None));
    }
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') => (host, Some(port.parse().ok()?)),
        _ => (text, None),
    };
    match Host::parse(host).ok()? {
        Host::Domain(name) if name.len() > MAX_NAME_BYTES => None,
        host => Some((host, port)),
    }
}

/// The name without its root dot, or `None` for an IP literal.
pub(super) fn name_of(host: &Host) -> Option<&str> {
    match host {
        Host::Domain(name) => Some(name.strip_suffix('.').unwrap_or(name)),
        _ => None,
    }
}

pub(super) fn literal_of(host: &Host) -> Option<IpAddr> {
    match *host {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(IpAddr::from(address).to_canonical()),
    }
}

/// RFC 6761 reserves these names for loopback, whatever DNS says.
pub(super) fn is_localhost_name(name: &str) -> bool {
    name == "localhost" || name.ends_with(".localhost")
}

pub(super) fn is_loopback_host(host: &Host) -> bool {
    name_of(host).is_some_and(is_localhost_name) || literal_of(host).is_some_and(super::address::reaches_loopback)
}

/// The URL parser lets through names such as `a;b` and `*`, which in a list are always mistakes.
pub(super) fn is_plausible_name(name: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    name.split('.').all(|label| !label.is_empty() && label.bytes().all(is_name_byte))
}
