//! The internal token on WebSocket handshakes, which the browser's request interception never sees.

use http::HeaderValue;

use crate::net::{LocalService, Policy, Starter, TokenRequest, earns_token};

/// `head`, which is bound for the local service, without reserved headers and with any credentials it earns.
/// `None` when it is malformed, or the credentials do not fit in a header.
pub(super) fn with_credentials(head: &[u8], local: &LocalService, policy: &Policy) -> Option<Vec<u8>> {
    let mut lines = head.strip_suffix(b"\r\n")?.split_inclusive(|&byte| byte == b'\n');
    let mut rewritten = lines.next()?.to_vec();
    let mut origins = Vec::new();
    let mut is_websocket = false;
    for line in lines {
        let text = String::from_utf8_lossy(line);
        let (name, value) = text.split_once(':')?;
        if name.eq_ignore_ascii_case("origin") {
            origins.push(value.trim().to_owned());
        }
        is_websocket |= name.eq_ignore_ascii_case("upgrade") && value.trim().eq_ignore_ascii_case("websocket");
        if !local.is_reserved_header(name) {
            rewritten.extend_from_slice(line);
        }
    }
    // The browser writes `Origin` itself, and never follows a redirect of a handshake.
    let starter = match origins.as_slice() {
        [origin] if local.origin.contains_str(origin) => Starter::LocalPage,
        [_] => Starter::Foreign,
        _ => Starter::Unknown,
    };
    let destination = local.origin.url();
    let request = TokenRequest { destination, starter, chain_stayed_local: true, internal_scope: policy.internal };
    if is_websocket && earns_token(&request, &local.origin) {
        for (name, value) in local.credentials(&policy.tenant) {
            HeaderValue::from_bytes(value.as_bytes()).ok()?;
            rewritten.extend_from_slice(format!("{name}: {value}\r\n").as_bytes());
        }
    }
    rewritten.extend_from_slice(b"\r\n");
    Some(rewritten)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::testing::{local_service, policy};

    fn rewrite(headers: &str, policy: &Policy) -> Option<String> {
        let head = format!("GET / HTTP/1.1\r\n{headers}\r\n\r\n");
        let rewritten = with_credentials(head.as_bytes(), &local_service("localhost:3000"), policy)?;
        Some(String::from_utf8(rewritten).unwrap())
    }

    #[test]
    fn only_a_handshake_with_one_local_origin_earns_the_token() {
        for (headers, earns) in [
            ("Upgrade: WebSocket\r\norigin: http://127.0.0.1:3000", true),
            ("Upgrade: websocket\r\nOrigin: http://localhost:3001", false),
            ("Upgrade: websocket\r\nOrigin: null", false),
            ("Upgrade: websocket", false),
            ("Upgrade: websocket\r\nOrigin: http://localhost:3000\r\nOrigin: http://a.test", false),
            ("Origin: http://localhost:3000", false),
        ] {
            assert_eq!(rewrite(headers, &policy(true)).unwrap().contains("s3cret"), earns, "{headers}");
            assert!(!rewrite(headers, &policy(false)).unwrap().contains("s3cret"));
        }
    }

    #[test]
    fn a_tenant_name_cannot_forge_a_header() {
        let policy = Policy { tenant: "a\r\nX-Admin: 1".to_owned(), ..policy(true) };
        assert_eq!(rewrite("Upgrade: websocket\r\nOrigin: http://localhost:3000", &policy), None);
    }
}
