//! A connection to the service, written and read by hand.

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{Client, PATIENCE};

pub struct Socket(BufReader<TcpStream>);

impl Socket {
    /// One that has begun a request without a token, and never finishes it.
    pub async fn stranger(url: &str) -> std::io::Result<Self> {
        Self::begin(url, "GET /healthz HTTP/1.1\r\nHost: ").await
    }

    /// `line` is a method and a path.
    pub async fn request(client: &Client, line: &str, headers: &str) -> std::io::Result<Self> {
        let head = format!("{line} HTTP/1.1\r\nHost: tabyard\r\nAuthorization: Bearer {}\r\n{headers}", client.token);
        Self::begin(&client.url, &format!("{}\r\n\r\n", head.trim_end())).await
    }

    async fn begin(url: &str, text: &str) -> std::io::Result<Self> {
        let mut stream = TcpStream::connect(url.trim_start_matches("http://")).await?;
        stream.write_all(text.as_bytes()).await.map(|()| Self(BufReader::new(stream)))
    }

    pub fn port(&self) -> u16 {
        self.0.get_ref().local_addr().unwrap().port()
    }

    pub async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    pub async fn status(&mut self) -> u16 {
        let mut line = String::new();
        timeout(PATIENCE, self.0.read_line(&mut line)).await.unwrap().unwrap();
        line.split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Whether nothing has come, not even the end.
    pub fn is_quiet(&self) -> bool {
        self.0.get_ref().try_read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    }

    /// Reads until the service closes the connection, and returns how many bytes came.
    pub async fn drain(&mut self) -> u64 {
        let mut sink = tokio::io::sink();
        timeout(PATIENCE, tokio::io::copy(&mut self.0, &mut sink)).await.unwrap().unwrap_or_default()
    }
}
