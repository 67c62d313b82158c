//! Requests to other nodes.

use std::time::Duration;

use axum::{
    body::Bytes,
    http::{HeaderMap, header},
};
use http_body_util::{BodyExt, Limited};
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use super::job::{CANCELLABLE, FORWARDED, IDEMPOTENCY_KEY, Job};
use crate::{api::answer::Answer, node::Owner};

const CONNECT_DEADLINE: Duration = Duration::from_secs(2);
/// Longer than any call's own deadlines together.
const REPLY_DEADLINE: Duration = Duration::from_secs(600);
const FIRST_LIFE_CHECK: Duration = Duration::from_secs(1);
const LIFE_CHECK_PERIOD: Duration = Duration::from_millis(500);
const MAX_REPLY_BYTES: usize = 128 << 20;

pub struct Peers(reqwest::Client);

pub enum Undelivered {
    /// The other node certainly did not get the call.
    Unsent,
    Unanswered,
}

impl Peers {
    pub fn new() -> reqwest::Result<Self> {
        // On a kept connection, a node that died earlier could not be told from one that died with the call.
        let client =
            reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).redirect(reqwest::redirect::Policy::none());
        client.connect_timeout(CONNECT_DEADLINE).timeout(REPLY_DEADLINE).build().map(Self)
    }

    /// A node that hangs keeps its connections open, so the wait ends when its lease does.
    pub async fn send_until<F: Future<Output = bool>>(
        &self,
        peer: &Owner,
        job: &Job,
        is_gone: impl Fn() -> F,
    ) -> Result<Answer, Undelivered> {
        let gone = async {
            let mut checks = interval_at(Instant::now() + FIRST_LIFE_CHECK, LIFE_CHECK_PERIOD);
            checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            checks.tick().await;
            while !is_gone().await {
                checks.tick().await;
            }
        };
        tokio::select! {
            biased;
            outcome = self.send(&peer.url, job) => outcome,
            () = gone => Err(Undelivered::Unanswered),
        }
    }

    /// Posts a message that has no reply.
    pub async fn notify(&self, peer: &Owner, path: &str, headers: HeaderMap, body: Bytes) {
        let request = self.0.post(format!("{}{path}", peer.url.trim_end_matches('/'))).timeout(CONNECT_DEADLINE);
        let _ = request.headers(headers).header(FORWARDED, "1").body(body).send().await;
    }

    async fn send(&self, node_url: &str, job: &Job) -> Result<Answer, Undelivered> {
        let (method, path) = job.operation.route();
        let request = self.0.request(method, format!("{}{path}", node_url.trim_end_matches('/')));
        let headers = only(&job.sender.headers, &[header::AUTHORIZATION.as_str(), IDEMPOTENCY_KEY, "x-request-id"]);
        let request = if job.sender.cancellation.is_some() { request.header(CANCELLABLE, "1") } else { request };
        let response = request.headers(headers).header(FORWARDED, "1").json(&job.body).send().await;
        let response =
            response.map_err(|cause| if cause.is_connect() { Undelivered::Unsent } else { Undelivered::Unanswered })?;
        let (parts, body) = http::Response::from(response).into_parts();
        let body = Limited::new(body, MAX_REPLY_BYTES).collect().await.map_err(|_| Undelivered::Unanswered)?.to_bytes();
        metrics::counter!("tabyard_calls_forwarded_total").increment(1);
        let headers =
            only(&parts.headers, &["content-type", "retry-after", "link", "server-timing", "idempotent-replayed"]);
        Ok(Answer { status: parts.status, headers, body })
    }
}

fn only(headers: &HeaderMap, names: &[&str]) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}
