//! Why a destination was not reached. No message holds an address that a name resolved to.

use std::{fmt, io};

use super::destination::Destination;
use crate::redact::REDACTED;

/// Each with our words for it, and the browser's.
const IO_FAILURES: [(io::ErrorKind, &str, &str); 3] = [
    (io::ErrorKind::NotFound, "name not found", "net::ERR_NAME_NOT_RESOLVED"),
    (io::ErrorKind::ConnectionRefused, "connection refused", "net::ERR_CONNECTION_REFUSED"),
    (io::ErrorKind::TimedOut, "timed out", "net::ERR_CONNECTION_TIMED_OUT"),
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Unreachable(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// `host:port`, as the request named it.
    pub host: String,
    pub reason: RefusalReason,
    /// Whether it goes on to say how it could be lifted.
    pub has_advice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalReason {
    PrivateAddress,
    NeedsInternalScope,
    OutsideAllowedDomains,
    /// The listener of a session's proxy, which would lend that session's rights.
    ProxyListener,
    /// The local service is on HTTPS, where the token cannot be added out of a DevTools client's sight.
    ClosedToDevTools,
    /// A WebSocket that the session's write rule does not list, or WebRTC.
    UnlistedSocket,
}

impl Failure {
    /// What a browser without a proxy would call it, where that is known.
    pub fn browsers_name(&self) -> Option<&'static str> {
        let Self::Unreachable(message) = self else { return Some("net::ERR_BLOCKED_BY_ADMINISTRATOR") };
        IO_FAILURES.iter().find(|(_, words, _)| message.ends_with(words)).map(|(.., name)| *name)
    }

    pub(super) fn refused(destination: &Destination, reason: RefusalReason) -> Self {
        Self::Refused(Refusal { host: destination.to_string(), reason, has_advice: true })
    }

    /// A page can put the internal token in a host name, where it is in lower case.
    pub(super) fn without(self, secret: Option<&str>) -> Self {
        let Some(secret) = secret.map(str::to_ascii_lowercase) else { return self };
        let redact = |text: &str| text.replace(&secret, REDACTED);
        match self {
            Self::Refused(refusal) => Self::Refused(Refusal { host: redact(&refusal.host), ..refusal }),
            Self::Unreachable(message) => Self::Unreachable(redact(&message)),
        }
    }

    pub(super) fn unreachable(what: impl fmt::Display, why: impl fmt::Display) -> Self {
        Self::Unreachable(format!("{what} could not be reached: {why}"))
    }

    pub(super) fn of_own_proxy(self) -> Self {
        match self {
            Self::Refused(refusal) if refusal.reason == RefusalReason::NeedsInternalScope => {
                Self::Refused(Refusal { reason: RefusalReason::ProxyListener, ..refusal })
            }
            Self::Unreachable(message) => Self::Unreachable(format!("The session's proxy {message}")),
            refused => refused,
        }
    }

    pub(super) fn proxy_wants_login(destination: &Destination) -> Self {
        Self::unreachable(
            destination,
            "a proxy on the way asked for a login (HTTP 407), or refused the one given. A session's own takes proxy.username and proxy.password",
        )
    }

    /// Browsers take replies that the HTTP library cannot be set to accept.
    pub(super) fn of_exchange(destination: &Destination, error: &hyper::Error) -> Self {
        let cause = std::error::Error::source(error).map(ToString::to_string).unwrap_or_else(|| error.to_string());
        let fault = match cause.to_lowercase() {
            _ if error.is_parse_status() => "its status line has no three-digit code after one space",
            text if text.contains("version") => "it does not begin with `HTTP/1.1 ` or `HTTP/1.0 `, in capitals",
            text if text.contains("content-length") => "its Content-Length is not one whole number",
            text if text.contains("invalid chunk") => "its chunks are malformed, as when lines end in LF without CR",
            _ if error.is_parse() => &cause,
            _ => return Self::unreachable(destination, cause),
        };
        Self::Unreachable(format!("{destination} sent a reply that is not valid HTTP: {fault}"))
    }

    pub(super) fn of_io(what: impl fmt::Display, error: &io::Error) -> Self {
        match IO_FAILURES.iter().find(|(kind, ..)| *kind == error.kind()) {
            Some((_, words, _)) => Self::unreachable(what, words),
            None => Self::unreachable(what, error),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = &self.host;
        let allow = format!("To allow it, start tabyard with TABYARD_EGRESS_ALLOW={host}");
        let (fact, advice) = match self.reason {
            RefusalReason::PrivateAddress => ("is not a public address", Some(allow.as_str())),
            RefusalReason::NeedsInternalScope => {
                ("is the local service", Some("Open the session with a token that has the `internal` scope"))
            }
            // Whoever set the list meant it, and the reader is often a model.
            RefusalReason::OutsideAllowedDomains => ("is outside this session's allowed_domains", None),
            RefusalReason::UnlistedSocket => {
                return write!(f, "A socket to {host} was not opened: this session may not write");
            }
            RefusalReason::ProxyListener => ("is used by tabyard itself, and no setting allows it", None),
            RefusalReason::ClosedToDevTools => {
                ("is the local service on HTTPS, which a session with cdp cannot reach", Some("Open one without"))
            }
        };
        write!(f, "{host} {fact}")?;
        advice.filter(|_| self.has_advice).map_or(Ok(()), |advice| write!(f, ". {advice}"))
    }
}

impl std::error::Error for Refusal {}
