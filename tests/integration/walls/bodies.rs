//! Large request bodies, written to the socket by hand.

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::upload;
use crate::support::{Client, PATIENCE, fresh_client};

const MEGABYTE: usize = 1 << 20;

struct Post(BufReader<TcpStream>);

impl Post {
    async fn begin(client: &Client, path: &str, headers: &str) -> Self {
        let (host, token) = (client.url.trim_start_matches("http://"), &client.token);
        let mut post = Self(BufReader::new(TcpStream::connect(host).await.unwrap()));
        post.send(&format!(
            "POST {path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n{headers}\r\n\r\n"
        ))
        .await;
        post
    }

    async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    async fn status(&mut self) -> u16 {
        let mut line = String::new();
        timeout(PATIENCE, self.0.read_line(&mut line)).await.unwrap().unwrap();
        line.split(' ').nth(1).unwrap().parse().unwrap()
    }
}

#[tokio::test]
async fn a_body_declared_too_large_is_refused_before_it_is_sent_and_also_after() {
    let client = fresh_client().await;
    for (path, megabytes) in [("/v1/sessions", 11), ("/mcp", 11), ("/v1/files", 51)] {
        let length = format!("Content-Length: {}", megabytes * MEGABYTE);
        for headers in [format!("{length}\r\nExpect: 100-continue"), length] {
            assert_eq!(Post::begin(&client, path, &headers).await.status().await, 413, "{path} {headers}");
        }
    }
    let mut heedless = Post::begin(&client, "/v1/sessions", &format!("Content-Length: {}", 40 * MEGABYTE)).await;
    heedless.send(&" ".repeat(40 * MEGABYTE)).await;
    assert_eq!(heedless.status().await, 413);
}

#[tokio::test]
async fn a_body_of_undeclared_length_is_read_whole_up_to_the_limit() {
    let client = fresh_client().await;
    for (padding, expected) in [(1, 200), (3 * MEGABYTE, 200), (10 * MEGABYTE - 1, 413)] {
        let mut post = Post::begin(&client, "/v1/tools/browser_list_browsers", "Transfer-Encoding: chunked").await;
        post.send(&format!("1\r\n{{\r\n{padding:x}\r\n{}\r\n1\r\n}}\r\n0\r\n\r\n", " ".repeat(padding))).await;
        assert_eq!(post.status().await, expected, "{padding}");
    }
}

#[tokio::test]
async fn stalled_large_bodies_hold_up_only_their_own_tenant_s_large_bodies() {
    let (flooder, bystander) = (fresh_client().await, fresh_client().await);
    let headers = format!("Content-Length: {}\r\nExpect: 100-continue", 2 * MEGABYTE);
    let mut stalled = Vec::new();
    for _ in 0..8 {
        let mut post = Post::begin(&flooder, "/v1/sessions", &headers).await;
        assert_eq!(post.status().await, 100);
        stalled.push(post);
    }
    let mut ninth = Post::begin(&flooder, "/v1/sessions", &headers).await;
    upload(&bystander, "large.bin", vec![0; 2 * MEGABYTE]).await.ok();
    upload(&flooder, "small.bin", vec![0]).await.ok();
    assert!(ninth.0.get_ref().try_read(&mut [0]).is_err(), "a ninth large body was asked for");
    stalled.pop();
    assert_eq!(ninth.status().await, 100);
}
