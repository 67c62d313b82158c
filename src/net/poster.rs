//! Posts to a tenant's URL for the service itself. It goes through a proxy as a page does, so the same rules judge it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use reqwest::{Client, Response, redirect};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{Egress, Failure, Policy, Proxy};

pub struct Poster {
    url: Url,
    client: Client,
    proxy: Proxy,
}

impl Poster {
    pub async fn start(egress: Arc<Egress>, policy: Policy, url: Url, deadline: Duration) -> io::Result<Self> {
        let proxy = Proxy::start(egress, CancellationToken::new()).await?;
        proxy.claim(policy, Box::new(|_| {}));
        let through = reqwest::Proxy::all(format!("http://{}", proxy.address)).map_err(io::Error::other)?;
        let client = Client::builder().proxy(through).redirect(redirect::Policy::none());
        let client = client.timeout(deadline).user_agent("tabyard");
        let client = if url.scheme() == "https" { client } else { client.tls_certs_only([]) };
        // It reads the system's certificates.
        let client = tokio::task::spawn_blocking(|| client.build()).await?.map_err(io::Error::other)?;
        Ok(Self { url, client, proxy })
    }

    /// Returns once the head of the answer has come. A redirect is an answer like any other.
    pub async fn post(&self, headers: HeaderMap, body: Vec<u8>) -> Result<Response, Failure> {
        let sent = self.client.post(self.url.clone()).headers(headers).body(body).send().await;
        sent.map_err(|error| self.proxy.failure_for(&self.url).unwrap_or_else(|| self.explain(error)))
    }

    fn explain(&self, error: reqwest::Error) -> Failure {
        let host = self.url.host_str().unwrap_or_default();
        if error.is_timeout() {
            return Failure::unreachable(host, "timed out waiting for a response");
        }
        Failure::unreachable(host, anyhow::Error::new(error.without_url()).root_cause())
    }
}
