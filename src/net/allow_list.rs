//! The operator's exceptions to "public addresses only".

use std::net::IpAddr;
use std::str::FromStr;

use ipnet::IpNet;
use url::Url;

use super::destination::{Destination, is_plausible_name, literal_of, name_of, parse_host_and_port};
use super::network::LOOPBACK;

#[derive(Clone, Debug, Default)]
pub struct AllowList(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    target: Target,
    /// `None` is every port.
    port: Option<u16>,
}

#[derive(Clone, Debug)]
enum Target {
    Range(IpNet),
    /// Whatever this exact name resolves to.
    Name(String),
}

impl AllowList {
    /// Whether `destination` may be reached at `address`, one of those it resolved to.
    pub(super) fn covers(&self, destination: &Destination, address: IpAddr) -> bool {
        self.0.iter().filter(|entry| entry.port.is_none_or(|port| port == destination.port)).any(|entry| {
            match &entry.target {
                Target::Range(range) => range.contains(&address.to_canonical()),
                Target::Name(name) => name_of(&destination.host) == Some(name),
            }
        })
    }
}

impl FromStr for AllowList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut entries = Vec::new();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (targets, port) = parse_item(item).ok_or_else(|| {
                format!("{item:?} is not an address (10.0.0.5), a CIDR (10.0.0.0/8), a host or a host:port")
            })?;
            entries.extend(targets.into_iter().map(|target| Entry { target, port }));
        }
        Ok(Self(entries))
    }
}

fn parse_item(item: &str) -> Option<(Vec<Target>, Option<u16>)> {
    if let Ok(range) = item.parse() {
        return Some((vec![Target::Range(range)], None));
    }
    let (host, port) = if item.contains("://") {
        let destination = Destination::of_url(&Url::parse(item).ok()?)?;
        (destination.host, Some(destination.port))
    } else {
        parse_host_and_port(item)?
    };
    let targets = match name_of(&host) {
        None => vec![Target::Range(literal_of(&host)?.into())],
        Some("localhost") => LOOPBACK.map(|address| Target::Range(address.into())).into(),
        Some(name) if is_plausible_name(name) => vec![Target::Name(name.to_owned())],
        Some(_) => return None,
    };
    Some((targets, port))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::testing::{destination, ip};

    #[test]
    fn each_kind_of_entry_covers_only_what_it_names() {
        for (list, to, address, covered) in [
            ("", "a.test:80", "10.0.0.1", false),
            (" 10.0.0.0/8 , ", "a.test:80", "10.9.9.9", true),
            ("10.0.0.0/8", "a.test:80", "::ffff:10.9.9.9", true),
            ("10.0.0.1", "a.test:80", "10.0.0.2", false),
            ("10.0.0.1:81", "a.test:81", "10.0.0.1", true),
            ("10.0.0.1:81", "a.test:82", "10.0.0.1", false),
            ("fd00::1", "a.test:80", "fd00::1", true),
            ("[fd00::1]:81", "a.test:81", "fd00::1", true),
            ("A.test", "a.test.:9", "10.0.0.1", true),
            ("a.test", "b.a.test:9", "10.0.0.1", false),
            ("http://a.test/", "a.test:80", "10.0.0.1", true),
            ("http://a.test/", "a.test:81", "10.0.0.1", false),
            ("localhost:3000", "127.0.0.1:3000", "127.0.0.1", true),
        ] {
            let allow: AllowList = list.parse().unwrap();
            assert_eq!(allow.covers(&destination(to), ip(address)), covered, "{list} {to} {address}");
        }
    }

    #[test]
    fn a_bad_entry_is_named() {
        for item in ["10.0.0.0/33", "a.test:x", "a.test:70000", "*", "*.a.test", "a b", "a;b", ":80"] {
            assert!(format!("10.0.0.1,{item}").parse::<AllowList>().unwrap_err().contains(item), "{item}");
        }
    }
}
