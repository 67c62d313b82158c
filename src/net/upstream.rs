//! A proxy that traffic is passed on to: the operator's, or a session's own.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::HeaderValue;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use url::Url;
use utoipa::ToSchema;

use super::Failure;
use super::destination::Destination;
use super::head::read_head;

/// An HTTP proxy for all of the session's traffic, but that to the local service.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Proxy)]
pub struct OwnProxy {
    /// Such as http://proxy.example:3128.
    #[schema(max_length = 2048)]
    server: String,
    #[schema(max_length = 1024)]
    username: Option<String>,
    #[schema(max_length = 1024)]
    password: Option<String>,
}

impl OwnProxy {
    pub fn parse(&self) -> Result<UpstreamProxy, String> {
        let mut proxy: UpstreamProxy = self.server.parse()?;
        let [username, password] = [&self.username, &self.password].map(|it| it.as_deref().unwrap_or_default());
        if !(username.is_empty() && password.is_empty()) {
            proxy.authorization = basic_authorization(format!("{username}:{password}").as_bytes());
        }
        Ok(proxy)
    }
}

impl fmt::Debug for OwnProxy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OwnProxy").finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
pub struct UpstreamProxy {
    pub(super) destination: Destination,
    /// The `Proxy-Authorization` value, marked sensitive so that `Debug` leaves it out.
    pub(super) authorization: Option<HeaderValue>,
}

impl UpstreamProxy {
    /// `stream` leads to this proxy, and afterwards to `destination`.
    pub(super) async fn ask_for_tunnel(
        &self,
        stream: &mut BufReader<TcpStream>,
        destination: &Destination,
    ) -> Result<(), Failure> {
        let login = self.authorization.as_ref().and_then(|login| login.to_str().ok());
        let login = login.map(|login| format!("Proxy-Authorization: {login}\r\n")).unwrap_or_default();
        let request = format!("CONNECT {destination} HTTP/1.1\r\nHost: {destination}\r\n{login}\r\n");
        let exchange = async {
            stream.write_all(request.as_bytes()).await?;
            read_head(stream).await
        };
        let head = exchange.await.map_err(|error| Failure::of_io(destination, &error))?;
        match String::from_utf8_lossy(&head).split_whitespace().nth(1).and_then(|status| status.parse::<u16>().ok()) {
            Some(200..300) => Ok(()),
            Some(407) => Err(Failure::proxy_wants_login(destination)),
            Some(status) => {
                Err(Failure::unreachable(destination, format!("the upstream proxy answered HTTP {status}")))
            }
            None => Err(Failure::unreachable(destination, "the upstream proxy did not answer in HTTP")),
        }
    }
}

impl FromStr for UpstreamProxy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The text may hold a password, so no message quotes it.
        let invalid = |why: &str| format!("{why}; write http://[user:password@]host:port");
        let text = text.trim();
        let parsed = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
        let url = parsed.map_err(|error| invalid(&error.to_string()))?;
        if url.scheme() != "http" {
            return Err(invalid("only http proxies are supported"));
        }
        if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
            return Err(invalid("a proxy has no path, and a /, ? or # in its password must be percent-encoded"));
        }
        let destination = Destination::of_url(&url).ok_or_else(|| invalid("no host"))?;
        Ok(Self { destination, authorization: login_of(&url) })
    }
}

fn login_of(url: &Url) -> Option<HeaderValue> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    basic_authorization(&percent_decode_str(&login).collect::<Vec<u8>>())
}

fn basic_authorization(login: &[u8]) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(format!("Basic {}", STANDARD.encode(login))).ok()?;
    value.set_sensitive(true);
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_password_is_decoded_and_never_shown() {
        let upstream: UpstreamProxy = "http://me:s3cret%40@proxy.test:3128/".parse().unwrap();
        let encoded = STANDARD.encode("me:s3cret@");
        let shown = format!("{upstream:?}");
        assert!(!shown.contains("s3cret") && !shown.contains(&encoded));
        assert_eq!(upstream.destination.to_string(), "proxy.test:3128");
        assert_eq!(upstream.authorization.unwrap(), format!("Basic {encoded}"));
        for text in ["", "socks5://me:s3cret@a:1", "https://me:s3cret@a", "http://me:s3cret@a/b", "me:s3cret@a:x"] {
            assert!(!text.parse::<UpstreamProxy>().unwrap_err().contains("s3cret"), "{text}");
        }
    }
}
