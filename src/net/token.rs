//! Whether a request gets the internal token, and the headers that carry it.

use std::fmt;

use http::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::LocalOrigin;

const TENANT_HEADER: &str = "X-Tabyard-Tenant";

/// Who first started a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    /// The API's caller gave the URL.
    Caller,
    /// A document or worker of the local origin.
    LocalPage,
    /// A document or worker of any other origin.
    Foreign,
    Unknown,
}

/// One hop of a request.
#[derive(Clone, Copy, Debug)]
pub struct TokenRequest<'a> {
    pub destination: &'a Url,
    pub starter: Starter,
    /// No earlier hop of its redirect chain was on another origin.
    pub chain_stayed_local: bool,
    /// The session was opened with the `internal` scope.
    pub internal_scope: bool,
}

pub fn earns_token(request: &TokenRequest, local: &LocalOrigin) -> bool {
    request.internal_scope
        && request.chain_stayed_local
        && matches!(request.starter, Starter::Caller | Starter::LocalPage)
        && local.contains(request.destination)
}

#[derive(Clone)]
pub struct LocalService {
    pub origin: LocalOrigin,
    pub header: HeaderName,
    pub token: Option<String>,
}

impl LocalService {
    /// The headers for a request that earns the token.
    pub fn credentials(&self, tenant: &str) -> Vec<(String, String)> {
        let token = self.token.iter().map(|token| (self.header.to_string(), token.clone()));
        token.chain([(TENANT_HEADER.to_owned(), tenant.to_owned())]).collect()
    }

    /// What the browser adds to such a request: the credentials or, if there is one, the placeholder for them.
    pub fn for_browser(&self, tenant: &str, placeholder: Option<&str>) -> Vec<(String, String)> {
        placeholder.map_or_else(|| self.credentials(tenant), |text| vec![(TENANT_HEADER.to_owned(), text.to_owned())])
    }

    /// Gives a request that has the placeholder its credentials, and drops what the client wrote in their place.
    pub(super) fn fill_placeholder(&self, headers: &mut HeaderMap, tenant: &str, placeholder: &str) {
        let has_placeholder = headers.get(TENANT_HEADER).is_some_and(|value| value == placeholder);
        let reserved: Vec<_> = headers.keys().filter(|name| self.is_reserved_header(name.as_str())).cloned().collect();
        for name in reserved {
            headers.remove(name);
        }
        let credentials = self.credentials(tenant).into_iter().filter(|_| has_placeholder);
        headers.extend(
            credentials
                .filter_map(|(name, value)| HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok())),
        );
    }

    /// Whether a page is barred from setting this header. CGI-style servers read `_` as `-`, so both count.
    pub fn is_reserved_header(&self, name: &str) -> bool {
        let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
        [self.header.as_str(), TENANT_HEADER]
            .iter()
            .any(|reserved| reserved.bytes().map(fold).eq(name.trim().bytes().map(fold)))
    }
}

impl fmt::Debug for LocalService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalService")
            .field("origin", &self.origin.url().as_str())
            .field("header", &self.header)
            .field("has_token", &self.token.is_some())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::net::testing::{local_service, seeded};

    #[test]
    fn the_tenant_is_sent_with_or_without_a_token() {
        let mut service = local_service("localhost:3000");
        let tenant = (TENANT_HEADER.to_owned(), "acme".to_owned());
        assert_eq!(service.credentials("acme"), [("x-token".to_owned(), "s3cret".to_owned()), tenant.clone()]);
        service.token = None;
        assert_eq!(service.credentials("acme"), [tenant]);
    }

    #[test]
    fn only_the_sessions_own_placeholder_becomes_the_token() {
        for (given, token) in [("own", Some("s3cret")), ("another session's", None)] {
            let mut headers = HeaderMap::new();
            headers.insert("x-tabyard-tenant", HeaderValue::from_static(given));
            headers.insert("x-token", HeaderValue::from_static("forged"));
            local_service("localhost:3000").fill_placeholder(&mut headers, "acme", "own");
            let sent = ["x-token", TENANT_HEADER].map(|name| headers.get(name).map(|it| it.to_str().unwrap()));
            assert_eq!(sent, [token, token.and(Some("acme"))]);
        }
    }

    #[test]
    fn reserved_headers_are_known_in_every_spelling() {
        let service = local_service("localhost:3000");
        assert!(["X-TOKEN", "x_token", "x-tabyard-tenant"].iter().all(|name| service.is_reserved_header(name)));
        assert!(!service.is_reserved_header("x-token-2"));
    }

    #[test]
    fn debug_output_hides_the_token() {
        assert!(!format!("{:?}", local_service("localhost:3000")).contains("s3cret"));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_token_is_earned_exactly_when_all_four_conditions_hold(
            (origin, is_local) in select(&[
                ("http://localhost:3000", true),
                ("http://127.0.0.1:3000", true),
                ("ws://localhost:3000", true),
                ("https://localhost:3000", false),
                ("http://localhost:30000", false),
                ("http://localhost.a.example:3000", false),
                ("http://localhost:3000@a.example", false),
            ][..]),
            path in "[a-z/@:?#.]{0,12}",
            (starter, is_trusted) in select(&[
                (Starter::Caller, true),
                (Starter::LocalPage, true),
                (Starter::Foreign, false),
                (Starter::Unknown, false),
            ][..]),
            chain_stayed_local: bool,
            internal_scope: bool,
        ) {
            let destination = &Url::parse(&format!("{origin}/{path}")).unwrap();
            let request = TokenRequest { destination, starter, chain_stayed_local, internal_scope };
            let earned = earns_token(&request, &local_service("localhost:3000").origin);
            prop_assert_eq!(earned, is_local && is_trusted && chain_stayed_local && internal_scope);
        }
    }
}
