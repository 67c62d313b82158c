//! Where people's browsers reach the service, for the links that it hands out.

use axum::http::{HeaderMap, header};
use url::Url;

pub const FORWARDED_HOST: &str = "x-forwarded-host";
pub const FORWARDED_PROTO: &str = "x-forwarded-proto";

#[derive(Clone)]
pub struct PublicOrigin(pub Option<Url>);

impl PublicOrigin {
    /// Without a setting, it is where the request was sent. A caller who lies about that misleads only themselves.
    pub fn for_request(&self, headers: &HeaderMap) -> String {
        let first = |name: &str| Some(headers.get(name)?.to_str().ok()?.split(',').next()?.trim());
        let of_request = || {
            let scheme = first(FORWARDED_PROTO).filter(|it| *it == "https").unwrap_or("http");
            Url::parse(&format!("{scheme}://{}", first(FORWARDED_HOST).or(first(header::HOST.as_str()))?)).ok()
        };
        self.0.clone().or_else(of_request).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
    }
}
