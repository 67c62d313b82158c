//! What a session with a write rule may begin a tunnel with. The browser holds back its HTTP requests for that rule, but
//! neither WebSockets nor WebRTC.

use std::io;

use memchr::memmem;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use crate::net::{Outgoing, Verdict, WriteRule, destination::Destination, head::read_head};

const TLS_HANDSHAKE: u8 = 0x16;
/// How a TLS greeting offers HTTP. One for WebRTC's relays offers nothing.
const OFFER_OF_HTTP: &[u8] = b"\x08http/1.1";

/// What a listener is for. The browser is told to send all WebSockets, and nothing else, to one of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Traffic {
    Web,
    Sockets,
}

/// Reads the browser's first message. Returns it if the rule lets it go on.
pub(super) async fn read_allowed(
    browser: &mut (impl AsyncBufRead + Unpin),
    destination: &Destination,
    traffic: Traffic,
    rule: &WriteRule,
) -> io::Result<Option<Vec<u8>>> {
    let is_tls = *browser.fill_buf().await?.first().ok_or(io::ErrorKind::UnexpectedEof)? == TLS_HANDSHAKE;
    let is_listed = |url: String| rule.judge(&Outgoing::of_socket(&url)) == Verdict::Pass;
    Ok(match (traffic, is_tls) {
        (Traffic::Web, false) => None,
        (Traffic::Web, true) => {
            Some(read_record(browser).await?).filter(|it| memmem::find(it, OFFER_OF_HTTP).is_some())
        }
        (Traffic::Sockets, true) => is_listed(format!("wss://{destination}/")).then(Vec::new),
        (Traffic::Sockets, false) => Some(read_head(browser).await?).filter(|head| {
            let line = String::from_utf8_lossy(head);
            let path = line.strip_prefix("GET /").and_then(|rest| rest.split(' ').next());
            path.is_some_and(|path| is_listed(format!("ws://{destination}/{path}")))
        }),
    })
}

/// A TLS record has a head of five bytes, which ends with its length.
async fn read_record(browser: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut head = [0; 5];
    browser.read_exact(&mut head).await?;
    let mut content = vec![0; u16::from_be_bytes([head[3], head[4]]).into()];
    browser.read_exact(&mut content).await?;
    Ok([&head[..], &content].concat())
}
