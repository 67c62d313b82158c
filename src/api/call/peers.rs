//! Requests to other nodes.

use std::time::Duration;

use axum::{
    body::Bytes,
    http::{HeaderMap, header, request::Parts},
};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use uuid::Uuid;

use super::job::{AS_TEXT, CANCELLABLE, FORWARDED, IDEMPOTENCY_KEY, Job, PERSON};
use crate::{
    api::{
        answer::Answer,
        middleware::CALL_ID,
        public_origin::{FORWARDED_HOST, FORWARDED_PROTO},
    },
    node::Owner,
};

const CONNECT_DEADLINE: Duration = Duration::from_secs(2);
/// Longer than any call's own deadlines together.
const REPLY_DEADLINE: Duration = Duration::from_secs(600);
const FIRST_LIFE_CHECK: Duration = Duration::from_secs(1);
const LIFE_CHECK_PERIOD: Duration = Duration::from_millis(500);
const PROBE_PERIOD: Duration = Duration::from_secs(1);
const PROBE_DEADLINE: Duration = Duration::from_millis(1500);
/// In a row.
const MAX_MISSED_PROBES: usize = 3;
/// Within a reply that has begun.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// Longer than the restore that a DevTools client may cause.
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: usize = 128 << 20;

pub struct Peers(reqwest::Client);

pub struct Undelivered {
    pub may_have_arrived: bool,
    /// Nothing at all came from the other node: it hangs, or the link to it is down.
    pub was_silent: bool,
}

const UNANSWERED: Undelivered = Undelivered { may_have_arrived: true, was_silent: false };

impl Peers {
    pub fn new() -> reqwest::Result<Self> {
        // On a kept connection, a node that died earlier could not be told from one that died with the call.
        let client =
            reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).redirect(reqwest::redirect::Policy::none());
        client.connect_timeout(CONNECT_DEADLINE).timeout(REPLY_DEADLINE).build().map(Self)
    }

    /// A node that hangs keeps its connections open, so the wait also ends when it is gone or falls silent.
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
        let id = Uuid::new_v4();
        let response = tokio::select! {
            biased;
            response = self.send(peer, job, id) => response?,
            () = gone => return Err(UNANSWERED),
            lost = self.probe_until_lost(peer, id) => return Err(lost),
        };
        read_answer(response).await.ok_or(UNANSWERED)
    }

    /// Posts a message that has no reply.
    pub async fn notify(&self, peer: &Owner, path: &str, headers: HeaderMap, body: Bytes) {
        let request = self.0.post(url_at(peer, path)).timeout(CONNECT_DEADLINE);
        let _ = request.headers(headers).header(FORWARDED, "1").body(body).send().await;
    }

    /// Passes on a WebSocket handshake. None if no answer came.
    pub async fn shake_hands(&self, peer: &Owner, request: &Parts) -> Option<reqwest::Response> {
        let passed_on = ["connection", "upgrade", "sec-websocket-key", "sec-websocket-version", "x-request-id"];
        let request = self.0.get(url_at(peer, request.uri.path())).headers(only(&request.headers, &passed_on));
        timeout(HANDSHAKE_DEADLINE, request.header(FORWARDED, "1").send()).await.ok()?.ok()
    }

    async fn send(&self, peer: &Owner, job: &Job, id: Uuid) -> Result<reqwest::Response, Undelivered> {
        let (method, path) = job.operation.route();
        let passed_on = [
            header::AUTHORIZATION.as_str(),
            AS_TEXT,
            IDEMPOTENCY_KEY,
            PERSON,
            FORWARDED_HOST,
            FORWARDED_PROTO,
            "x-request-id",
        ];
        let mut headers = only(&job.sender.headers, &passed_on);
        if let Some(host) = job.sender.headers.get(header::HOST) {
            headers.entry(FORWARDED_HOST).or_insert(host.clone());
        }
        let request = self.0.request(method, url_at(peer, &path)).headers(headers).header(CALL_ID, id.to_string());
        let request = if job.sender.cancellation.is_some() { request.header(CANCELLABLE, "1") } else { request };
        let sent = request.header(FORWARDED, "1").body(job.body.text().clone()).send().await;
        sent.map_err(|cause| {
            let undelivered = Undelivered { may_have_arrived: !cause.is_connect(), was_silent: cause.is_timeout() };
            if undelivered.may_have_arrived {
                let cause = format!("{:#}", anyhow::Error::new(cause.without_url()));
                tracing::warn!(node = peer.url, cause, "a forwarded call broke off");
            }
            undelivered
        })
    }

    /// Returns once the other node keeps not answering, or keeps saying that it has no such call.
    async fn probe_until_lost(&self, peer: &Owner, id: Uuid) -> Undelivered {
        let (mut probes, mut missed) = (interval_at(Instant::now() + PROBE_PERIOD, PROBE_PERIOD), 0);
        probes.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            probes.tick().await;
            let probe = self.0.get(url_at(peer, "/healthz")).header(CALL_ID, id.to_string()).timeout(PROBE_DEADLINE);
            let (is_miss, was_silent) = match probe.send().await {
                Ok(response) => (response.headers().contains_key(CALL_ID), false),
                // A node that shuts down refuses connections, but finishes its calls.
                Err(cause) => (cause.is_timeout(), true),
            };
            missed = if is_miss { missed + 1 } else { 0 };
            if missed == MAX_MISSED_PROBES {
                tracing::warn!(node = peer.url, was_silent, "a forwarded call was given up after its probes");
                return Undelivered { was_silent, ..UNANSWERED };
            }
        }
    }
}

pub async fn read_answer(mut response: reqwest::Response) -> Option<Answer> {
    let mut body = Vec::new();
    while let Some(chunk) = timeout(LONGEST_PAUSE, response.chunk()).await.ok()?.ok()? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_REPLY_BYTES {
            return None;
        }
    }
    metrics::counter!("tabyard_calls_forwarded_total").increment(1);
    let kept = ["content-type", "retry-after", "link", "server-timing", "idempotent-replayed"];
    Some(Answer { status: response.status(), headers: only(response.headers(), &kept), body: body.into() })
}

fn url_at(peer: &Owner, path: &str) -> String {
    format!("{}{path}", peer.url.trim_end_matches('/'))
}

fn only(headers: &HeaderMap, names: &[&str]) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}
