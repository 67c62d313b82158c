//! How this program's own commands call a service.

use std::{fs::File, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use bytes::Bytes;
use http::{HeaderMap, Method, StatusCode};
use http_body_util::{BodyExt, Limited};
use reqwest::RequestBuilder;
use serde::Deserialize;
use url::Url;

use crate::contract::clip;

const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
/// Longer than any call's own deadlines together.
const REPLY_DEADLINE: Duration = Duration::from_secs(660);
const MAX_REPLY_BYTES: usize = 128 << 20;

/// Gives a connection for each call, since a service that stops when idle may have to be started for it.
pub trait Connect: Clone + Send + Sync + 'static {
    /// `opens_session` says that the service's settings matter to the call.
    fn connect(&self, opens_session: bool) -> impl Future<Output = Result<Connection>> + Send;
}

pub struct Connection {
    pub client: Client,
    /// A lock that keeps the service from stopping meanwhile.
    pub _in_use: Option<File>,
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    /// It ends in a slash.
    pub url: Url,
    pub token: String,
}

pub struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Client {
    pub fn new(mut url: Url, token: String) -> Result<Self> {
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        let mut http = reqwest::Client::builder().connect_timeout(CONNECT_DEADLINE).timeout(REPLY_DEADLINE);
        if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            http = http.no_proxy();
            // Reading the system's certificates takes longer than the rest of a command.
            if url.scheme() == "http" {
                http = http.tls_certs_only([]);
            }
        }
        Ok(Self { http: http.redirect(reqwest::redirect::Policy::none()).build()?, url, token })
    }

    /// `path` counts from the service's own address, and cannot lead to another.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let base = &self.url[..url::Position::AfterPath];
        self.http.request(method, format!("{base}{}", path.trim_start_matches('/'))).bearer_auth(&self.token)
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let (origin, sent) = (self.origin(), request.send().await);
        let response =
            sent.map_err(reqwest::Error::without_url).with_context(|| format!("tabyard at {origin} did not answer"))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = Limited::new(reqwest::Body::from(response), MAX_REPLY_BYTES).collect().await;
        let body = body.map_err(|cause| anyhow!("the reply of {origin} broke off: {cause}"))?.to_bytes();
        Ok(Response { status, headers, body })
    }

    /// Returns a JSON object that is no refusal.
    pub async fn send_for_json(&self, request: RequestBuilder) -> Result<Bytes> {
        let response = self.send(request).await?;
        ensure!(response.status.is_success() && response.body.starts_with(b"{"), self.refusal(&response));
        Ok(response.body)
    }

    pub fn refusal(&self, Response { status, body, .. }: &Response) -> anyhow::Error {
        let cause = refusal_in(body).unwrap_or_else(|| clip(&String::from_utf8_lossy(body), 200));
        anyhow!("tabyard at {} answered {status}: {cause}", self.origin())
    }

    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }
}

fn refusal_in(body: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Refusal {
        detail: String,
    }
    serde_json::from_slice::<Refusal>(body).ok().map(|refusal| refusal.detail)
}
