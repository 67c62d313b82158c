//! Reads the head of an HTTP message on a tunnel, where no HTTP library is in the way.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use tokio::time::timeout;

pub(super) const HEAD_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_HEAD_BYTES: u64 = 256 * 1024;

/// An HTTP head up to and including its blank line. What follows stays in `stream`.
pub(super) async fn read_head(stream: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut bounded = stream.take(MAX_HEAD_BYTES);
    let read = async {
        let mut head = Vec::new();
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            if bounded.read_until(b'\n', &mut head).await? == 0 {
                return Err(io::Error::other("the HTTP head was cut short or too long"));
            }
        }
        Ok(head)
    };
    timeout(HEAD_TIMEOUT, read).await?
}
